//! A response, in the form that each of the daemon's requests takes.

use sayso_inbox::agent::STOP_VARIANT;
use sayso_model::{Error, Response, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{rpc::Client, steer};
use crate::tool_input;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// For a command or an edit.
    Decision,
    Mcp,
    Permissions,
    Answers,
}

#[derive(Serialize, Deserialize)]
pub struct Address {
    pub form: Form,
    pub id: Value,
    pub thread: String,
    pub turn: String,
}

pub async fn give(client: &Client, address: &Address, input: &Value, response: &Response) -> Result<()> {
    let Address { form, id, thread, turn } = address;
    // A denial has no field for words. Sent first, they reach the model together with it.
    let noted = match response {
        Response::Reject { note: Some(note), .. } => steer(client, thread, turn, note).await,
        _ => Ok(()),
    };
    // Only a decision can end the turn by itself. After any other no, the model would get a word in.
    if response.variant() == Some(STOP_VARIANT) && *form != Form::Decision {
        return client.call("turn/interrupt", json!({ "threadId": thread, "turnId": turn })).await.map(drop);
    }
    client.respond(id, result(*form, input, response)).await?;
    noted.map_err(|error| Error::unavailable(format!("Codex was told no, but did not take your note. {error}")))
}

fn result(form: Form, input: &Value, response: &Response) -> Value {
    let is_yes = matches!(response, Response::Approve { .. });
    let word = if is_yes { "accept" } else { "decline" };
    match form {
        Form::Decision if response.variant() == Some(STOP_VARIANT) => json!({ "decision": "cancel" }),
        Form::Decision => json!({ "decision": word }),
        Form::Mcp => json!({ "action": word, "content": is_yes.then(Map::new) }),
        Form::Permissions => {
            json!({ "scope": "turn", "permissions": if is_yes { input["permissions"].clone() } else { json!({}) } })
        }
        Form::Answers => {
            let answers = if let Response::Answer { answers } = response { answers.as_slice() } else { &[] };
            let by_id = tool_input::list(input, "questions").iter().zip(answers).filter_map(|(question, answer)| {
                Some((tool_input::text(question, "id")?, json!({ "answers": answer })))
            });
            json!({ "answers": by_id.collect::<Map<_, _>>() })
        }
    }
}
