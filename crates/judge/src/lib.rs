//! Asks a language model how risky a tool call is.
//!
//! Invariant: the model sees the whole call with its secrets masked, or is not asked. Anything but one plain rating
//! is an error, which leaves the request to the person.

mod actions;
mod api;
mod endpoint;
mod question;
mod rating;

use std::sync::Arc;

pub use actions::{KeyInfo, Status, Trial, actions};
use async_trait::async_trait;
use endpoint::Endpoint;
use sayso_inbox::{Judge, Opinion};
use sayso_model::{Error, Request, Result, Settings, redaction, text};
use sayso_secrets::Secrets;
use serde_json::Value;

const KEY_NAME: &str = "judge";
const LONGEST_QUOTE: usize = 280;
/// A word that shares this many bytes with the key is taken for a part of it.
const TELLING_PART: usize = 8;

pub struct ModelJudge {
    secrets: Arc<Secrets>,
    http: sayso_http::Http,
}

impl ModelJudge {
    /// Does no I/O: the key is read and the client is built when they are needed.
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self { secrets, http: sayso_http::Http::default() }
    }

    async fn ask(&self, settings: &Settings, call: &Value) -> Result<Opinion> {
        let endpoint = Endpoint::of(settings)?;
        let body = api::request(&endpoint, &settings.judge_model, &question::about(call)?)?;
        let key = self.secrets.get(KEY_NAME, &endpoint.origin()).await?;
        if key.is_none() && endpoint.is_providers_own() {
            return Err(Error::invalid(format!("No key is set for {}", endpoint.origin())));
        }
        let key = key.as_deref();
        let opinion = async {
            let (status, reply) =
                self.http.post(&endpoint.url, api::headers(&endpoint, key)?, body.to_string()).await?;
            if !status.is_success() {
                return Err(api::failure(&endpoint, status, &reply, key.is_some()));
            }
            rating::read(&api::answer(&endpoint, &reply)?)
        };
        match opinion.await {
            Ok(Opinion { risk, reason }) => Ok(Opinion { risk, reason: fit_to_keep(&reason, key) }),
            Err(error) => Err(Error::new(error.code, fit_to_keep(&error.message, key))),
        }
    }
}

#[async_trait]
impl Judge for ModelJudge {
    async fn rate(&self, settings: &Settings, request: &Request) -> Result<Opinion> {
        self.ask(settings, &question::call_in(request)).await
    }
}

/// What a server says is stored and shown, and may repeat the key.
fn fit_to_keep(said: &str, key: Option<&str>) -> String {
    let key = key.unwrap_or_default().as_bytes();
    let part = key.len().clamp(1, TELLING_PART);
    let tells = |word: &str| word.as_bytes().windows(part).any(|bytes| key.windows(part).any(|known| known == bytes));
    let said = text::shorten(said, 4 * LONGEST_QUOTE);
    let words: Vec<&str> =
        said.split_whitespace().map(|word| if tells(word) { redaction::MASK } else { word }).collect();
    text::shorten(&redaction::redact(&words.join(" ")).value, LONGEST_QUOTE)
}
