//! The system's ways of asking a program to end.

/// Listens from the moment that it is called, not from the first poll.
#[cfg(unix)]
pub fn exit_signal() -> impl Future<Output = ()> {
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
pub fn exit_signal() -> impl Future<Output = ()> {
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
