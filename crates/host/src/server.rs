//! Carries the core's three verbs over the local socket.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use sayso_inbox::{Inbox, Receipt, Wait};
use sayso_ipc::{Connection, FromClient, FromCore, Listener, Origin, process};
use sayso_model::{Caller, Error, ErrorCode, Report, Result, text};
use tokio::{task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

/// A client that neither speaks nor reads for this long is cut off.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);
/// Well within the two seconds after which a hook gives up.
const REASSURE_EVERY: Duration = Duration::from_millis(400);
const MOST_REASSURANCES: u32 = 75;
const LONGEST_CAUSE: usize = 500;

static REPORTS_TAKEN: AtomicU64 = AtomicU64::new(0);

pub(crate) async fn serve(listener: Listener, inbox: Inbox, stop: CancellationToken) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok(connection) => drop(connections.spawn(attend(connection, inbox.clone()))),
                Err(error) => {
                    tracing::error!(%error, "cannot accept a connection");
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            },
        }
    }
    drop(listener);
    connections.shutdown().await;
}

async fn attend(mut connection: Connection, inbox: Inbox) {
    if let Err(error) = converse(&mut connection, &inbox).await {
        send(&mut connection, FromCore::Error(error)).await;
    }
}

async fn converse(connection: &mut Connection, inbox: &Inbox) -> Result<()> {
    let Ok(message) = timeout(PATIENCE, connection.receive()).await else { return Ok(()) };
    match message? {
        Some(FromClient::Invoke { action, args, origin }) => {
            let caller = identify(connection, inbox, &origin).await?;
            send(connection, FromCore::Accepted).await;
            let hung_up = CancellationToken::new();
            tokio::select! {
                biased;
                outcome = inbox.invoke_until(&caller, &action, args, hung_up.clone()) => {
                    send(connection, FromCore::Outcome(outcome?)).await;
                }
                () = connection.hang_up() => hung_up.cancel(),
            }
        }
        Some(FromClient::Subscribe { origin }) => {
            let mut changes = inbox.subscribe(&identify(connection, inbox, &origin).await?);
            let mut message = FromCore::Accepted;
            while send(connection, message).await {
                tokio::select! {
                    change = changes.next() => message = FromCore::Change(change),
                    () = connection.hang_up() => break,
                }
            }
        }
        Some(FromClient::Report(report)) => {
            let report = Report { pid: connection.peer_pid(), ..report };
            let taking = async {
                match take_in_turn(connection, inbox, report).await? {
                    Receipt::Done(output) => _ = send(connection, FromCore::Release(output)).await,
                    Receipt::Waiting(wait) => hold_hook(connection, wait).await?,
                }
                Ok(())
            };
            taking.await.inspect_err(|error: &Error| tracing::warn!(%error, "a hook gets no decision"))?;
        }
        Some(FromClient::Delivered | FromClient::Undelivered(_) | FromClient::TooLate) | None => {}
    }
    Ok(())
}

async fn identify(connection: &Connection, inbox: &Inbox, origin: &Origin) -> Result<Caller> {
    let lineage = connection.peer_pid().map(process::lineage).unwrap_or_default();
    // A caller that exits right after it has sent its call would otherwise pass for a person.
    if lineage.is_empty() {
        return Err(Error::refused(
            "Sayso cannot tell which process is calling, so it cannot tell that it is no agent",
        ));
    }
    inbox.identify(&lineage, origin.session_id.as_deref(), origin.mcp_host.as_deref()).await
}

/// In a burst, hooks are told to stay for as long as the line moves. A core that is stuck says nothing, and they leave.
async fn take_in_turn(connection: &mut Connection, inbox: &Inbox, report: Report) -> Result<Receipt> {
    let reassure = async {
        for _ in 0..MOST_REASSURANCES {
            let before = REPORTS_TAKEN.load(Ordering::Relaxed);
            tokio::time::sleep(REASSURE_EVERY).await;
            if REPORTS_TAKEN.load(Ordering::Relaxed) != before {
                send(connection, FromCore::InLine).await;
            }
        }
        std::future::pending().await
    };
    tokio::select! {
        biased;
        receipt = inbox.report(report) => receipt.inspect(|_| _ = REPORTS_TAKEN.fetch_add(1, Ordering::Relaxed)),
        never = reassure => never,
    }
}

async fn hold_hook(connection: &mut Connection, mut wait: Wait) -> Result<()> {
    if !wait.is_settled() {
        send(connection, FromCore::Accepted).await;
    }
    let output = tokio::select! {
        biased;
        output = wait.output() => output?,
        () = connection.hang_up() => return wait.hung_up().await,
    };
    let has_output = output.is_some();
    send(connection, FromCore::Release(output)).await;
    if !has_output {
        return Ok(());
    }
    match connection.receive().await {
        Ok(Some(FromClient::Delivered)) => wait.delivered().await,
        Ok(Some(FromClient::Undelivered(cause))) => {
            wait.undelivered(Error::unavailable(text::shorten(&cause, LONGEST_CAUSE))).await
        }
        Ok(Some(FromClient::TooLate)) => {
            wait.undelivered(Error::new(ErrorCode::AlreadyDecided, "The terminal answered first")).await
        }
        _ => wait.hung_up().await,
    }
}

/// False if the client has gone or does not read.
async fn send(connection: &mut Connection, message: FromCore) -> bool {
    matches!(timeout(PATIENCE, connection.send(&message)).await, Ok(Ok(())))
}
