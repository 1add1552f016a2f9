use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

/// Its code is spelled as ClawRoom's clients expect it, spaces included.
pub struct Refusal(pub StatusCode, Value);

pub type Reply<T = Response> = Result<T, Refusal>;

impl Refusal {
    pub fn new(status: StatusCode, code: &str) -> Self {
        Self(status, json!({ "error": code }))
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.1[name] = value.into();
        self
    }
}

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        eprintln!("sayso: the relay's database failed: {error}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
