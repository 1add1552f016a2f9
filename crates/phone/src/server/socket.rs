//! Carries `invoke` and `subscribe` over a WebSocket, for one device.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use sayso_inbox::Changes;
use sayso_model::{Caller, Error, Result, limits};
use tokio::{
    task::JoinSet,
    time::{Instant, interval_at, sleep_until, timeout},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        self, Message,
        protocol::{Role, WebSocketConfig},
    },
};
use tokio_util::sync::CancellationToken;

use super::{
    PATIENCE,
    admission::{self, Admitted},
    wire::{FromDevice, ToDevice},
};
use crate::service::Context;

/// Far below the socket's limit, since it is read before the caller is known.
const LONGEST_MESSAGE: usize = 1 << 20;
const MOST_CALLS: usize = 64;
/// The app gives a call up later than this, so what it has given up on cannot run afterwards.
const LATEST_CALL_MS: f64 = 10_000.0;
const TIME_TO_SEND: Duration = Duration::from_secs(60);
/// Finds a phone that has gone, and keeps a proxy from closing the connection.
const PING_EVERY: Duration = Duration::from_secs(30);
const GATHER: Duration = Duration::from_millis(100);

struct Socket {
    stream: WebSocketStream<TokioIo<Upgraded>>,
    was_heard: bool,
}

pub async fn attend(upgraded: Upgraded, context: &Context) {
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .max_message_size(Some(LONGEST_MESSAGE))
        .max_frame_size(Some(LONGEST_MESSAGE));
    let stream = WebSocketStream::from_raw_socket(TokioIo::new(upgraded), Role::Server, Some(config)).await;
    let mut socket = Socket { stream, was_heard: true };
    let Err(error) = receive_device(&mut socket, context).await else { return };
    let _ = timeout(PATIENCE, async {
        socket.send(&ToDevice::Goodbye { error }).await?;
        socket.stream.close(None).await.map_err(lost)
    })
    .await;
}

async fn receive_device(socket: &mut Socket, context: &Context) -> Result<()> {
    let first = timeout(PATIENCE, socket.receive()).await.map_err(lost)??;
    let Admitted { device_id, caller, revoked, welcome } = admission::admit(context, first).await?;
    let changes = context.inbox.subscribe(&caller);
    let ended = tokio::select! {
        biased;
        () = revoked.cancelled() => Err(admission::not_paired()),
        ended = async { socket.send(&welcome).await?; converse(socket, context, &caller, changes).await } => ended,
    };
    drop(revoked);
    admission::note_use(context, &device_id).await;
    ended
}

async fn converse(socket: &mut Socket, context: &Context, caller: &Caller, mut changes: Changes) -> Result<()> {
    let hung_up = CancellationToken::new();
    let _ends_the_waits = hung_up.clone().drop_guard();
    let mut calls = JoinSet::new();
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (mut last_id, mut next_changes_at) = (None, Instant::now());
    loop {
        let reply = tokio::select! {
            biased;
            Some(Ok(reply)) = calls.join_next() => reply,
            message = socket.receive() => match message? {
                FromDevice::Invoke { id, action, args, sent_at } => {
                    let is_new = Some(id) > last_id;
                    last_id = last_id.max(Some(id));
                    let accepted = accept_call(is_new, sent_at, calls.len());
                    let (inbox, caller, hung_up) = (context.inbox.clone(), caller.clone(), hung_up.clone());
                    calls.spawn(async move {
                        let outcome = async { accepted?; inbox.invoke_until(&caller, &action, args, hung_up).await };
                        match outcome.await {
                            Ok(outcome) => ToDevice::Outcome { id, outcome },
                            Err(error) => ToDevice::Error { id, error },
                        }
                    });
                    continue;
                }
                FromDevice::Ping => ToDevice::Pong { now: sayso_model::now().timestamp_millis() },
                FromDevice::Pair { .. } | FromDevice::Hello { .. } => {
                    return Err(Error::invalid("Only the first message can be pair or hello"));
                }
            },
            changes = async { sleep_until(next_changes_at).await; changes.next_batch().await } => {
                next_changes_at = Instant::now() + GATHER;
                ToDevice::Changes { changes }
            }
            _ = pings.tick() => {
                socket.ping().await?;
                continue;
            }
        };
        socket.send(&reply).await?;
    }
}

fn accept_call(is_new: bool, sent_at: Option<f64>, running: usize) -> Result<()> {
    if !is_new {
        return Err(Error::invalid("A call's id must be higher than the last one's"));
    }
    if sent_at.is_some_and(|at| sayso_model::now().timestamp_millis() as f64 - at > LATEST_CALL_MS) {
        return Err(Error::unavailable("That took too long to arrive, so nothing was done. Try again"));
    }
    if running >= MOST_CALLS {
        return Err(Error::unavailable(format!("A device can have at most {MOST_CALLS} calls running")));
    }
    Ok(())
}

impl Socket {
    async fn receive(&mut self) -> Result<FromDevice> {
        loop {
            let message = self.stream.next().await.ok_or_else(|| lost(()))?.map_err(|error| match error {
                tungstenite::Error::Capacity(_) => {
                    Error::invalid(format!("The message is over the limit of {} MiB", LONGEST_MESSAGE >> 20))
                }
                other => lost(other),
            })?;
            self.was_heard = true;
            if message.is_text() || message.is_binary() {
                return decode(&message.into_data());
            }
        }
    }

    async fn send(&mut self, message: &ToDevice) -> Result<()> {
        self.write(Message::text(serde_json::to_string(message)?)).await
    }

    async fn ping(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.was_heard) {
            return Err(lost(()));
        }
        self.write(Message::Ping(Default::default())).await
    }

    async fn write(&mut self, message: Message) -> Result<()> {
        timeout(TIME_TO_SEND, self.stream.send(message)).await.map_err(lost)?.map_err(lost)
    }
}

fn decode(json: &[u8]) -> Result<FromDevice> {
    if limits::nests_deeper_than(json, limits::MESSAGE_DEPTH) {
        return Err(Error::invalid(format!("The message nests deeper than the limit of {}", limits::MESSAGE_DEPTH)));
    }
    serde_json::from_slice(json).map_err(|error| Error::invalid(format!("The message cannot be read: {error}")))
}

fn lost<Cause>(_: Cause) -> Error {
    Error::unavailable("The connection was lost")
}
