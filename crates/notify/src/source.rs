//! What notifications ask of the inbox. Every call passes the gate.

use async_trait::async_trait;
use sayso_attention::button;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Choice, Jump, Request, RequestDetail, Response, Result, Resumption};
use serde_json::json;

#[async_trait]
pub trait Source: Clone + Send + Sync + 'static {
    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>>;
    async fn answer(&self, request_id: &str, response: Response) -> Result<()>;
    async fn jump(&self, session_key: &str) -> Result<Jump>;
    async fn resume(&self, session_key: &str) -> Result<Resumption>;
}

#[async_trait]
impl Source for Inbox {
    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>> {
        let detail: RequestDetail = self.call(&Caller::app(), "request.get", json!({ "id": request_id })).await?;
        Ok(button::choices_of(detail.request.body))
    }

    async fn answer(&self, request_id: &str, response: Response) -> Result<()> {
        let args = json!({ "id": request_id, "response": response });
        self.call::<Request>(&Caller::notification(), "request.answer", args).await.map(drop)
    }

    async fn jump(&self, session_key: &str) -> Result<Jump> {
        self.call(&Caller::notification(), "session.jump", json!({ "session_id": session_key })).await
    }

    async fn resume(&self, session_key: &str) -> Result<Resumption> {
        self.call(&Caller::notification(), "session.resume", json!({ "session_id": session_key })).await
    }
}
