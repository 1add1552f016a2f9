//! From a permission request or a question of CAM's to a request in the inbox.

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
    event::{Event, Kind, field},
    output,
    question::{self, Form, SHOWN_LINES},
};
use crate::claude_code::tools;

const UNNAMED_TOOL: &str = "a tool that CAM did not name";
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
pub(super) fn of(event: &Event) -> Ask {
    let mut ask = if event.kind == Kind::PermissionRequest { permission(event) } else { waiting(event) };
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
fn permission(event: &Event) -> Ask {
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
    Ask { words, ..Ask::new(ToolCall { id: None, tool, input }, subject, choices) }
}

fn waiting(event: &Event) -> Ask {
    let (question, choices, commands) = match question::of(event) {
        Form::Answer(question) => (question, vec![Choice::new(Answer, "Send answer")], Vec::new()),
        Form::Confirmation(question) => {
            let commands = question::named_commands(question.context.as_ref().unwrap_or(&question.text));
            (question, vec![Choice::new(Approve, "Yes"), Choice::new(Reject, "No")], commands)
        }
    };
    let input = if event.data == Value::Null { json!({}) } else { event.data.clone() };
    let call = ToolCall { id: None, tool: "waiting_for_input".to_owned(), input };
    let also = commands.into_iter().map(|command| Subject::Command { command, shell: Shell::Posix }).collect();
    Ask { also, ..Ask::new(call, Subject::Questions { questions: vec![question] }, choices) }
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
    let concern =
        |(_, rule, text): (bool, _, &str)| Concern { rule, text: text.into(), risk: Risk::Low, must_ask: true };
    rated.into_iter().chain(for_the_person.map(concern)).collect()
}

fn asks_for_a_direction(event: &Event, ask: &Ask) -> bool {
    let shown = event.snapshot.as_deref().map(|snapshot| output::last_lines(snapshot, SHOWN_LINES));
    let own = ["description", "command", "prompt"].map(|key| ask.call.input[key].as_str());
    [event.message.as_deref(), shown.as_deref()].into_iter().chain(own).flatten().any(|text| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        DIRECTION_WORDS.iter().any(|words| text.contains(words))
    })
}
