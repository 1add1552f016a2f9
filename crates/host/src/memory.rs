//! glibc keeps freed memory for reuse, so a program that runs for months would stay at its highest level ever.

use std::time::Duration;

use sayso_inbox::Inbox;
use sayso_model::Caller;

/// Gives freed memory back to the system, once the work at hand has had time to end.
pub async fn return_memory() {
    tokio::time::sleep(Duration::from_secs(2)).await;
    // SAFETY: it takes no pointer, and locks each arena as malloc does.
    #[allow(unsafe_code)]
    unsafe {
        libc::malloc_trim(0)
    };
}

pub(crate) async fn return_after_changes(inbox: Inbox) {
    loop {
        // A new subscription has no backlog, so an idle inbox sets no timer.
        inbox.subscribe(&Caller::app()).next().await;
        return_memory().await;
    }
}
