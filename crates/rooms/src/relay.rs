//! Calls to a relay, with ClawRoom's retries.
//!
//! Invariant: a token goes only into a header, and is taken out of whatever comes back.

use std::time::Duration;

use sayso_http::{Http, Method, Reply, Url};
use sayso_model::{Error, ErrorCode, Result, RoomRow, redaction::MASK, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Core, record::Room};

const ATTEMPTS: u32 = 4;
const PAUSE_UNIT: Duration = Duration::from_millis(250);
const PATIENCE_SECS: u64 = 35;
const LONGEST_REPLY: usize = 8 << 20;
pub const LONGEST_WAIT_SECS: u32 = 25;
pub const CREATE_KEY_HEADER: &str = "x-clawroom-create-key";

pub struct Exchange<'a> {
    pub relay: &'a str,
    pub path: String,
    pub query: Vec<(&'static str, String)>,
    pub headers: Vec<(&'static str, String)>,
    /// With one it is a POST.
    pub body: Option<Value>,
}

impl<'a> Exchange<'a> {
    pub fn get(relay: &'a str, path: impl Into<String>) -> Self {
        Self { relay, path: path.into(), query: Vec::new(), headers: Vec::new(), body: None }
    }

    pub fn with_token(mut self, token: &str) -> Self {
        self.headers.push(("authorization", format!("Bearer {token}")));
        self
    }

    pub async fn once(&self, http: &Http) -> Result<Reply> {
        let mut url = Url::parse(self.relay)
            .and_then(|url| url.join(&self.path))
            .map_err(|error| Error::invalid(error.to_string()))?;
        if !self.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&self.query);
        }
        let usual = [("accept", "application/json"), ("content-type", "application/json")];
        let headers =
            sayso_http::headers(self.headers.iter().map(|(name, value)| (*name, value.as_str())).chain(usual))?;
        let (method, body) =
            self.body.as_ref().map_or((Method::GET, Vec::new()), |body| (Method::POST, body.to_string().into()));
        let sending = tokio::time::timeout(
            Duration::from_secs(PATIENCE_SECS),
            http.exchange(method, &url, headers, body, LONGEST_REPLY),
        );
        sending.await.map_err(|_| Error::unavailable(format!("{} did not answer in time", self.relay)))?
    }

    /// With the number of attempts that it took.
    pub async fn send<T: DeserializeOwned>(&self, http: &Http) -> Result<(T, u32)> {
        let mut attempt = 1;
        loop {
            match self.once(http).await.and_then(|reply| self.read(&reply)) {
                Err(error) if error.code == ErrorCode::Unavailable && attempt < ATTEMPTS => {
                    tokio::time::sleep(PAUSE_UNIT * attempt * attempt).await;
                    attempt += 1;
                }
                outcome => return outcome.map(|value| (value, attempt)),
            }
        }
    }

    pub fn read<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        let mut body = String::from_utf8_lossy(&reply.body).into_owned();
        // A person chose the create key, so it may well be a word of the invite's address.
        let is_masked = |name| name == "authorization" || (name == CREATE_KEY_HEADER && !reply.status.is_success());
        for (_, value) in self.headers.iter().filter(|(name, _)| is_masked(*name)) {
            body = body.replace(value.trim_start_matches("Bearer "), MASK);
        }
        let status = reply.status.as_u16();
        if reply.status.is_success() {
            return serde_json::from_str(&body)
                .map_err(|_| Error::failed(format!("{} does not answer as a relay does", self.relay)));
        }
        let said = serde_json::from_str::<Value>(&body).unwrap_or_default();
        let code = text::shorten(said["error"].as_str().unwrap_or("no reason"), 60);
        Err(match status {
            409 => Error::new(
                ErrorCode::NotYourTurn,
                "You spoke last (not_your_turn). Wait until the other side has written",
            ),
            408 | 425 | 429 | 500.. => {
                Error::unavailable(format!("The relay is busy, full or down ({status}, {code})"))
            }
            _ => Error::new(ErrorCode::RelayRefused, format!("The relay refused ({status}, {code})")),
        })
    }
}

impl Core {
    pub async fn poll_exchange<'a>(&self, room: &'a Room, after: i64, wait: u32) -> Result<Exchange<'a>> {
        let query = vec![("after", after.to_string()), ("wait", wait.min(LONGEST_WAIT_SECS).to_string())];
        let exchange = Exchange { query, ..Exchange::get(&room.relay, format!("/threads/{}/messages", room.room_id)) };
        Ok(exchange.with_token(&self.rooms.tokens.of(room).await?))
    }

    /// `key` makes a retry safe. Gives the row, and the attempts that it took.
    pub async fn write(&self, room: &Room, kind: &str, text: &str, key: String) -> Result<(RoomRow, u32)> {
        let (route, field) = if kind == RoomRow::CLOSE { ("close", "summary") } else { ("messages", "text") };
        let exchange = Exchange {
            headers: vec![("x-idempotency-key", key)],
            body: Some(json!({ field: text })),
            ..Exchange::get(&room.relay, format!("/threads/{}/{route}", room.room_id))
        };
        let (row, attempts): (RoomRow, _) =
            exchange.with_token(&self.rooms.tokens.of(room).await?).send(&self.rooms.http).await?;
        self.keep_rows(&room.key(), std::slice::from_ref(&row)).await?;
        Ok((row, attempts))
    }
}

#[cfg(test)]
mod tests {
    use sayso_http::StatusCode;

    use super::*;

    fn read(status: StatusCode, body: Value) -> Result<Value> {
        let headers = vec![(CREATE_KEY_HEADER, "acme".to_owned())];
        let exchange = Exchange { headers, ..Exchange::get("https://rooms.acme.example", "/") }.with_token("host_1");
        exchange.read(&Reply { status, headers: Default::default(), body: body.to_string().into() })
    }

    #[test]
    fn a_create_key_is_masked_in_a_refusal_and_does_not_garble_an_invite() {
        let invite = "https://rooms.acme.example/i/t_1/CR-1";
        assert_eq!(read(StatusCode::OK, json!([invite, "host_1"])).unwrap(), json!([invite, MASK]));

        let refusal = read(StatusCode::UNAUTHORIZED, json!({ "error": "acme host_1" })).unwrap_err();
        assert!(refusal.message.contains(&format!("{MASK} {MASK}")), "{refusal}");
    }
}
