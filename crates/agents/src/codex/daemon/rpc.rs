//! JSON-RPC with the daemon, over a WebSocket on its local socket.

use std::{
    collections::HashMap,
    io,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use sayso_model::{Error, ProcessId, Result, limits, lock};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};
use tokio_util::task::AbortOnDropHandle;

const ANSWER_TIME: Duration = Duration::from_secs(20);
/// The daemon puts a client's name on every session's requests to the model, unless it is this one, which Codex has
/// for a client that starts no conversations.
const PASSIVE_CLIENT: &str = "codex_app_server_daemon";
/// These stream all through a turn.
const UNWANTED: [&str; 12] = [
    "item/agentMessage/delta",
    "item/plan/delta",
    "item/reasoning/summaryTextDelta",
    "item/reasoning/summaryPartAdded",
    "item/reasoning/textDelta",
    "item/commandExecution/outputDelta",
    "item/fileChange/outputDelta",
    "turn/diff/updated",
    "thread/tokenUsage/updated",
    "account/rateLimits/updated",
    "hook/started",
    "hook/completed",
];

#[cfg(unix)]
type Stream = tokio::net::UnixStream;
#[cfg(not(unix))]
type Stream = tokio::io::DuplexStream;
/// `None` once the connection has closed.
type Calls = Mutex<Option<HashMap<u64, oneshot::Sender<Result<Value>>>>>;

/// A request of the daemon's, or without an id a notification.
pub struct Incoming {
    pub id: Option<Value>,
    pub method: String,
    pub params: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Frame {
    id: Option<Value>,
    method: Option<String>,
    params: Value,
    result: Value,
    error: Option<Value>,
}

pub struct Client {
    pub process: ProcessId,
    sink: tokio::sync::Mutex<SplitSink<WebSocketStream<Stream>, Message>>,
    calls: Arc<Calls>,
    next_id: AtomicU64,
    _reading: AbortOnDropHandle<()>,
}

impl Client {
    pub async fn open(socket: &Path) -> Result<(Self, mpsc::UnboundedReceiver<Incoming>)> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::unavailable(format!("Codex's daemon cannot be joined at {}: {cause}", socket.display()))
        };
        let (stream, process) = connect(socket).await.map_err(|error| failed(&error))?;
        let handshake = tokio_tungstenite::client_async_with_config("ws://localhost/", stream, Some(within_limits()));
        let handshake = tokio::time::timeout(ANSWER_TIME, handshake);
        let (connection, _) = handshake.await.map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let (sink, source) = connection.split();
        let calls = Arc::new(Mutex::new(Some(HashMap::new())));
        let (sender, incoming) = mpsc::unbounded_channel();
        let _reading = AbortOnDropHandle::new(tokio::spawn(read(source, calls.clone(), sender)));
        let client = Self { process, sink: sink.into(), calls, next_id: AtomicU64::new(1), _reading };

        let introduction = json!({
            "clientInfo": { "name": PASSIVE_CLIENT, "title": "Sayso", "version": env!("CARGO_PKG_VERSION") },
            // Without this, the daemon leaves out the further permissions that a command asks for.
            "capabilities": { "experimentalApi": true, "optOutNotificationMethods": UNWANTED },
        });
        client.call("initialize", introduction).await?;
        client.send(json!({ "method": "initialized" })).await?;
        Ok((client, incoming))
    }

    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        let (id, (sender, answer)) = (self.next_id.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        lock(&self.calls).as_mut().ok_or_else(gone)?.insert(id, sender);
        let asking = async {
            self.send(json!({ "id": id, "method": method, "params": params })).await?;
            answer.await.map_err(|_| gone())?
        };
        let outcome = tokio::time::timeout(ANSWER_TIME, asking).await;
        lock(&self.calls).as_mut().and_then(|calls| calls.remove(&id));
        outcome.map_err(|_| Error::unavailable("Codex's daemon does not answer"))?
    }

    pub async fn respond(&self, id: &Value, result: Value) -> Result<()> {
        self.send(json!({ "id": id, "result": result })).await
    }

    async fn send(&self, frame: Value) -> Result<()> {
        let sending = async { self.sink.lock().await.send(Message::text(frame.to_string())).await };
        tokio::time::timeout(ANSWER_TIME, sending).await.map_err(|_| gone())?.map_err(|_| gone())
    }
}

