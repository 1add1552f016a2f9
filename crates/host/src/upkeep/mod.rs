//! Notices about Sayso itself: a newer release, and hooks that need mending.

pub(crate) mod hooks;
pub(crate) mod updates;

use sayso_inbox::{Call, fingerprint, notice};
use sayso_model::{Notice, NoticeKind, Result, Topic};
use sayso_store::{Durability, marks, notices};

/// A matter that has at most one notice at a time.
struct Matter<'a> {
    kind: NoticeKind,
    source: Option<&'a str>,
}

impl Matter<'_> {
    /// Once for each `state`. The mark outlives the notice, so one that was dismissed does not return.
    async fn tell(&self, call: &Call, state: &str, title: String, body: String) -> Result<()> {
        let mark = format!("{}{}", self.marks(), fingerprint([state]));
        if marks::get(call.store().reader(), &mark).await?.is_some() {
            return Ok(());
        }
        let notice = Notice { source: self.source.map(str::to_owned), ..notice(self.kind, &title, Some(&body)) };
        self.withdraw(call, |_| true).await?;
        let mut transaction = call.store().begin(Durability::Process).await?;
        notices::insert(&mut transaction, &notice).await?;
        marks::clear_starting_with(&mut transaction, &self.marks()).await?;
        marks::set(&mut transaction, &mark, notice.created_at).await?;
        transaction.commit().await?;
        call.publish(Topic::Notices);
        Ok(())
    }

    async fn withdraw(&self, call: &Call, which: impl Fn(&Notice) -> bool) -> Result<()> {
        for notice in notices::showing(call.store().reader()).await? {
            if notice.kind == self.kind && notice.source.as_deref() == self.source && which(&notice) {
                let mut transaction = call.store().begin(Durability::Process).await?;
                notices::dismiss(&mut transaction, Some(&notice.id)).await?;
                transaction.commit().await?;
                call.publish(Topic::Notices);
            }
        }
        Ok(())
    }

    /// If it comes up again, that is news.
    async fn close(&self, call: &Call) -> Result<()> {
        self.withdraw(call, |_| true).await?;
        let mut transaction = call.store().begin(Durability::Process).await?;
        // An empty commit succeeds even on a full disk, and would pass for its recovery.
        if marks::clear_starting_with(&mut transaction, &self.marks()).await? > 0 {
            transaction.commit().await?;
        }
        Ok(())
    }

    fn marks(&self) -> String {
        format!("told:{}:{}:", self.kind, self.source.unwrap_or_default())
    }
}
