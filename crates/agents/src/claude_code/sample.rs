//! The events of a made-up session with one request, for trying Sayso without an agent.

use serde_json::{Value, json};

/// A prompt, the request, and the session's end.
pub fn events(session_id: &str, folder: &str) -> [Value; 3] {
    let event = |name: &str, mut fields: Value| {
        fields["hook_event_name"] = name.into();
        fields["session_id"] = session_id.into();
        fields["cwd"] = folder.into();
        fields["permission_mode"] = "default".into();
        fields
    };
    let input = json!({
        "command": "npm install left-pad",
        "description": "This is a sample. Answer it any way you like: nothing will run.",
    });
    let suggestions = json!([{ "type": "addRules", "rules": [{ "toolName": "Bash" }], "behavior": "allow" }]);
    [
        event("UserPromptSubmit", json!({ "prompt": "Try out Sayso" })),
        event(
            "PermissionRequest",
            json!({ "tool_name": "Bash", "tool_input": input, "permission_suggestions": suggestions }),
        ),
        event("SessionEnd", json!({ "reason": "other" })),
    ]
}