fn within_limits() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(Some(limits::MESSAGE_BYTES)).max_frame_size(Some(limits::MESSAGE_BYTES))
}

/// A request that is past a limit is left to Codex's terminal.
async fn read(
    mut source: SplitStream<WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>>,
    calls: Arc<Calls>,
    incoming: mpsc::UnboundedSender<Incoming>,
) {
    while let Some(message) = source.next().await {
        let text = match message {
            Ok(Message::Text(text)) => text,
            Ok(_) => continue,
            Err(tungstenite::Error::Capacity(_)) => {
                tracing::warn!(
                    "a message from Codex's daemon is over the limit of {} MiB",
                    limits::MESSAGE_BYTES >> 20
                );
                break;
            }
            Err(_) => break,
        };
        if limits::nests_deeper_than(text.as_bytes(), limits::MESSAGE_DEPTH) {
            tracing::warn!("a message from Codex's daemon nests deeper than the limit of {}", limits::MESSAGE_DEPTH);
            continue;
        }
        let Ok(Frame { id, method, params, result, error }) = serde_json::from_str(&text) else { continue };
        if let Some(method) = method {
            let _ = incoming.send(Incoming { id, method, params });
        } else if let Some(caller) = id.and_then(|id| lock(&calls).as_mut()?.remove(&id.as_u64()?)) {
            let refusal = |error: Value| format!("Codex says: {}", error["message"].as_str().unwrap_or("no"));
            let _ = caller.send(error.map_or(Ok(result), |error| Err(Error::unavailable(refusal(error)))));
        }
    }
    lock(&calls).take();
}

/// A daemon that was killed leaves its socket behind.
pub async fn is_listening(socket: &Path) -> bool {
    let is_absent =
        |error: io::Error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused);
    !connect(socket).await.is_err_and(is_absent)
}

#[cfg(unix)]
async fn connect(link: &Path) -> io::Result<(Stream, ProcessId)> {
    use std::os::unix::fs::MetadataExt;
    // The link's own path may be too long for a socket's address.
    let stream = Stream::connect(link.canonicalize()?).await?;
    let peer = stream.peer_cred()?;
    // A link that outlives its daemon points into a folder that all users share.
    if peer.uid() != link.symlink_metadata()?.uid() {
        return Err(io::Error::other("another user's program listens there"));
    }
    let process = peer.pid().and_then(|pid| sayso_ipc::process::identify(pid.try_into().ok()?));
    Ok((stream, process.ok_or_else(|| io::Error::other("its process cannot be seen from here"))?))
}

#[cfg(not(unix))]
async fn connect(_: &Path) -> io::Result<(Stream, ProcessId)> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "on this system Sayso reaches Codex only through hooks"))
}

fn gone() -> Error {
    Error::unavailable("Codex's daemon has gone away")
}

#[cfg(test)]
mod tests {
    use tungstenite::protocol::Role;

    use super::*;

    #[tokio::test]
    async fn what_is_too_deep_is_dropped_and_what_is_too_long_ends_the_connection() {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        let ours = WebSocketStream::from_raw_socket(ours, Role::Client, Some(within_limits())).await;
        let mut daemon = WebSocketStream::from_raw_socket(theirs, Role::Server, None).await;
        let deep = "[".repeat(limits::MESSAGE_DEPTH) + &"]".repeat(limits::MESSAGE_DEPTH);
        let long = format!("{:?}", "x".repeat(limits::MESSAGE_BYTES));
        tokio::spawn(async move {
            for (method, params) in [("deep", deep.as_str()), ("fine", "1"), ("long", &long), ("late", "1")] {
                let _ = daemon.send(Message::text(format!(r#"{{"method":"{method}","params":{params}}}"#))).await;
            }
        });
        let (sender, mut incoming) = mpsc::unbounded_channel();
        read(ours.split().1, Arc::default(), sender).await;
        assert_eq!(incoming.recv().await.unwrap().method, "fine");
        assert!(incoming.recv().await.is_none());
    }
}
