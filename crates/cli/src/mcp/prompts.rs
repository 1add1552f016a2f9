use rmcp::model::{GetPromptResult, Prompt, PromptMessage, Role};
use sayso_ipc::Client;
use sayso_model::Policy;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tools;
use crate::context::{Done, result_of};

#[derive(Deserialize)]
struct Saved {
    name: String,
    description: Option<String>,
    #[serde(default)]
    body: String,
}

/// Hosts list prompts by themselves, so where listing would ask, there are none rather than a request each time.
pub(super) async fn list(client: &Client) -> Vec<Prompt> {
    let enabled = tools::enabled(client).await;
    if !enabled.iter().any(|(action, policy)| action.id == "prompt.list" && *policy == Policy::Allow) {
        return Vec::new();
    }
    let reading = async { result_of::<Vec<Saved>>(client.invoke("prompt.list", Value::Null).await?) };
    reading
        .await
        .unwrap_or_default()
        .into_iter()
        .map(|saved| Prompt::new(saved.name, saved.description, None))
        .collect()
}

pub(super) async fn get(client: &Client, name: &str) -> Done<GetPromptResult> {
    let saved: Saved = result_of(client.invoke("prompt.get", json!({ "name": name })).await?)?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, saved.body)]))
}
