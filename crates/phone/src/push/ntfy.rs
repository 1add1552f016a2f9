//! ntfy's publishing API. The server reads all of it, and its buttons only open links.

use sayso_http::Method;
use sayso_model::{NtfyTopic, Result};
use sayso_secrets::Secrets;
use serde_json::{Value, json};

use super::{Message, Parcel, Target};

pub const TOKEN_NAME: &str = "ntfy";
const HIGH_PRIORITY: u8 = 4;

pub(super) async fn pack(secrets: &Secrets, topic: &NtfyTopic, target: &Target, message: &Message) -> Result<Parcel> {
    let token = secrets.get(TOKEN_NAME, &topic.server.origin().ascii_serialization()).await?;
    let mut headers = Vec::from_iter(token.map(|token| ("authorization", format!("Bearer {token}"))));
    let mut url = topic.server.clone();
    if message.is_settled {
        url.set_path(&format!("{}{}/{}", topic.server.path(), topic.name, message.tag));
        return Ok(Parcel { method: Method::DELETE, url, headers, body: Vec::new() });
    }
    let link = |fragment: &str| format!("{}{fragment}", target.site);
    let buttons = message.buttons.iter();
    let actions: Vec<Value> = buttons
        .map(|button| json!({ "action": "view", "label": button.label, "url": link(&button.link), "clear": true }))
        .collect();
    let body = json!({
        "topic": topic.name, "sequence_id": message.tag, "title": message.title, "message": message.body,
        "priority": HIGH_PRIORITY, "click": link(&message.link), "actions": actions,
    });
    headers.push(("content-type", "application/json".to_owned()));
    Ok(Parcel { method: Method::POST, url, headers, body: body.to_string().into() })
}
