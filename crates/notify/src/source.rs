//! What notifications need from the inbox. Every call passes the gate.

use async_trait::async_trait;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Choice, InboxView, Request, RequestDetail, Response, Result, Settings, SettingsView};
use serde_json::json;

#[async_trait]
pub trait Source: Send + Sync {
    async fn view(&self) -> Result<InboxView>;
    async fn settings(&self) -> Result<Settings>;
    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>>;
    async fn answer(&self, request_id: &str, response: Response) -> Result<()>;
}

#[async_trait]
impl Source for Inbox {
    async fn view(&self) -> Result<InboxView> {
        self.call(&Caller::app(), "inbox.get", json!({})).await
    }

    async fn settings(&self) -> Result<Settings> {
        Ok(self.call::<SettingsView>(&Caller::app(), "settings.get", json!({})).await?.values)
    }

    async fn choices(&self, request_id: &str) -> Result<Vec<Choice>> {
        let detail: RequestDetail = self.call(&Caller::app(), "request.get", json!({ "id": request_id })).await?;
        Ok(detail.request.body.choices)
    }

    async fn answer(&self, request_id: &str, response: Response) -> Result<()> {
        let args = json!({ "id": request_id, "response": response });
        self.call::<Request>(&Caller::notification(), "request.answer", args).await.map(drop)
    }
}
