//! One JSON message a frame. The first is `pair` or `hello`; after `welcome`, changes come unasked.

use sayso_model::{Change, Error, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromDevice {
    Pair {
        code: String,
        name: String,
    },
    Hello {
        credential: String,
    },
    Invoke {
        /// Higher than any before it on this connection.
        id: u32,
        action: String,
        args: Value,
        /// By the inbox's clock, which `welcome` and `pong` give. A call that was held up on its way is not run.
        #[serde(default)]
        #[ts(optional, type = "number")]
        sent_at: Option<f64>,
    },
    Ping,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToDevice {
    Welcome {
        inbox_id: String,
        device_id: String,
        device_name: String,
        /// Milliseconds since 1970.
        #[ts(type = "number")]
        now: i64,
        /// Given once, in reply to `pair`.
        credential: Option<String>,
    },
    /// The last message. The code `refused` means that the device is not, or no longer, paired.
    Goodbye {
        error: Error,
    },
    Outcome {
        id: u32,
        outcome: Outcome,
    },
    Error {
        id: u32,
        error: Error,
    },
    Changes {
        changes: Vec<Change>,
    },
    Pong {
        #[ts(type = "number")]
        now: i64,
    },
}
