//! The codes that people copy from one inbox to another.

use chrono::TimeDelta;
use data_encoding::{BASE32_NOPAD, HEXLOWER};
use iroh::{EndpointId, SecretKey};
use sayso_inbox::fingerprint;
use sayso_model::{Error, Result, Timestamp};
use serde::{Deserialize, Serialize};

use crate::wire::Address;

const LINK: &str = "sayso-link-";
const FRIEND: &str = "sayso-friend-";
const LIFETIME: TimeDelta = TimeDelta::minutes(10);
/// Hex digits at the end, by which a code that was cut or mistyped is told from another inbox's.
const CHECK: usize = 4;

pub type Secret = [u8; 16];

/// A later version may add fields at the end.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub id: EndpointId,
    pub address: Address,
    pub name: String,
    /// A friend's code has none, since it only says where to ask.
    pub secret: Option<Secret>,
}

impl Code {
    pub fn spelled(&self) -> Result<String> {
        let bytes = postcard::to_allocvec(self).map_err(|error| Error::failed(error.to_string()))?;
        let body = BASE32_NOPAD.encode(&bytes).to_lowercase();
        let prefix = if self.secret.is_some() { LINK } else { FRIEND };
        Ok(format!("{prefix}{body}{}", &fingerprint([&body])[..CHECK]))
    }

    pub fn of_a_machine(typed: &str) -> Result<(Self, Secret)> {
        let code = Self::read(typed)?;
        let secret = code.secret.ok_or_else(|| Error::invalid("That is a friend's code. Use `sayso friends add`"))?;
        Ok((code, secret))
    }

    pub fn of_a_friend(typed: &str) -> Result<Self> {
        let misplaced =
            || Error::invalid("That code links your own machines. A friend's comes from `sayso friends code`");
        Some(Self::read(typed)?).filter(|code| code.secret.is_none()).ok_or_else(misplaced)
    }

    /// As it comes out of a chat or a terminal: wrapped, quoted, or with its command in front.
    fn read(typed: &str) -> Result<Self> {
        let lowered = typed.to_lowercase();
        let rest = [LINK, FRIEND].into_iter().find_map(|prefix| Some(lowered.rsplit_once(prefix)?.1));
        let rest =
            rest.ok_or_else(|| Error::invalid("That is no code. One starts with sayso-link- or sayso-friend-"))?;
        let letters: String = rest.chars().filter(char::is_ascii_alphanumeric).collect();
        let (body, check) = letters.split_at(letters.len().saturating_sub(CHECK));
        let bytes = BASE32_NOPAD.decode(body.to_uppercase().as_bytes()).ok();
        let code =
            bytes.filter(|_| fingerprint([body])[..CHECK] == *check).and_then(|it| postcard::from_bytes(&it).ok());
        code.ok_or_else(|| Error::invalid("That code is cut short or mistyped. Copy all of it"))
    }
}

/// The one-time secret that is on offer, as a hash. There is one at a time, and a restart forgets it.
#[derive(Default)]
pub struct Offer(Option<(String, Timestamp)>);

impl Offer {
    /// With its end.
    pub fn renew(&mut self, now: Timestamp) -> (Secret, Timestamp) {
        let random = SecretKey::generate().to_bytes();
        let secret: Secret = std::array::from_fn(|index| random[index]);
        self.0 = Some((fingerprint([HEXLOWER.encode(&secret)]), now));
        (secret, now + LIFETIME)
    }

    pub fn redeem(&mut self, hex: &str, now: Timestamp) -> Result<()> {
        let used = self.0.take_if(|(hash, at)| *hash == fingerprint([hex]) && (*at..*at + LIFETIME).contains(&now));
        used.map(drop)
            .ok_or_else(|| Error::refused("That code is used or expired. Run `sayso link` there for a new one"))
    }
}

/// The start of a key, in groups, for two people to read to each other.
pub fn fingerprint_of(id: &str) -> String {
    let digits: Vec<char> = id.to_uppercase().chars().take(24).collect();
    digits.chunks(4).map(String::from_iter).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(secret: Option<Secret>) -> Code {
        let address =
            Address { relay: Some("https://relay.test/".into()), direct: vec!["10.0.0.1:7".parse().unwrap()] };
        Code { id: SecretKey::from_bytes(&[7; 32]).public(), address, name: "小林".into(), secret }
    }

    #[test]
    fn a_code_survives_being_pasted() {
        let spelled = code(None).spelled().unwrap();
        let (head, tail) = spelled.split_at(60);
        let pasted = [
            format!("\u{FEFF} `{head}\r\n  {tail}`.\n"),
            spelled.to_uppercase(),
            format!("sayso friends add {spelled}"),
        ];
        for typed in pasted {
            assert_eq!(Code::of_a_friend(&typed).unwrap(), code(None), "{typed}");
        }
    }

    #[test]
    fn a_damaged_or_misplaced_code_says_so() {
        let [friend, link] = [None, Some([1; 16])].map(|secret| code(secret).spelled().unwrap());
        for length in LINK.len()..link.len() {
            assert!(Code::of_a_machine(&link[..length]).unwrap_err().message.contains("cut short"), "{length}");
        }
        assert!(Code::of_a_machine(&friend).unwrap_err().message.contains("friend's code"));
        assert!(Code::of_a_friend(&link).unwrap_err().message.contains("your own machines"));
        assert!(Code::of_a_friend("hello").unwrap_err().message.contains("no code"));
    }

    #[test]
    fn a_secret_works_once_for_ten_minutes_and_until_the_next() {
        let (mut offer, now) = (Offer::default(), sayso_model::now());
        let [replaced, secret] = [(); 2].map(|()| HEXLOWER.encode(&offer.renew(now).0));
        offer.redeem(&replaced, now).unwrap_err();
        offer.redeem(&secret, now + LIFETIME).unwrap_err();
        offer.redeem(&secret, now - LIFETIME).unwrap_err();
        offer.redeem(&secret, now).unwrap();
        offer.redeem(&secret, now).unwrap_err();
    }
}
