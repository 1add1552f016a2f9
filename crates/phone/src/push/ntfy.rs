//! ntfy's publishing API. The server reads all of it, and its buttons only open links.

use std::sync::Arc;

use sayso_http::Method;
use sayso_model::{NtfyTopic, Result, SecretStore};
use sayso_secrets::Secrets;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{Message, Parcel, Target};

const TOKEN_NAME: &str = "ntfy";
const HIGH_PRIORITY: u8 = 4;

/// The access token for one server.
pub struct Token {
    secrets: Arc<Secrets>,
    /// With its server. Kept, since the keyring may be locked while the person is away.
    read: Mutex<Option<(String, Option<String>)>>,
}

impl Token {
    pub fn kept_in(secrets: Arc<Secrets>) -> Self {
        Self { secrets, read: Mutex::default() }
    }

    pub async fn load(&self, topic: &NtfyTopic) -> Result<Option<String>> {
        let (server, mut read) = (server_of(topic), self.read.lock().await);
        if let Some((_, token)) = read.as_ref().filter(|(known, _)| *known == server) {
            return Ok(token.clone());
        }
        let token = self.secrets.get(TOKEN_NAME, &server).await?;
        *read = Some((server, token.clone()));
        Ok(token)
    }

    pub fn is_set(&self, topic: &NtfyTopic) -> bool {
        self.secrets.describe(TOKEN_NAME).ok().flatten().is_some_and(|kept| kept.audience == server_of(topic))
    }

    pub async fn set(&self, store: SecretStore, topic: &NtfyTopic, token: &str) -> Result<()> {
        let mut read = self.read.lock().await;
        self.secrets.set(store, TOKEN_NAME, &server_of(topic), token).await?;
        *read = Some((server_of(topic), Some(token.to_owned())));
        Ok(())
    }

    pub async fn clear(&self) -> Result<()> {
        let mut read = self.read.lock().await;
        *read = None;
        self.secrets.clear(TOKEN_NAME).await
    }
}

fn server_of(topic: &NtfyTopic) -> String {
    topic.server.origin().ascii_serialization()
}

pub(super) async fn pack(token: &Token, topic: &NtfyTopic, target: &Target, message: &Message) -> Result<Parcel> {
    let token = token.load(topic).await?;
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
