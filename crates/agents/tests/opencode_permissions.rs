//! What becomes of the permissions that the end-to-end tests do not raise.

use sayso_agents::opencode::SUPPORTED;
use sayso_inbox::agent::{Ask, Happening};
use sayso_model::{FileChangeKind, Report, Result, Risk, Subject};
use serde_json::{Value, json, value::to_raw_value};

fn interpret(happening: &Value) -> Result<Happening> {
    let event = json!({ "session": { "id": "ses_1", "directory": "/code/app" }, "happening": happening });
    let report = Report {
        agent: SUPPORTED.id.to_owned(),
        id: "1".to_owned(),
        resumed: false,
        event: to_raw_value(&event).unwrap(),
        environment: Default::default(),
        awaits_message: false,
        pid: None,
    };
    Ok((SUPPORTED.adapter)().interpret(&report)?.happening)
}

fn ask(permission: &str, call: Option<(&str, Value)>, metadata: Value) -> Ask {
    let call = call.map(|(tool, input)| json!({ "tool": tool, "input": input }));
    let happening = json!({
        "type": "permission", "call_id": "call_1", "own_rule": false, "mcp_servers": ["git", "git.hub", "apply"],
        "permission": permission, "call": call, "metadata": metadata,
    });
    let Ok(Happening::Asks(ask)) = interpret(&happening) else { panic!("it should ask") };
    *ask
}

#[test]
fn a_diff_keeps_its_line_numbers_and_lines_that_look_like_headers() {
    let diff =
        "Index: a\n===\n--- a\n+++ a\n@@ -40,2 +41,2 @@\n keep\n--- old\n+++ new\n\\ No newline at end of file\n";
    let ask = ask("edit", None, json!({ "filepath": "/code/app/a.sql", "diff": diff }));

    let lines = &ask.preview.unwrap().files[0].hunks[0];
    let shown: Vec<_> = lines.iter().map(|line| (line.old, line.new, line.parts.concat())).collect();
    let wanted = [(Some(40), Some(41), "keep"), (Some(41), None, "-- old"), (None, Some(42), "++ new")];
    assert_eq!(shown, wanted.map(|(old, new, text)| (old, new, text.to_owned())));
}

#[test]
fn a_patch_that_deletes_is_high_risk() {
    let files = json!([{ "filePath": "/code/app/a", "type": "delete", "patch": "@@ -1,1 +0,0 @@\n-a\n" }]);
    let ask = ask("edit", Some(("apply_patch", json!({}))), json!({ "files": files }));

    assert_eq!(ask.subject, Subject::Edit { path: "/code/app/a".into() });
    assert_eq!(ask.concerns[0].risk, Risk::High);
    assert_eq!(ask.preview.unwrap().files[0].kind, FileChangeKind::Delete);
}

#[test]
fn an_edit_of_unknown_files_and_a_loop_are_left_to_the_person() {
    assert!(ask("edit", None, json!({ "files": [{ "type": "add" }] })).concerns[0].must_ask);

    let looping = ask("doom_loop", None, json!({ "tool": "read", "input": { "filePath": "a" } }));
    assert_eq!(looping.subject, Subject::Read { path: "a".into() });
    assert!(looping.concerns[0].must_ask);
}

#[test]
fn a_command_is_rated_as_the_permission_has_it() {
    for call in [("bash", json!({ "command": "git status" })), ("read", json!({ "filePath": "a" }))] {
        let ask = ask("bash", Some(call), json!({ "command": "rm -rf ~/Documents" }));
        assert!(matches!(ask.subject, Subject::Command { command, .. } if command == "rm -rf ~/Documents"));
        assert_eq!(ask.call.input["command"], "rm -rf ~/Documents");
    }
}

#[test]
fn a_tool_belongs_to_the_server_with_the_longest_name_that_fits() {
    let subject = |tool| ask(tool, Some((tool, json!({}))), json!({})).subject;
    assert_eq!(subject("git_hub_merge"), Subject::Mcp { server: "git.hub".into(), tool: "merge".into() });
    assert_eq!(subject("git_log"), Subject::Mcp { server: "git".into(), tool: "log".into() });
    assert_eq!(subject("apply_patch"), Subject::Tool { name: "apply_patch".into() });
}

#[test]
fn an_unknown_event_is_ignored_and_a_broken_one_is_refused() {
    assert!(matches!(interpret(&json!({ "type": "something_new" })), Ok(Happening::Other)));
    assert!(interpret(&json!({ "type": "permission", "permission": "bash" })).is_err());
    assert!(interpret(&json!({ "type": "question", "call_id": "1", "questions": [] })).is_err());
}
