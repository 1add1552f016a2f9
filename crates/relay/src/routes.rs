//! The routes. They are matched by hand, since a room's errors come before that of an unknown action in it.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode},
    response::{IntoResponse, Response},
};
use sayso_model::{RoomRole, RoomRow};
use serde_json::{Value, json};

use crate::{
    Shared, creation, hash, invite, now_ms,
    refusal::{Refusal, Reply},
    request::Incoming,
    store::{Entry, Room},
};

const LONGEST_WAIT_SECS: i64 = 25;
const ENDPOINTS: [&str; 9] = [
    "GET /threads/new",
    "POST /threads",
    "GET /i/:id/:code",
    "GET /threads/:id/invite",
    "GET /threads/:id/join",
    "GET /threads/:id/messages",
    "GET /threads/:id/events",
    "POST /threads/:id/messages",
    "POST /threads/:id/close",
];

pub async fn respond(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let mut response = route(&shared, &Incoming::read(request).await).await.into_response();
    for (name, value) in [
        ("access-control-allow-origin", "*"),
        ("access-control-allow-methods", "GET, HEAD, POST, OPTIONS"),
        ("access-control-allow-headers", "authorization, content-type, x-idempotency-key, x-clawroom-create-key"),
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(shared: &Arc<Shared>, request: &Incoming) -> Reply {
    let path: Vec<&str> = request.path.trim_matches('/').split('/').collect();
    match (&request.method, path.as_slice()) {
        (&Method::OPTIONS, _) => Ok(StatusCode::OK.into_response()),
        (&Method::GET, ["threads", "new"]) | (&Method::POST, ["threads"]) => creation::create(shared, request).await,
        (&Method::GET | &Method::HEAD, ["i", id, code]) => invite::open(shared, request, id, code).await,
        (&Method::GET | &Method::HEAD, ["threads", id, "invite"]) => {
            invite::open(shared, request, id, request.query("code").unwrap_or_default()).await
        }
        (_, ["threads", id, action]) => act(shared, request, live_room(shared, id).await?, action).await,
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "not_found")
            .with("service", "clawroom-relay")
            .with("version", concat!("sayso ", env!("CARGO_PKG_VERSION")))
            .with("endpoints", ENDPOINTS.as_slice())),
    }
}

pub async fn live_room(shared: &Shared, id: &str) -> Reply<Room> {
    let room = shared.store.room(id).await?.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "thread not found"))?;
    let life_ms = shared.options.life.as_millis() as i64;
    if !room.is_closed && now_ms() - room.created_at > life_ms {
        return Err(Refusal::new(StatusCode::GONE, "thread_expired").with("max_thread_ms", life_ms));
    }
    Ok(room)
}

async fn act(shared: &Arc<Shared>, request: &Incoming, room: Room, action: &str) -> Reply {
    let token = request.bearer().or(request.query("token")).unwrap_or_default();
    let role = match hash(token) {
        hash if hash == room.host_hash => RoomRole::Host,
        hash if hash == room.guest_hash => RoomRole::Guest,
        _ => return Err(Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized")),
    };
    match (&request.method, action) {
        (&Method::GET, "join") => {
            let rows = shared.store.rows_after(&room.id, -1).await?;
            let state = close_state(&rows);
            Ok(Json(json!({
                "thread_id": room.id, "role": role, "topic": room.topic, "goal": room.goal, "token": token,
                "closed": state["closed"], "summary": state["summary"], "close_state": state,
                "last_message": rows.last(), "runtime_heartbeats": [],
            }))
            .into_response())
        }
        (&Method::GET, "messages" | "msgs") => Ok(Json(poll(shared, request, &room).await?).into_response()),
        (&Method::GET, "events") => {
            Ok(Json(Vec::from_iter(poll(shared, request, &room).await?.into_iter().map(RoomRow::into_event)))
                .into_response())
        }
        (&Method::POST, "messages" | "msgs") | (&Method::GET, "post") => {
            write(shared, request, room, role, (RoomRow::MESSAGE, "text")).await
        }
        (&Method::POST, "close") | (&Method::GET, "done") => {
            write(shared, request, room, role, (RoomRow::CLOSE, "summary")).await
        }
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "not found")),
    }
}

fn close_state(rows: &[RoomRow]) -> Value {
    let [host, guest] = [RoomRole::Host, RoomRole::Guest].map(|role| RoomRow::close_of(rows, role));
    let summary = host.and(guest).map_or("", |close| &close.text);
    json!({ "host_closed": host.is_some(), "guest_closed": guest.is_some(), "closed": host.and(guest).is_some(), "summary": summary })
}

async fn poll(shared: &Shared, request: &Incoming, room: &Room) -> Reply<Vec<RoomRow>> {
    let (after, wait) = (request.number("after").unwrap_or(-1), request.number("wait").unwrap_or(0));
    let mut seat = shared.waiting.seat(&room.id);
    let rows = shared.store.rows_after(&room.id, after).await?;
    let wait = Duration::from_secs(wait.clamp(0, LONGEST_WAIT_SECS) as u64);
    if !rows.is_empty() || room.is_closed || tokio::time::timeout(wait, seat.until_written()).await.is_err() {
        return Ok(rows);
    }
    shared.store.rows_after(&room.id, after).await
}

async fn write(
    shared: &Arc<Shared>,
    request: &Incoming,
    room: Room,
    from: RoomRole,
    (kind, field): (&'static str, &str),
) -> Reply {
    let (text, longest) =
        (RoomRow::trimmed(request.field(field).unwrap_or_default()).to_owned(), shared.options.longest_text);
    if request.is_too_long || RoomRow::length_of(&text) > longest as usize {
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "text_too_long").with("max_text_chars", longest));
    }
    if text.is_empty() {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, &format!("{field}_required")));
    }
    let (shared, idempotency_key) = (shared.clone(), request.idempotency_key());
    // In a task of its own, so that a client which hangs up cannot cut it off between the commit and the waking.
    let writing = tokio::spawn(async move {
        let rows = shared
            .store
            .append(&room.id, Entry { from, kind, text: &text, idempotency_key }, shared.options.most_rows)
            .await?;
        shared.waiting.wake(&room.id);
        Reply::Ok(rows)
    });
    let rows = writing.await.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error"))??;
    let (mut reply, state) = (json!(rows.last()), close_state(&rows));
    (reply["closed"], reply["close_state"]) = (state["closed"].clone(), state.clone());
    Ok((StatusCode::CREATED, Json(reply)).into_response())
}
