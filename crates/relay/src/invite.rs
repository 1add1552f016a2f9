//! What an invite gives: the guest's token to a program, and a page to a person.

use axum::{
    Json,
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};
use sayso_model::text::{escape_markup, visible};
use serde_json::json;

use crate::{
    Shared, hash,
    refusal::{Refusal, Reply},
    request::Incoming,
    routes::live_room,
};

const PAGE: &str = include_str!("invite.html");

pub fn guest_token(room_id: &str, code: &str) -> String {
    format!("guest_{}", &hash(&format!("{room_id}|{code}"))[..32])
}

pub async fn open(shared: &Shared, request: &Incoming, room_id: &str, code: &str) -> Reply {
    let token = guest_token(room_id, code);
    let room = live_room(shared, room_id).await.and_then(|room| match room.guest_hash == hash(&token) {
        true => Ok(room),
        false => Err(Refusal::new(StatusCode::UNAUTHORIZED, "invalid_invite_code")),
    });
    let origin = request.origin(shared.options.public_url.as_ref());
    Ok(match (room, request.wants_json()) {
        (room, true) => {
            let (room, join_url) = (room?, format!("{origin}/threads/{room_id}/join?token={token}"));
            let (topic, goal) = (room.topic, room.goal);
            Json(json!({ "thread_id": room_id, "role": "guest", "token": token, "topic": topic, "goal": goal, "join_url": join_url })).into_response()
        }
        (Ok(room), false) => {
            let invite = format!("{origin}/i/{room_id}/{code}");
            let advice = "Give this invite to your agent, with your own limits, and ask it to join with Sayso or ClawRoom. \
                          Whoever runs this relay can read the room.";
            page(StatusCode::OK, &room.topic, &[&room.goal, advice, &invite])
        }
        (Err(refusal), false) => page(
            refusal.0,
            "This invite does not work",
            &["It is mistyped, or its room has expired. Ask for a new one."],
        ),
    })
}

fn page(status: StatusCode, title: &str, paragraphs: &[&str]) -> Response {
    let as_text = |words: &str| escape_markup(&visible(words));
    let content: String = paragraphs.iter().map(|words| format!("<p>{}</p>", as_text(words))).collect();
    let html = PAGE.replace("<main></main>", &format!("<main><h1>{}</h1>{content}</main>", as_text(title)));
    let headers = [
        ("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"),
        ("referrer-policy", "no-referrer"),
    ];
    (status, headers, Html(html)).into_response()
}
