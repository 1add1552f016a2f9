//! What notifications ask of the inbox. Every call passes the gate.

use async_trait::async_trait;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Choice, Request, RequestDetail, Response, Result};
use serde_json::json;

#[async_trait]
pub trait Source: Send + Sync {
    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>>;
    async fn answer(&self, request_id: &str, response: Response) -> Result<()>;
}

#[async_trait]
impl Source for Inbox {
    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>> {
        let detail: RequestDetail = self.call(&Caller::app(), "request.get", json!({ "id": request_id })).await?;
        Ok(detail.request.body.choices)
    }

    async fn answer(&self, request_id: &str, response: Response) -> Result<()> {
        let args = json!({ "id": request_id, "response": response });
        self.call::<Request>(&Caller::notification(), "request.answer", args).await.map(drop)
    }
}
