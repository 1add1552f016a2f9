use sayso_model::{Change, Notice, NoticeKind, RequestRow, Result, Session, Topic, redaction, text};
use sayso_store::{Durability, notices};

use crate::{Inbox, agent::News, new_id};

const LONGEST_TITLE: usize = 200;
const LONGEST_BODY: usize = 4_000;

/// About no session or request yet.
pub fn notice(kind: NoticeKind, title: &str, body: Option<&str>) -> Notice {
    Notice {
        id: new_id(),
        kind,
        title: text::shorten(title, LONGEST_TITLE),
        body: body.map(|body| text::shorten(body, LONGEST_BODY)),
        output: None,
        risk: None,
        source: None,
        project: None,
        session_key: None,
        request_id: None,
        created_at: sayso_model::now(),
        machine: None,
    }
}

pub(crate) fn of(news: News) -> Notice {
    let output = news.output.map(|output| tail(&redaction::redact(&output).value, LONGEST_BODY));
    Notice { output, risk: news.risk, ..notice(news.kind, &news.title, news.body.as_deref()) }
}

/// Of a program's output, the end tells most.
fn tail(output: &str, limit: usize) -> String {
    match output.char_indices().nth_back(limit) {
        Some((start, _)) => format!("…{}", &output[start..]),
        None => output.to_owned(),
    }
}

pub(crate) fn about_request(notice: Notice, request: &RequestRow) -> Notice {
    Notice {
        source: Some(request.asker.clone()),
        project: request.project.clone(),
        session_key: request.session_key.clone(),
        request_id: Some(request.id.clone()),
        ..notice
    }
}

pub(crate) fn from_requester(notice: Notice, asker: String, session: Option<&Session>) -> Notice {
    Notice {
        source: Some(asker),
        project: session.and_then(|session| session.project.clone()),
        session_key: session.map(|session| session.key.clone()),
        ..notice
    }
}

impl Inbox {
    /// Newest first.
    pub(crate) async fn showing_notices(&self) -> Result<Vec<Notice>> {
        Ok(self.storage_fault().into_iter().chain(notices::showing(self.store().reader()).await?).collect())
    }

    pub(crate) async fn find_notice(&self, prefix: &str) -> Result<Notice> {
        crate::actions::by_prefix(self.showing_notices().await?, prefix, "notice", |notice| &notice.id)
    }

    /// Does nothing if the same notice is still showing.
    pub async fn post(&self, notice: Notice) -> Result<()> {
        let mut transaction = self.store().begin(Durability::Process).await?;
        let is_new = notices::insert(&mut transaction, &notice).await?;
        transaction.commit().await?;
        if is_new {
            self.publish(Change { topic: Topic::Notices, id: Some(notice.id), session_key: None });
        }
        Ok(())
    }
}
