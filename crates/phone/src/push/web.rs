//! Web Push (RFC 8030). The service sees a message's size and time, and not its content.

use sayso_http::{Method, Url};
use sayso_model::{Error, Result, is_loopback, is_private};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Message, Parcel, Target, encryption::encrypt, vapid::Vapid};
use crate::secret::decode;

const LONGEST_ENDPOINT: usize = 4096;
const AUTH_BYTES: usize = 16;
const LONGEST_LIFE_SECS: i64 = 24 * 60 * 60;

/// As the browser's `PushSubscription` gives it.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "WebPushSubscription")]
pub struct Subscription {
    pub endpoint: String,
    p256dh: String,
    auth: String,
}

impl Subscription {
    /// A device that comes from afar cannot have Sayso post to this computer's own ports.
    pub fn check(&self, site: &Url) -> Result<()> {
        if is_loopback(&self.url()?) && !is_loopback(site) {
            return Err(Error::invalid("A push service cannot be on this computer"));
        }
        self.seal(b"").map(drop)
    }

    fn url(&self) -> Result<Url> {
        let url =
            Url::parse(&self.endpoint).ok().filter(|url| is_private(url) && url.as_str().len() <= LONGEST_ENDPOINT);
        url.ok_or_else(|| Error::invalid("A push service's address must start with https://"))
    }

    fn seal(&self, plaintext: &[u8]) -> Result<Vec<u8>> {
        let keys = decode(&self.p256dh).zip(decode(&self.auth).filter(|auth| auth.len() == AUTH_BYTES));
        let sealed = keys.and_then(|(key, auth)| encrypt(plaintext, &key, &auth).ok());
        sealed.ok_or_else(|| Error::invalid("Nothing can be encrypted with the subscription's keys"))
    }
}

/// `None` where the message is better not sent.
pub(super) async fn pack(
    vapid: &Vapid,
    to: &Subscription,
    target: &Target,
    message: &Message,
) -> Result<Option<Parcel>> {
    let url = to.url()?;
    if message.is_settled && !can_replace_quietly(&url) {
        return Ok(None);
    }
    let life = message.expires_at.map_or(LONGEST_LIFE_SECS, |end| (end - sayso_model::now()).num_seconds());
    let headers = vec![
        ("authorization", vapid.authorize(&url, &target.site).await?),
        ("content-encoding", "aes128gcm".to_owned()),
        ("content-type", "application/octet-stream".to_owned()),
        ("ttl", life.clamp(0, LONGEST_LIFE_SECS).to_string()),
        ("urgency", if message.is_settled { "normal" } else { "high" }.to_owned()),
        // The service drops an undelivered message for a later one of the same topic.
        ("topic", message.tag.clone()),
    ];
    Ok(Some(Parcel { method: Method::POST, url, headers, body: to.seal(&serde_json::to_vec(message)?)? }))
}

/// Safari shows every push as a new notification, and ends a subscription whose pushes show none.
fn can_replace_quietly(endpoint: &Url) -> bool {
    !endpoint.domain().is_some_and(|domain| domain.ends_with(".push.apple.com"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_apple_is_spared_the_news_of_an_answer() {
        let replaces = |url| can_replace_quietly(&Url::parse(url).unwrap());
        assert!(!replaces("https://web.push.apple.com/abc"));
        assert!(replaces("https://push.example/web.push.apple.com"));
    }
}
