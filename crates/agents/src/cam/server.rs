//! `POST /hooks/agent`. CAM ignores the status and needs a boolean `ok`, so every answer has both.

use std::{net::Ipv4Addr, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::{Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use sayso_model::{Error, ErrorCode, PROBE_PREFIX, Result, limits, text};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::AbortOnDropHandle,
};

use super::{connections::Connections, event::Posted, intake::Intake};
use crate::surrogates::mend;

const PATH: &str = "/hooks/agent";
const BODY_TIME: Duration = Duration::from_secs(10);
const PROBE_TIME: Duration = Duration::from_secs(10);

type Refusal = (StatusCode, String);

pub(super) struct TokenHash(pub [u8; 32]);

impl TokenHash {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }

    /// Takes the same time wherever the two differ.
    pub fn is(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |difference, (a, b)| std::hint::black_box(difference | (a ^ b))) == 0
    }
}

/// Stops listening when dropped.
pub(super) struct Server {
    accepting: AbortOnDropHandle<()>,
    _open: DropGuard,
}

struct Endpoint {
    token: TokenHash,
    intake: Arc<Intake>,
    /// A connection can outlast the listener.
    closed: CancellationToken,
}

impl Server {
    pub fn start(listener: TcpListener, token: TokenHash, intake: Arc<Intake>) -> Self {
        let closed = CancellationToken::new();
        let endpoint = Arc::new(Endpoint { token, intake, closed: closed.clone() });
        let accepting = tokio::spawn(async move {
            let _ = axum::serve(Connections::of(listener), Router::new().fallback(answer).with_state(endpoint)).await;
        });
        Self { accepting: AbortOnDropHandle::new(accepting), _open: closed.drop_guard() }
    }

    /// Returns once the port is free.
    pub async fn stop(self) {
        self.accepting.abort();
        let _ = self.accepting.await;
    }
}

async fn answer(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let (status, body) = match endpoint.take(request).await {
        Ok(()) => (StatusCode::OK, json!({ "ok": true })),
        Err((status, error)) => (status, json!({ "ok": false, "error": error })),
    };
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CONNECTION, "close")];
    let mut response = (status, headers, body.to_string()).into_response();
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, header::HeaderValue::from_static("Bearer"));
    }
    response
}

impl Endpoint {
    async fn take(&self, request: Request) -> Result<(), Refusal> {
        if !self.admits(&request) {
            return Err((StatusCode::UNAUTHORIZED, "The bearer token is missing or wrong".into()));
        }
        if request.uri().path() != PATH {
            return Err((StatusCode::NOT_FOUND, format!("Events go to {PATH}")));
        }
        if request.method() != Method::POST {
            return Err((StatusCode::METHOD_NOT_ALLOWED, format!("{PATH} takes only POST")));
        }
        let too_slow = |_| (StatusCode::REQUEST_TIMEOUT, format!("The body took over {BODY_TIME:?} to arrive"));
        let body = timeout(BODY_TIME, read(request.into_body())).await.map_err(too_slow)??;
        if body.starts_with(PROBE_PREFIX.as_bytes()) {
            return Ok(());
        }
        // In a task of its own, so that a sender who hangs up does not leave an event half stored.
        let intake = self.intake.clone();
        let stored = tokio::spawn(async move { intake.take(Posted::read(&parse(body)?)?).await }).await;
        stored.unwrap_or_else(|error| Err(Error::failed(error.to_string()))).map_err(|error| match error.code {
            ErrorCode::Invalid => (StatusCode::BAD_REQUEST, error.message),
            ErrorCode::Failed => (StatusCode::INTERNAL_SERVER_ERROR, error.message),
            _ => (StatusCode::TOO_MANY_REQUESTS, error.message),
        })
    }

    fn admits(&self, request: &Request) -> bool {
        let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let Some((scheme, token)) = authorization.and_then(|value| value.split_once(' ')) else { return false };
        scheme.eq_ignore_ascii_case("bearer")
            && self.token.is(&TokenHash::of(token.trim()))
            && !self.closed.is_cancelled()
    }
}

async fn read(body: Body) -> Result<Vec<u8>, Refusal> {
    let within_limit = |length: u64| match length > limits::MESSAGE_BYTES as u64 {
        true => Err((
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The body is over the limit of {} MiB", limits::MESSAGE_BYTES >> 20),
        )),
        false => Ok(()),
    };
    within_limit(axum::body::HttpBody::size_hint(&body).lower())?;
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk.map_err(|error| (StatusCode::BAD_REQUEST, format!("The body is incomplete: {error}")))?);
        within_limit(bytes.len() as u64)?;
    }
    Ok(bytes)
}

fn parse(body: Vec<u8>) -> Result<Value> {
    let json = text::decode_file(body).map_err(|_| Error::invalid("The body is not UTF-8"))?;
    if limits::nests_deeper_than(json.as_bytes(), limits::MESSAGE_DEPTH) {
        return Err(Error::invalid(format!("The body nests deeper than the limit of {}", limits::MESSAGE_DEPTH)));
    }
    serde_json::from_str(&mend(&json)).map_err(|error| Error::invalid(format!("The body is not JSON: {error}")))
}

pub(super) async fn probe(port: u16, token: &str) -> Result<()> {
    let body = format!("{PROBE_PREFIX}true}}");
    let length = body.len();
    let head = format!("Host: 127.0.0.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}");
    let exchange = async {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?;
        stream.write_all(format!("POST {PATH} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes()).await?;
        let mut response = String::new();
        stream.read_to_string(&mut response).await.map(|_| response)
    };
    match timeout(PROBE_TIME, exchange).await {
        Ok(Ok(response)) if response.ends_with(r#"{"ok":true}"#) => Ok(()),
        _ => Err(Error::unavailable(format!("A test event to port {port} was not accepted. Restart Sayso"))),
    }
}
