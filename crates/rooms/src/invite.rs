//! Invites and relays' addresses. Reading one asks nobody.

use std::sync::LazyLock;

use regex_lite::Regex;
use sayso_http::Url;
use sayso_model::{Error, Result};
use serde::Serialize;

const LONGEST_ID: usize = 64;

static INVITE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(https?://[^\s/]+)\S*?/i/([\w-]+)/([\w-]+)").expect("it is a constant, and the tests compile it")
});

#[derive(Debug, PartialEq, Serialize)]
pub struct Invite {
    pub thread_id: String,
    pub invite_code: String,
    pub invite_url: String,
    pub relay: String,
}

impl Invite {
    /// From a message that holds one.
    pub fn find_in(text: &str) -> Result<Self> {
        let found = INVITE
            .captures(text)
            .ok_or_else(|| Error::invalid("That is no invite. One looks like https://relay.example/i/ROOM/CODE"))?;
        let (relay, thread_id, invite_code) = (origin_of(&found[1])?, checked_id(&found[2])?, found[3].to_owned());
        Ok(Self { invite_url: format!("{relay}/i/{thread_id}/{invite_code}"), thread_id, invite_code, relay })
    }
}

pub fn origin_of(relay: &str) -> Result<String> {
    let url = Url::parse(relay.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.map(|url| url.origin().ascii_serialization())
        .ok_or_else(|| Error::invalid("A relay's address starts with https:// or http://"))
}

/// It becomes part of addresses and of a command's environment.
pub fn checked_id(id: &str) -> Result<String> {
    let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_plain && (1..=LONGEST_ID).contains(&id.len()) && !id.starts_with('-') {
        return Ok(id.to_owned());
    }
    Err(Error::invalid(format!("A room's id is up to {LONGEST_ID} letters, digits, - and _")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_is_found_in_prose_and_only_its_origin_is_the_relay() {
        for text in [
            "https://r.test/i/t_1-a/CR-9",
            "Join (https://r.test/sub/i/t_1-a/CR-9).",
            "请加入https://r.test/i/t_1-a/CR-9。",
        ] {
            assert_eq!(Invite::find_in(text).unwrap().invite_url, "https://r.test/i/t_1-a/CR-9", "{text}");
        }
        for text in ["https://r.test/threads/t_1/join?token=guest_1", "file:///i/a/b", "https://r.test/i/--flag/b"] {
            Invite::find_in(text).unwrap_err();
        }
    }
}
