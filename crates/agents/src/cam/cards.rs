//! From a permission request or a question of CAM's to a request in the inbox.

use std::{collections::BTreeSet, path::Path};

use sayso_inbox::{
    agent::{Ask, Concern, ToolCall},
    fingerprint,
};
use sayso_model::{
    Choice, Question,
    ResponseKind::{Answer, Approve, HandBack, Reject},
    Risk, Shell, Subject,
};
use serde_json::{Value, json};

use super::{
    commands,
    event::{Event, Kind, field},
    output,
    question::{self, Form, SHOWN_LINES},
    screen,
};
use crate::claude_code::{own_rules, tools};

const UNNAMED_TOOL: &str = "a tool that CAM did not name";
const CONSENT_WORDS: [&str; 11] =
    ["yes", "y", "allow", "approve", "run", "proceed", "continue", "ok", "是", "允许", "确认"];
const DIRECTION_WORDS: [&str; 12] = [
    "which approach",
    "what approach",
    "which option",
    "which direction",
    "how would you like",
    "would you prefer",
    "do you prefer",
    "brainstorm",
    "选择方案",
    "你想要",
    "哪个方案",
    "哪种方案",
];

/// Its delivery is left to the caller.
pub(super) fn of(event: &Event, cwd: Option<&Path>) -> Ask {
    let mut ask = if event.kind == Kind::PermissionRequest { permission(event, cwd) } else { waiting(event) };
    ask.call.id = Some(uuid::Uuid::new_v4().to_string());
    ask.concerns = concerns(event, &ask);
    let consequence = "The request leaves the inbox and waits in the terminal.";
    ask.choices.push(Choice::new(HandBack, "Answer in terminal").consequence(consequence));
    ask
}

/// A model makes up the fingerprint, and may give two commands the same one. An answer must not cover both.
pub(super) fn repeat_key(event: &Event, ask: &Ask) -> String {
    let subject = json!(ask.subject).to_string();
    match (&event.fingerprint, event.kind) {
        (_, Kind::PermissionRequest) if matches!(ask.subject, Subject::Command { .. }) => fingerprint([subject]),
        (_, Kind::PermissionRequest) if event.detail("tool_name").is_some() => {
            fingerprint([subject, ask.call.input.to_string()])
        }
        (Some(given), _) => fingerprint([given]),
        (None, _) => fingerprint([subject, ask.words.clone().unwrap_or_default()]),
    }
}

/// CAM passes on Claude Code's tool calls as they are.
fn permission(event: &Event, cwd: Option<&Path>) -> Ask {
    let tool = event.detail("tool_name").unwrap_or_else(|| UNNAMED_TOOL.to_owned());
    let input = Some(field(&event.data, "tool_input")).filter(|input| !input.is_null()).cloned().unwrap_or(json!({}));
    let mut subject = tools::subject(&tool, &input);
    let choices = match &mut subject {
        Subject::Questions { questions } if matches!(questions[..], [Question { multiple: false, .. }]) => {
            (1..).zip(&mut questions[0].options).for_each(|(key, option)| option.key = Some(format!("{key}")));
            questions[0].options_only = true;
            vec![Choice::new(Answer, "Send answer")]
        }
        // These take several steps in the terminal, or change the agent's mode. CAM sends their menus as questions.
        Subject::Questions { .. } | Subject::Plan { .. } => Vec::new(),
        _ => vec![Choice::new(Approve, "Allow"), Choice::new(Reject, "Deny")],
    };
    let snapshot = event.snapshot.as_deref().filter(|_| tool == UNNAMED_TOOL);
    let words = event.message.clone().or_else(|| input["description"].as_str().map(str::to_owned));
    let words = words.or_else(|| snapshot.map(|snapshot| output::last_lines(snapshot, SHOWN_LINES)));
    let also = if tool == UNNAMED_TOOL { shown_commands(event) } else { Vec::new() };
    let call = ToolCall { id: None, tool, input };
    let is_permission = choices.iter().any(|choice| choice.response == Approve);
    let raised_by_own_rule = is_permission && own_rules::ask_about(&call, cwd);
    Ask { words, also, raised_by_own_rule, ..Ask::new(call, subject, choices) }
}

fn waiting(event: &Event) -> Ask {
    let (may_allow, question, choices) = match question::of(event) {
        Form::Answer(question) => (offers_consent(&question), question, vec![Choice::new(Answer, "Send answer")]),
        Form::Confirmation(question) => (true, question, vec![Choice::new(Approve, "Yes"), Choice::new(Reject, "No")]),
    };
    let input = if event.data == Value::Null { json!({}) } else { event.data.clone() };
    let call = ToolCall { id: None, tool: "waiting_for_input".to_owned(), input };
    let shows_a_dialog = || texts(event).any(|text| screen::Screen::of(text).asks_vaguely());
    let also = if may_allow || shows_a_dialog() { shown_commands(event) } else { Vec::new() };
    Ask { also, ..Ask::new(call, Subject::Questions { questions: vec![question] }, choices) }
}

/// As a permission's menu does.
fn offers_consent(question: &Question) -> bool {
    let first_words = question.options.iter().filter_map(|option| option.label.split([' ', ',', '，']).next());
    first_words.map(str::to_lowercase).any(|word| CONSENT_WORDS.contains(&word.as_str()))
}

fn texts(event: &Event) -> impl Iterator<Item = &str> {
    [&event.message, &event.snapshot].into_iter().flatten().map(String::as_str)
}

fn shown_commands(event: &Event) -> Vec<Subject> {
    let commands: BTreeSet<String> = texts(event).flat_map(commands::in_prompt).collect();
    commands.into_iter().map(|command| Subject::Command { command, shell: Shell::Posix }).collect()
}

fn concerns(event: &Event, ask: &Ask) -> Vec<Concern> {
    let rated = event.risk.filter(|risk| *risk > Risk::Low).map(|risk| Concern {
        rule: "cam-risk",
        text: format!("CAM rates this {risk} risk."),
        risk,
        must_ask: false,
    });
    let is_permission = !matches!(ask.subject, Subject::Questions { .. } | Subject::Plan { .. });
    let for_the_person = [
        (event.requires_decision(), "cam-decision", "CAM says that this needs your decision."),
        (is_permission && asks_for_a_direction(event, ask), "cam-direction", "It asks for a direction."),
        (event.is_cut, "cam-cut", "CAM's event was cut short, so there may be more to it."),
        (ask.call.tool == UNNAMED_TOOL, "cam-unnamed", "CAM does not say what would run."),
    ];
    let for_the_person = for_the_person.into_iter().filter(|(applies, ..)| *applies);
    rated
        .into_iter()
        .chain(for_the_person.map(|(_, rule, text)| Concern::always_asked(rule, Risk::Low, text)))
        .collect()
}

fn asks_for_a_direction(event: &Event, ask: &Ask) -> bool {
    let rows = event.snapshot.as_deref().map(|snapshot| screen::rows(snapshot.trim_end()));
    let shown = rows.map(|rows| rows[rows.len().saturating_sub(SHOWN_LINES)..].join("\n"));
    let own = ["description", "command", "prompt"].map(|key| ask.call.input[key].as_str());
    [event.message.as_deref(), shown.as_deref()].into_iter().chain(own).flatten().any(|text| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        DIRECTION_WORDS.iter().any(|words| text.contains(words))
    })
}
