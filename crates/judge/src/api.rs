//! The two wire formats: OpenAI's chat completions and Anthropic's messages.

use reqwest::{
    StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use sayso_model::{Error, Result};
use serde_json::{Value, json};

use crate::{
    endpoint::{Api, Endpoint},
    question::INSTRUCTIONS,
};

/// The answer is one line. The rest is for models that think first.
const MOST_TOKENS: u32 = 1024;

pub(crate) fn request(endpoint: &Endpoint, model: &str, question: &str) -> Result<Value> {
    if model.is_empty() && endpoint.is_providers_own() {
        return Err(Error::invalid("No model is named. Set judge.model"));
    }
    let question = json!({ "role": "user", "content": question });
    let mut body = match endpoint.api {
        Api::Openai => json!({
            "model": model,
            "max_completion_tokens": MOST_TOKENS,
            "messages": [{ "role": "system", "content": INSTRUCTIONS }, question],
        }),
        Api::Anthropic => {
            json!({ "model": model, "max_tokens": MOST_TOKENS, "system": INSTRUCTIONS, "messages": [question] })
        }
    };
    // A local server picks its words at random unless told not to. Hosted reasoning models refuse the field.
    if endpoint.is_loopback() || !endpoint.is_encrypted() {
        body["temperature"] = 0.into();
    }
    Ok(body)
}

pub(crate) fn headers(endpoint: &Endpoint, key: Option<&str>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if endpoint.api == Api::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    if let Some(key) = key {
        endpoint.ensure_fit_for_a_key()?;
        let (name, value) = match endpoint.api {
            Api::Openai => (AUTHORIZATION, format!("Bearer {key}")),
            Api::Anthropic => (HeaderName::from_static("x-api-key"), key.to_owned()),
        };
        let mut value =
            HeaderValue::try_from(value).map_err(|_| Error::invalid("The key is damaged. Enter it again"))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

/// What the model said, if it said one thing and finished.
pub(crate) fn answer(endpoint: &Endpoint, reply: &[u8]) -> Result<String> {
    let reply: Value =
        serde_json::from_slice(reply).map_err(|_| Error::failed("Its reply is not JSON. Check the URL"))?;
    let (said, ending) = match endpoint.api {
        Api::Openai => {
            let choice = only(reply["choices"].as_array().into_iter().flatten());
            (&choice["message"]["content"], &choice["finish_reason"])
        }
        Api::Anthropic => {
            let is_thought = |block: &Value| matches!(block["type"].as_str(), Some("thinking" | "redacted_thinking"));
            let blocks = reply["content"].as_array().into_iter().flatten().filter(|block| !is_thought(block));
            (&only(blocks)["text"], &reply["stop_reason"])
        }
    };
    match (said.as_str(), ending.as_str()) {
        (Some(said), Some("stop" | "eos" | "end_turn")) => Ok(said.to_owned()),
        (_, Some("length" | "max_tokens")) => Err(Error::failed("Its answer was cut off before the end")),
        _ => Err(Error::failed(format!("Its reply holds no finished answer{}", explanation(&reply)))),
    }
}

fn only<'a>(mut items: impl Iterator<Item = &'a Value>) -> &'a Value {
    items.next().filter(|_| items.next().is_none()).unwrap_or(&Value::Null)
}

pub(crate) fn failure(endpoint: &Endpoint, status: StatusCode, reply: &[u8], sent_a_key: bool) -> Error {
    let cause = match status.as_u16() {
        300..=399 => ". Sayso follows no redirect, so set the final URL".to_owned(),
        // Without the server's words, which tend to quote the key.
        401 if sent_a_key => ". It refused the key".to_owned(),
        401 => ". No key is set for this address".to_owned(),
        _ => explanation(&serde_json::from_slice(reply).unwrap_or_default()),
    };
    Error::failed(format!("{} answered with status {}{cause}", endpoint.origin(), status.as_u16()))
}

fn explanation(reply: &Value) -> String {
    let said = reply["error"]["message"].as_str().or(reply["error"].as_str());
    said.map(|said| format!(": {said}")).unwrap_or_default()
}
