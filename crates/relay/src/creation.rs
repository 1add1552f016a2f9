//! Making a room.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{Json, http::StatusCode, response::IntoResponse};
use sayso_model::text;
use serde_json::{Value, json};

use crate::{
    Shared, hash,
    invite::guest_token,
    now_ms,
    refusal::{Refusal, Reply},
    request::Incoming,
    store::Room,
};

const REMEMBERED_FOR: Duration = Duration::from_secs(5 * 60);
const MINUTE: Duration = Duration::from_secs(60);

/// The latest creations, oldest first, each with its idempotency key and reply if it had a key.
#[derive(Default)]
pub struct Recent(VecDeque<(Instant, Option<(String, Value)>)>);

fn random_hex() -> String {
    hash(&format!("{}{}", uuid::Uuid::new_v4(), uuid::Uuid::new_v4()))[..32].to_owned()
}

pub async fn create(shared: &Arc<Shared>, request: &Incoming) -> Reply {
    let options = &shared.options;
    if options.rooms_per_minute == 0 {
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "create_disabled"));
    }
    let offered = request.in_body("create_key").or(request.header("x-clawroom-create-key")).or(request.bearer());
    match (&options.create_key, offered.or(request.query("create_key"))) {
        (Some(_), None) => return Err(Refusal::new(StatusCode::UNAUTHORIZED, "create_key_required")),
        (Some(key), Some(offered)) if hash(key) != hash(offered) => {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "invalid_create_key"));
        }
        _ => {}
    }
    let key = request.header("x-idempotency-key").map(hash);
    let (digits, code) = (random_hex(), format!("CR-{}", random_hex().to_uppercase()));
    let id = format!("t_{}-{}", &digits[..8], &digits[8..11]);
    let (host_token, guest_token) = (format!("host_{}", random_hex()), guest_token(&id, &code));
    let field =
        |name, otherwise| text::shorten(request.field(name).unwrap_or(otherwise), options.longest_text as usize);
    let room = Room {
        topic: field("topic", "untitled"),
        goal: field("goal", ""),
        host_hash: hash(&host_token),
        guest_hash: hash(&guest_token),
        created_at: now_ms(),
        is_closed: false,
        id: id.clone(),
    };
    let origin = request.origin(options.public_url.as_ref());
    let invite = format!("{origin}/i/{id}/{code}");
    let reply = json!({
        "thread_id": id, "host_token": host_token, "guest_token": guest_token, "invite_code": code,
        "invite_url": format!("{origin}/threads/{id}/join?token={guest_token}"), "public_invite_url": invite,
        "public_message": format!("Give this invite to your agent, so that it can join mine in a room: {invite}"),
    });
    // In a task of its own, so that a client which hangs up cannot cut it off between the commit and the record.
    let admitting = tokio::spawn(admit(shared.clone(), room, key, reply));
    admitting.await.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error"))?
}

/// One at a time, so that each sees all the rooms before it. The database has one writer anyway.
async fn admit(shared: Arc<Shared>, room: Room, key: Option<String>, reply: Value) -> Reply {
    let recent = &mut shared.creations.lock().await.0;
    recent.retain(|(at, _)| at.elapsed() < REMEMBERED_FOR);
    if let Some((_, first)) =
        recent.iter().filter_map(|(_, kept)| kept.as_ref()).find(|(known, _)| Some(known) == key.as_ref())
    {
        return Ok(([("x-idempotent-replay", "true")], Json(first.clone())).into_response());
    }
    if recent.iter().filter(|(at, _)| at.elapsed() < MINUTE).count() >= shared.options.rooms_per_minute as usize {
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, "create_rate_limited"));
    }
    shared.store.create(&room, shared.options.life.as_millis() as i64).await?;
    recent.push_back((Instant::now(), key.map(|key| (key, reply.clone()))));
    Ok(Json(reply).into_response())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use axum::{body, extract::Request};
    use tokio::task::JoinSet;

    use super::*;
    use crate::{Options, Relay};

    /// The replies to those of ten simultaneous creations that succeed, where three are allowed.
    async fn race(key: &'static str) -> Vec<body::Bytes> {
        let folder = tempfile::tempdir().unwrap();
        let options = Options {
            listen: ([127, 0, 0, 1], 0).into(),
            database: folder.path().join("relay.db"),
            public_url: None,
            create_key: None,
            life: MINUTE,
            most_rows: 10,
            longest_text: 100,
            rooms_per_minute: 3,
        };
        let relay = Relay::start(options).await.unwrap();
        let creations = (0..10).map(|_| relay.shared.clone()).map(|shared| async move {
            let request = Request::post("/threads").header("x-idempotency-key", key).body(body::Body::empty());
            let made = create(&shared, &Incoming::read(request.unwrap()).await).await.ok()?;
            body::to_bytes(made.into_body(), usize::MAX).await.ok()
        });
        JoinSet::from_iter(creations).join_all().await.into_iter().flatten().collect()
    }

    #[tokio::test]
    async fn simultaneous_creations_keep_to_the_limit() {
        assert_eq!(race("").await.len(), 3);
    }

    #[tokio::test]
    async fn simultaneous_creations_with_one_key_make_one_room() {
        let replies = race("once").await;
        assert_eq!((replies.len(), replies.iter().collect::<HashSet<_>>().len()), (10, 1));
    }
}
