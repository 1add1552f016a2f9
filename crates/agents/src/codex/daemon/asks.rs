//! The daemon's requests, as asks.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern, ToolCall};
use sayso_model::{Risk, Subject};
use serde_json::{Value, json};

use super::{answers::Form, thread::Thread};
use crate::{
    codex::{
        choices::{self, Way},
        home::CodexHome,
        patch, rules, tools,
    },
    tool_input::{list, text},
};

pub const ELICITATION: &str = "mcpServer/elicitation/request";
/// How Codex words the reason when one of the person's `prompt` rules applies.
const OWN_RULE: &str = "` requires approval";

/// `None` for a request that is not the person's to answer, or that only the terminal can show.
pub fn of(method: &str, params: &Value, thread: &Thread, home: &CodexHome) -> Option<(Ask, Form)> {
    let (mut ask, form) = match method {
        "item/commandExecution/requestApproval" => (command(params, thread, home), Form::Decision),
        "item/fileChange/requestApproval" => (edit(params, thread), Form::Decision),
        "item/permissions/requestApproval" => (permissions(params), Form::Permissions),
        "item/tool/requestUserInput" => {
            let subject = Subject::Questions { questions: tools::questions(params)? };
            (about(tools::QUESTIONS, json!({ "questions": params["questions"] }), subject), Form::Answers)
        }
        ELICITATION if params["_meta"]["codex_approval_kind"] == "mcp_tool_call" => (mcp(params, thread)?, Form::Mcp),
        _ => return None,
    };
    ask.call.id = ask.call.id.take().or(text(params, "approvalId")).or(text(params, "itemId"));
    ask.words = text(params, "reason");
    ask.choices = choices::of(&ask.subject, if thread.is_subagent() { Way::DaemonSubagent } else { Way::Daemon });
    Some((ask, form))
}

fn about(tool: &str, input: Value, subject: Subject) -> Ask {
    Ask::new(ToolCall { id: None, tool: tool.to_owned(), input }, subject, Vec::new())
}

fn command(params: &Value, thread: &Thread, home: &CodexHome) -> Ask {
    let command = text(params, "command").map(|line| tools::unwrapped(&line));
    let host = text(&params["networkApprovalContext"], "host");
    let subject = match (&command, &host) {
        (Some(command), _) => tools::command(command),
        (None, Some(host)) => Subject::Tool { name: format!("the network, to reach {host}") },
        (None, None) => Subject::Tool { name: "a command that Codex does not name".to_owned() },
    };
    let mut input = json!({ "command": command });
    for key in ["additionalPermissions", "networkApprovalContext"].into_iter().filter(|key| !params[key].is_null()) {
        input[key] = params[key].clone();
    }
    let raised_by_own_rule = text(params, "reason").is_some_and(|reason| reason.contains(OWN_RULE))
        || command.is_some_and(|command| rules::may_prompt_for(&command, Some(home), Path::new(&thread.cwd)));
    let concerns = command_concerns(params, host);
    Ask { leaves_sandbox: true, raised_by_own_rule, concerns, ..about(tools::COMMAND, input, subject) }
}

/// What a yes allows beyond the command as triage reads it.
fn command_concerns(params: &Value, host: Option<String>) -> Vec<Concern> {
    let further = Some(&params["additionalPermissions"]).filter(|further| !further.is_null());
    let is_input = text(params, "kind").is_some_and(|kind| kind == "writeStdin");
    let elsewhere = text(params, "environmentId").filter(|environment| environment != "local");
    let concerns = [
        host.map(|host| Concern::always_asked("network-access", Risk::Medium, &format!("Lets it reach {host}."))),
        further.map(|further| {
            Concern::always_asked("further-permissions", Risk::Medium, &format!("Also asks for {further}."))
        }),
        is_input.then(|| {
            Concern::always_asked(
                "terminal-input",
                Risk::Medium,
                "This is typed into a program that is already running.",
            )
        }),
        elsewhere.map(|name| {
            Concern::always_asked(
                "other-machine",
                Risk::Medium,
                &format!("Runs in the environment “{name}”, not here."),
            )
        }),
    ];
    concerns.into_iter().flatten().collect()
}

/// The request has no diff. Its item, which came before, does.
fn edit(params: &Value, thread: &Thread) -> Ask {
    let item = params["itemId"].as_str().and_then(|id| thread.running.get(id)).unwrap_or(&Value::Null);
    let mut ask = about(tools::EDIT, json!({ "changes": item["changes"] }), tools::by_name(tools::EDIT));
    patch::describe(&mut ask, &patch::from_daemon(list(item, "changes")).unwrap_or_default());
    if let Some(root) = text(params, "grantRoot") {
        ask.concerns.push(Concern::always_asked(
            "write-access",
            Risk::Medium,
            &format!("Also lets it write under {root} from now on."),
        ));
    }
    ask
}

fn permissions(params: &Value) -> Ask {
    let asked = params["permissions"].as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let asked: Value = asked.map(|(key, value)| (key.clone(), value.clone())).collect();
    let concern = Concern::always_asked(
        "further-permissions",
        Risk::Medium,
        &format!("Widens its sandbox until the turn ends: {asked}."),
    );
    let subject = Subject::Tool { name: "a wider sandbox".to_owned() };
    let ask = about("request_permissions", json!({ "permissions": asked }), subject);
    Ask { leaves_sandbox: true, concerns: vec![concern], ..ask }
}

/// A server can word its own question like Codex's approval, so this must be about a call that is running there.
fn mcp(params: &Value, thread: &Thread) -> Option<Ask> {
    let (server, details) = (text(params, "serverName")?, &params["_meta"]);
    let (tool, input) = (text(details, "tool_name")?, details["tool_params"].clone());
    let is_it = |item: &&Value| {
        item["server"] == server && item["tool"] == tool && (input.is_null() || item["arguments"] == input)
    };
    let calls: Vec<&Value> = thread.running.values().filter(is_it).collect();
    let id = if let [only] = calls[..] { text(only, "id") } else { None };
    let concerns = calls
        .is_empty()
        .then(|| Concern::always_asked("unmatched-call", Risk::Medium, "Codex shows no such call as running."));
    let mut ask = about(&format!("mcp__{server}__{tool}"), input, Subject::Mcp { server, tool });
    (ask.call.id, ask.concerns) = (id, Vec::from_iter(concerns));
    Some(ask)
}
