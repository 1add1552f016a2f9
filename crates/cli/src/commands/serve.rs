use sayso_host::{Host, app_has_gone, app_is_open, start_logging};

use crate::context::{Context, Done, print};

pub async fn run(context: &Context) -> Done {
    let options = context.host_options()?;
    let home = &context.home;
    start_logging(home);
    let mut told_to_exit = std::pin::pin!(exit_signal());
    loop {
        if app_is_open(home) {
            print("waiting: the Sayso app has the inbox, until it quits");
            tokio::select! {
                () = app_has_gone(home) => {}
                () = &mut told_to_exit => return Ok(()),
            }
        }
        let host = match Host::start(options.clone()).await {
            Err(_) if app_is_open(home) => continue,
            started => started?,
        };
        print(&format!("ready: the inbox is in {}", home.folder().display()));
        let exiting = tokio::select! {
            () = host.asked_to_hand_over() => false,
            () = &mut told_to_exit => true,
        };
        host.stop().await;
        if exiting {
            return Ok(());
        }
    }
}

/// Listens from the moment that it is called, not from the first poll.
#[cfg(unix)]
fn exit_signal() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let signals = signal(SignalKind::terminate()).ok().zip(signal(SignalKind::interrupt()).ok());
    async move {
        let Some((mut terminate, mut interrupt)) = signals else { return std::future::pending().await };
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
fn exit_signal() -> impl Future<Output = ()> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let signals = ctrl_c().ok().zip(ctrl_close().ok());
    async move {
        let Some((mut interrupt, mut console_closed)) = signals else { return std::future::pending().await };
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = console_closed.recv() => {}
        }
    }
}
