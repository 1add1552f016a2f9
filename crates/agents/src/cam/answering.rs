//! Takes an answer to an agent.
//!
//! Invariant: keys go to a pane only right after it was read, and only if it showed what they are meant for.

use std::time::Duration;

use sayso_model::{ActorKind, Error, ErrorCode, Kind, Request, Result, Subject, redaction::redact};
use tokio::time::{Instant, sleep};

use super::{
    cam_serve::CamServe,
    dialog::Call,
    files::Record,
    keys::{Keys, Reply},
    line::{check_is_taken_as_text, type_line},
    route::{Route, read},
    screen::Screen,
    sought::Sought,
};
use crate::tmux::Pane;

/// A hook's event comes before its prompt, and a rule answers at once.
const TIME_TO_APPEAR: chrono::Duration = chrono::Duration::seconds(10);
/// A dialog ignores keys in its first moments.
const TIME_TO_ARM: Duration = Duration::from_millis(700);
const TIME_TO_REACT: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(200);

pub(super) async fn deliver(agent_id: &str, request: &Request, reply: &Reply<'_>) -> Result<()> {
    let (sought, record) = (Sought::of(request)?, Record::of(agent_id));
    let call = (request.row.kind == Kind::Permission).then(|| Call::of(request));
    let is_a_persons = request.row.decided_by.as_ref().is_some_and(|actor| actor.kind == ActorKind::Person);
    // What nobody has looked at must be on screen to the letter.
    let is_on = |screen: &Screen| match &call {
        Some(call) if !is_a_persons => call.is_asked_on(screen),
        call => sought.is_on(screen, call.as_ref()),
    };
    loop {
        match Route::to(agent_id, &record).await? {
            Route::Team(member) => return member.tell(reply.text()),
            Route::Pane(pane) => {
                if sought.pane.is_some_and(|first| sayso_ipc::process::identify(pane.pid()) != Some(first)) {
                    return Err(Error::unavailable("Its tmux session now holds another program, so nothing was typed"));
                }
                let mut screen = read(&pane).await?;
                if screen.menu().is_some() && is_young(request) {
                    sleep(TIME_TO_ARM).await;
                    screen = read(&pane).await?;
                }
                if is_on(&screen) {
                    return answer(&pane, &screen, reply).await;
                }
                // The agent's own hook may have allowed it too, and then no prompt ever comes.
                if !is_a_persons && !is_young(request) && screen.has_input_box {
                    return Err(Error::new(ErrorCode::AlreadyDecided, "Its terminal shows no prompt"));
                }
            }
            Route::ThroughCam(no_tmux) => {
                let through_cam = answer_through_cam(agent_id, request, reply, &is_on).await;
                if through_cam.map_err(|error| Error::unavailable(format!("{no_tmux}, and {error}")))? {
                    return Ok(());
                }
            }
        }
        if sought.was_seen && is_a_persons {
            let moved_on = "Its terminal no longer shows this request, so nothing was typed";
            return Err(Error::new(ErrorCode::AlreadyDecided, moved_on));
        }
        if !is_young(request) {
            return Err(Error::unavailable("Its terminal does not show this request, so nothing was typed"));
        }
        sleep(LOOK_EVERY).await;
    }
}

fn is_young(request: &Request) -> bool {
    sayso_model::now() - request.row.created_at < TIME_TO_APPEAR
}

async fn answer(pane: &Pane, screen: &Screen, reply: &Reply<'_>) -> Result<()> {
    let key = match reply.keys_for(screen)? {
        Keys::Line(text) => return type_line(pane, screen, &text).await,
        Keys::MenuKey(key) => key,
    };
    pane.type_keys(&key).await?;
    // An Enter too many would answer the next prompt, so only a menu that has plainly waited for one gets it.
    let prompt = |screen: &Screen| screen.content_from(screen.prompt_start());
    let (before, deadline) = (prompt(screen), Instant::now() + TIME_TO_REACT);
    loop {
        sleep(LOOK_EVERY).await;
        let Ok(now) = read(pane).await else { return Ok(()) };
        let has_echoed = prompt(&now) == format!("{before}{key}");
        if !has_echoed && prompt(&now) != before {
            return Ok(());
        }
        let is_under_cursor = now.menu().into_iter().flatten().any(|option| option.has_cursor && option.key == key);
        match (has_echoed, Instant::now() >= deadline) {
            (true, _) => return pane.press("Enter").await,
            (false, true) if is_under_cursor => return pane.press("Enter").await,
            (false, true) => return Err(Error::unavailable(format!("Its menu did not take the key {key}"))),
            (false, false) => {}
        }
    }
}

/// False if the terminal does not show the request.
async fn answer_through_cam(
    agent_id: &str,
    request: &Request,
    reply: &Reply<'_>,
    is_on: &(impl Fn(&Screen) -> bool + Sync),
) -> Result<bool> {
    if is_secret(request, reply) {
        return Err(Error::unavailable("`cam serve` would show a secret in the list of processes"));
    }
    let mut cam = CamServe::start(agent_id).await?;
    let screen = Screen::of(&cam.screen().await?);
    if !is_on(&screen) {
        return Ok(false);
    }
    match reply.keys_for(&screen)? {
        Keys::Line(text) if screen.has_draft || check_is_taken_as_text(&screen, &text).is_err() => {
            Err(Error::unavailable("its terminal would not take the text as it is"))
        }
        Keys::Line(text) => cam.submit(&text).await.map(|()| true),
        Keys::MenuKey(_) => Err(Error::unavailable("`cam serve` adds an Enter, which could answer the next menu")),
    }
}

pub(super) fn is_secret(request: &Request, reply: &Reply) -> bool {
    let (Subject::Questions { questions }, Reply::Text(text)) = (&request.body.subject, reply) else { return false };
    questions.iter().any(|question| question.secret) || redact(text).value != *text
}
