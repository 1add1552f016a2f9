//! What inboxes say to each other. Each question has a QUIC stream of its own, and the first one is `hello`.
//! A frame is JSON behind its length, as four bytes with the highest first.

use std::net::SocketAddr;

use iroh::endpoint::{RecvStream, SendStream};
use sayso_inbox::Target;
use sayso_model::{Error, Notice, RequestDetail, Result, Session, ShareLevel, Surface, limits};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::io::AsyncReadExt;

/// It has no version, so that peers without a common one can still say so.
pub const ALPN: &[u8] = b"sayso/link";
pub const VERSIONS: Versions = Versions { oldest: 1, newest: 1 };
/// A request holds its input, and its preview beside that.
pub const LONGEST_FRAME: usize = 3 * limits::MESSAGE_BYTES;
/// Room for what wraps a request's input on its way to a mirror.
const ENVELOPE_DEPTH: usize = 16;

/// Its shape and its place in `hello` never change.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    pub oldest: u32,
    pub newest: u32,
}

impl Versions {
    /// The newest that both speak. The error is worded for the person at this end.
    pub fn agree_with(self, theirs: Self) -> Result<u32> {
        let newest = self.newest.min(theirs.newest);
        match (newest < self.oldest, newest < theirs.oldest) {
            (false, false) => Ok(newest),
            (true, _) => Err(Error::unavailable("Its Sayso is too old to link with this one. Update it there")),
            (_, true) => Err(Error::unavailable("Its Sayso is too new to link with this one. Update Sayso here")),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub relay: Option<String>,
    pub direct: Vec<SocketAddr>,
}

/// What an inbox says of itself. Nothing in it is proved.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    pub name: String,
    pub address: Address,
    /// For `ssh`. Only the person's own machines get it.
    pub login: Option<String>,
}

/// Also the reply to one.
#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub versions: Versions,
    /// Differs after a restart, by which the other side knows that its old connection is dead.
    #[serde(default)]
    pub run: String,
    /// A stranger is given none.
    #[serde(default)]
    pub card: Option<Card>,
}

/// The reply is one `Result`. After `watch` come [`News`] instead, each in a `Result`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Question {
    Hello(Hello),
    /// Uses up a one-time code, for a [`Card`].
    Join {
        secret: String,
    },
    Invoke {
        action: String,
        args: Value,
        origin: Surface,
        from_notification: bool,
    },
    Watch,
    Letter {
        id: String,
        letter: Letter,
    },
}

/// A mirror starts empty, and shows what has come only after each `done`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Put { thing: Thing, share: Option<ShareLevel> },
    Remove { target: Target, id: String },
    Done,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Request(Box<RequestDetail>),
    Session(Box<Session>),
    Notice(Box<Notice>),
}

/// It waits in the outbox until it is acknowledged. The reader words its notice.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Letter {
    FriendRequest,
    Accepted,
    /// The request is declined or withdrawn, or the friendship is over.
    Parted,
    Unlinked,
    Activity {
        session_key: String,
        label: String,
        activity: Activity,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Activity {
    Shared {
        level: ShareLevel,
    },
    /// For a request that the friend cannot answer.
    Waiting {
        summary: String,
    },
    Answered {
        summary: String,
        by: Answerer,
        was_rejected: bool,
    },
    Ended,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answerer {
    Owner,
    You,
    Friend(String),
}

/// The question with which a machine's one-time code is used.
pub fn join_with(code: &str) -> Result<Question> {
    Ok(Question::Join { secret: data_encoding::HEXLOWER.encode(&crate::code::Code::of_a_machine(code)?.1) })
}

pub fn frame(message: &impl Serialize) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(message)?;
    if json.len() > LONGEST_FRAME {
        return Err(too_long(LONGEST_FRAME));
    }
    Ok([&(json.len() as u32).to_be_bytes(), json.as_slice()].concat())
}

pub async fn write(stream: &mut SendStream, message: &impl Serialize) -> Result<()> {
    stream.write_all(&frame(message)?).await.map_err(lost)
}

/// With its length.
pub async fn read<T: DeserializeOwned>(stream: &mut RecvStream, limit: usize) -> Result<(T, usize)> {
    let length = stream.read_u32().await.map_err(lost)? as usize;
    if length > limit {
        return Err(too_long(limit));
    }
    let mut json = Vec::new();
    if stream.take(length as u64).read_to_end(&mut json).await.map_err(lost)? < length {
        return Err(lost(()));
    }
    Ok((decode(&json)?, length))
}

fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    if limits::nests_deeper_than(json, limits::MESSAGE_DEPTH + ENVELOPE_DEPTH) {
        return Err(Error::invalid(format!("The message nests deeper than the limit of {}", limits::MESSAGE_DEPTH)));
    }
    serde_json::from_slice(json).map_err(|error| Error::invalid(format!("The message cannot be read: {error}")))
}

fn too_long(limit: usize) -> Error {
    Error::invalid(format!("The message is over the limit of {} KiB", limit >> 10))
}

pub fn lost<Cause>(_: Cause) -> Error {
    Error::unavailable("The connection was lost")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_past_the_depth_limit_is_refused_by_name() {
        let nested = |depth| decode::<Value>(("[".repeat(depth) + &"]".repeat(depth)).as_bytes());
        assert!(nested(limits::MESSAGE_DEPTH + ENVELOPE_DEPTH).is_ok());
        assert!(nested(limits::MESSAGE_DEPTH + ENVELOPE_DEPTH + 1).unwrap_err().message.contains("limit of 64"));
    }

    #[test]
    fn peers_take_their_newest_common_version_or_say_who_must_update() {
        let agree = |ours: [u32; 2], theirs: [u32; 2]| {
            let [ours, theirs] = [ours, theirs].map(|[oldest, newest]| Versions { oldest, newest });
            ours.agree_with(theirs).map_err(|error| error.message)
        };
        assert_eq!([agree([1, 3], [2, 5]), agree([2, 5], [1, 3]), agree([3, 3], [3, 3])], [Ok(3), Ok(3), Ok(3)]);
        assert!(agree([2, 3], [1, 1]).unwrap_err().contains("Update it there"));
        assert!(agree([1, 1], [2, 3]).unwrap_err().contains("Update Sayso here"));
    }
}
