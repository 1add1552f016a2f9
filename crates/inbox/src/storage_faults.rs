//! While the database cannot be written, the notice that says so cannot be stored either. It lives here.

use std::{sync::Mutex, time::Duration};

use sayso_model::{Change, ErrorCode, Notice, NoticeKind, Result, Risk, STORAGE_FAULT_TITLE, Topic, lock};

use crate::{Inbox, notices};

const RETRY_PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Latest(Mutex<Option<Fault>>);

struct Fault {
    notice: Notice,
    /// The next commit shows that it is over.
    commits: u64,
}

impl Inbox {
    /// Passes the outcome on, and tells the person if storage is to blame for it.
    pub(crate) fn noting_faults<T>(&self, outcome: Result<T>) -> Result<T> {
        if let Err(error) = &outcome
            && error.code == ErrorCode::Storage
            && self.storage_fault().is_none()
        {
            let body = format!("{error}. Until then, agents ask in their own terminals.");
            let notice = notices::notice(NoticeKind::Warning, STORAGE_FAULT_TITLE, Some(&body));
            let notice = Notice { risk: Some(Risk::High), ..notice };
            *lock(&self.0.storage_fault.0) = Some(Fault { notice, commits: self.store().commits() });
            self.publish(Change::of(Topic::Notices));
        }
        outcome
    }

    pub(crate) fn storage_fault(&self) -> Option<Notice> {
        let latest = lock(&self.0.storage_fault.0);
        latest.as_ref().filter(|fault| fault.commits == self.store().commits()).map(|fault| fault.notice.clone())
    }

    /// For a change that nobody would ask for again, such as closing a card whose hook has gone.
    pub(crate) async fn until_stored<F: Future<Output = Result<()>>>(&self, change: impl Fn() -> F) -> Result<()> {
        loop {
            match self.noting_faults(change().await) {
                Err(error) if error.code == ErrorCode::Storage => tokio::time::sleep(RETRY_PAUSE).await,
                outcome => return outcome,
            }
        }
    }
}
