//! What a session has said and printed. It is read on demand.

use sayso_model::{Error, Logs, Result, Session, TranscriptContent, TranscriptEntry, TranscriptPage};

use crate::Inbox;

const LOGGED_ENTRIES: usize = 20;

impl Inbox {
    pub(crate) async fn transcript(
        &self,
        session: &Session,
        before: Option<u64>,
        limit: usize,
    ) -> Result<TranscriptPage> {
        let (agent, session) = (self.agent(&session.agent)?.clone(), session.clone());
        let reading = tokio::task::spawn_blocking(move || agent.transcript(&session, before, limit));
        reading.await.map_err(|error| Error::failed(format!("The transcript could not be read: {error}")))?
    }

    pub(crate) async fn logs(&self, session: &Session) -> Result<Logs> {
        match self.agent(&session.agent)?.logs(session).await {
            Some(logs) => Ok(logs),
            None => {
                let text = self.last_entries(session, LOGGED_ENTRIES).await?;
                Ok(Logs { text, source: "The end of its transcript".to_owned() })
            }
        }
    }

    pub(super) async fn last_entries(&self, session: &Session, count: usize) -> Result<String> {
        let page = self.transcript(session, None, count).await?;
        Ok(page.entries.into_iter().map(as_text).collect::<Vec<_>>().join("\n"))
    }
}

fn as_text(entry: TranscriptEntry) -> String {
    match entry.content {
        TranscriptContent::User { text } => format!("> {text}"),
        TranscriptContent::ToolCall { summary, .. } => format!("$ {summary}"),
        TranscriptContent::Agent { text } | TranscriptContent::ToolResult { text, .. } => text,
    }
}
