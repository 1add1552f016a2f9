//! Turns one of OpenCode's permissions into an ask.
//!
//! Invariant: a permission is rated as the whole call behind it. Once `external_directory` or `doom_loop` is
//! allowed, the call may well run without asking again.

use sayso_inbox::agent::{Ask, Concern, ToolCall};
use sayso_model::{Risk, Subject};
use serde::Deserialize;
use serde_json::Value;

use super::{choices, edits, tools};

#[derive(Deserialize)]
pub(super) struct Permission {
    call_id: String,
    permission: String,
    #[serde(default)]
    patterns: Vec<String>,
    #[serde(default)]
    metadata: Value,
    /// Absent if the permission belongs to no tool call.
    call: Option<Call>,
    own_rule: bool,
    #[serde(default)]
    mcp_servers: Vec<String>,
}

#[derive(Deserialize)]
struct Call {
    tool: String,
    #[serde(default)]
    input: Value,
}

impl Permission {
    /// The tool and its input, or the nearest to them that the permission itself holds.
    fn call(&self) -> (&str, &Value) {
        match (&self.call, self.metadata["tool"].as_str()) {
            (_, Some(tool)) if self.permission == "doom_loop" => (tool, &self.metadata["input"]),
            // The call is found by an id, which some providers repeat. The permission's own command is what would run.
            (Some(call), _) if self.is_for_another_command_than(call) => (tools::SHELL, &self.metadata),
            (Some(call), _) => (&call.tool, &call.input),
            (None, _) => (&self.permission, &self.metadata),
        }
    }

    fn is_for_another_command_than(&self, call: &Call) -> bool {
        let (command, is_shell) = (&self.metadata["command"], call.tool == tools::SHELL);
        command.is_string()
            && (is_shell || self.permission == tools::SHELL)
            && !(is_shell && call.input["command"] == *command)
    }

    pub fn workdir(&self) -> Option<&str> {
        let (tool, input) = self.call();
        input["workdir"].as_str().filter(|folder| tool == tools::SHELL && !folder.is_empty())
    }

    pub fn into_ask(self) -> Ask {
        let (tool, input) = self.call();
        let subject = tools::of_server(tool, &self.mcp_servers).unwrap_or_else(|| tools::subject(tool, input));
        let words = input["description"].as_str().filter(|_| tool == tools::SHELL).map(str::to_owned);
        let call = ToolCall { id: Some(self.call_id.clone()), tool: tool.to_owned(), input: input.clone() };
        let mut ask =
            Ask { words, raised_by_own_rule: self.own_rule, ..Ask::new(call, subject, choices::permission()) };
        match self.permission.as_str() {
            "edit" => edits::describe(&mut ask, &self.metadata),
            "external_directory" => {
                let text = format!("Reaches outside OpenCode's folder, into {}.", self.patterns.join(", "));
                ask.concerns.push(Concern { rule: "external-directory", text, risk: Risk::Medium, must_ask: false });
                // A patch names its files only in its text.
                if let (Subject::Tool { .. }, "apply_patch", Some(path)) =
                    (&ask.subject, tool, self.metadata["filepath"].as_str())
                {
                    ask.subject = Subject::Edit { path: path.to_owned() };
                }
            }
            "doom_loop" => {
                let text = "OpenCode has made this same call several times in a row, and may be stuck.";
                ask.concerns.push(Concern::always_asked("repeated-call", Risk::Low, text));
            }
            _ => {}
        }
        ask
    }
}
