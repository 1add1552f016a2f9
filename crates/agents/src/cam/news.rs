//! The events that ask nothing: what each means for its session, and whether the person is told.

use sayso_inbox::agent::{Happening, News};
use sayso_model::{DEATH_TITLE, NoticeKind, Risk, text};

use super::event::{Event, Kind, field};

const LONGEST_TITLE: usize = 120;
const LONGEST_BODY: usize = 4_000;
/// What `timeout` exits with.
const TIMED_OUT: i64 = 124;

/// `has_cards`: the session has open requests, which say more than a notice could and which an idle agent still awaits.
pub(super) fn of(event: &Event, output: Option<String>, has_cards: bool) -> Vec<Happening> {
    let message = event.detail("message").or_else(|| event.message.clone());
    let news = |kind, title: &str, body: Option<String>, risk| News {
        kind,
        title: title.to_owned(),
        body: body.map(|body| text::shorten(&body, LONGEST_BODY)),
        output: output.clone(),
        risk,
    };
    let is_low = event.urgency == Some(Risk::Low);
    let happening = match (event.kind, event.detail("notification_type").as_deref()) {
        (Kind::Error, _) => Happening::Tells(news(NoticeKind::Crashed, "Reported an error", message, Some(Risk::High))),
        (Kind::AgentExited, _) => match exit(event) {
            Some((kind, title, reason, risk)) => Happening::Failed(news(kind, &title, reason, Some(risk))),
            None => Happening::Ended,
        },
        (Kind::SessionStart, _) => Happening::Started,
        (Kind::SessionEnd, _) => Happening::Ended,
        (Kind::Stop, _) if !has_cards => Happening::Interrupted,
        (Kind::Notification, _) if is_low => Happening::Other,
        (Kind::Notification, Some("idle_prompt" | "permission_prompt")) if has_cards => Happening::Other,
        (Kind::Notification, Some("idle_prompt")) => Happening::TurnEnded { message, work_continues: false },
        (Kind::Notification, Some("permission_prompt")) => {
            let waits = news(NoticeKind::Message, "Waits for permission in its terminal", message, event.urgency);
            return vec![Happening::WaitsInTerminal, Happening::Tells(waits)];
        }
        (Kind::Notification, _) => {
            let plain = plain(message.as_deref().unwrap_or("Sent a notification"));
            Happening::Tells(News { risk: event.urgency, ..plain })
        }
        _ => Happening::Other,
    };
    vec![happening]
}

pub(super) fn plain(message: &str) -> News {
    let title = text::shorten(text::first_line(message).unwrap_or_default(), LONGEST_TITLE);
    let body = Some(text::shorten(message.trim(), LONGEST_BODY)).filter(|body| *body != title);
    News { kind: NoticeKind::Message, title, body, output: None, risk: None }
}

/// `None` for an exit that is not worth a notice.
fn exit(event: &Event) -> Option<(NoticeKind, String, Option<String>, Risk)> {
    let code = field(&event.data, "exit_code");
    let code = code.as_i64().or_else(|| code.as_str()?.trim().parse().ok());
    let reason = event.detail("reason");
    let said = reason.as_deref().unwrap_or_default().to_lowercase();
    let timed_out = code == Some(TIMED_OUT) || ["timeout", "timed out", "超时"].iter().any(|word| said.contains(word));
    Some(match (code, event.urgency) {
        (Some(0), _) | (None, Some(Risk::Low)) => return None,
        _ if timed_out => (NoticeKind::Warning, "Timed out".into(), reason, Risk::Medium),
        (Some(code), _) => (NoticeKind::Crashed, format!("Exited with code {code}"), reason, Risk::High),
        (None, Some(Risk::High)) => (NoticeKind::Crashed, DEATH_TITLE.into(), reason, Risk::High),
        (None, _) => {
            let reason = reason.or(Some("CAM does not say whether it finished or crashed.".to_owned()));
            (NoticeKind::Crashed, "Exited".into(), reason, Risk::Medium)
        }
    })
}
