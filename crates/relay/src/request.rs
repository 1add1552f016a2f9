//! A request, read in each of the places where ClawRoom's clients put things.

use std::{collections::HashMap, time::Duration};

use axum::{
    extract::Request,
    http::{HeaderMap, Method},
};
use serde_json::Value;

/// The longest text that can be configured, with each unit escaped.
const LONGEST_BODY: usize = 320 * 1024;
const TIME_FOR_THE_BODY: Duration = Duration::from_secs(30);
const LONGEST_KEY: usize = 200;

pub struct Incoming {
    pub method: Method,
    pub path: String,
    /// The body was over the limit, and counts as empty.
    pub is_too_long: bool,
    headers: HeaderMap,
    query: HashMap<String, String>,
    body: Value,
}

impl Incoming {
    pub async fn read(request: Request) -> Self {
        let (parts, body) = request.into_parts();
        let bytes = tokio::time::timeout(TIME_FOR_THE_BODY, axum::body::to_bytes(body, LONGEST_BODY)).await;
        Self {
            path: parts.uri.path().to_owned(),
            query: url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            is_too_long: matches!(bytes, Ok(Err(_))),
            body: bytes.ok().and_then(|bytes| serde_json::from_slice(&bytes.ok()?).ok()).unwrap_or_default(),
            method: parts.method,
            headers: parts.headers,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().filter(|value| !value.is_empty())
    }

    pub fn query(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn in_body(&self, name: &str) -> Option<&str> {
        self.body.get(name)?.as_str().filter(|value| !value.is_empty())
    }

    /// From the body of a POST, and from the query of a GET.
    pub fn field(&self, name: &str) -> Option<&str> {
        if self.method == Method::POST { self.in_body(name) } else { self.query(name) }
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        self.query(name)?.trim().parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number as i64)
    }

    pub fn bearer(&self) -> Option<&str> {
        let (scheme, token) = self.header("authorization")?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
    }

    pub fn idempotency_key(&self) -> Option<String> {
        let key =
            self.in_body("idempotency_key").or(self.header("x-idempotency-key")).or(self.query("idempotency_key"));
        Some(key?.trim().chars().take(LONGEST_KEY).collect::<String>()).filter(|key| !key.is_empty())
    }

    pub fn wants_json(&self) -> bool {
        let accepted = self.header("accept").unwrap_or_default();
        self.query("format") == Some("json")
            || ["application/json", "application/clawroom+json"].iter().any(|it| accepted.contains(it))
    }

    pub fn origin(&self, public_url: Option<&url::Url>) -> String {
        public_url.map(|url| url.origin().ascii_serialization()).unwrap_or_else(|| {
            let scheme = self.header("x-forwarded-proto").filter(|scheme| *scheme == "https").unwrap_or("http");
            format!("{scheme}://{}", self.header("host").unwrap_or("localhost"))
        })
    }
}
