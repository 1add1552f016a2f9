//! What a push says. Its words and buttons follow the rules of the desktop's notifications.
//!
//! Invariant: only a button that may answer from a summary gets a token. Every other link only opens the request.

use sayso_attention::{
    banner::Banner,
    button::{self, Button},
    language::say,
};
use sayso_inbox::fingerprint;
use sayso_model::{Request, RequestRow, Response, Result, Timestamp};
use serde::Serialize;
use ts_rs::TS;

use super::{Route, Target};
use crate::secret;

/// The columns of text that a phone is sure to show above a notification's buttons.
const ROOM: usize = 120;
/// The most that Web Push takes as a topic.
const TAG_LENGTH: usize = 32;
const SUMMARY: &str = "summary";

#[derive(Serialize, TS)]
#[ts(rename = "PushMessage")]
pub struct Message {
    /// A message takes the place of an earlier one with the same tag.
    pub tag: String,
    pub title: String,
    pub body: String,
    /// A fragment, to follow the app's address. No server or proxy sees one.
    pub link: String,
    pub buttons: Vec<PushButton>,
    pub request_id: Option<String>,
    /// What it was about no longer waits.
    pub is_settled: bool,
    #[serde(skip)]
    pub expires_at: Option<Timestamp>,
    /// Must be stored before the message is sent.
    #[serde(skip)]
    pub tokens: Vec<(Vec<u8>, Response)>,
}

#[derive(Serialize, TS)]
pub struct PushButton {
    pub id: &'static str,
    pub label: String,
    pub link: String,
}

impl Message {
    pub fn asking(target: &Target, request: Request) -> Result<Self> {
        let (row, choices) = (request.row, button::choices_of(request.body));
        let banner = match target.route {
            Route::Ntfy { details: false, .. } => Banner::discreet(&row, choices),
            _ => Banner::request(&[(&row, choices)], ROOM),
        };
        let mut message = Self { expires_at: row.expires_at, ..Self::about(target, &row, &banner) };
        for button in banner.buttons.iter().filter(|button| **button != Button::Terminal) {
            let mut link = message.link.clone();
            if let Some(response) = button.response() {
                let token = secret::token()?;
                link += &format!("&token={token}");
                message.tokens.push((secret::hash(&token), response));
            }
            message.buttons.push(PushButton { id: button.id(), label: button.label().to_owned(), link });
        }
        Ok(message)
    }

    pub fn settled(target: &Target, row: &RequestRow) -> Self {
        Self { is_settled: true, ..Self::about(target, row, &Banner::settled(row, ROOM)) }
    }

    pub fn summary(target: &Target, folded: &[&RequestRow]) -> Self {
        let folded: Vec<_> = folded.iter().map(|row| (row.project.as_deref(), true)).collect();
        Self::of(target, SUMMARY, &Banner::summary(&folded, ROOM))
    }

    pub fn end_of_summary(target: &Target) -> Self {
        let banner = Banner { title: say("No longer waiting").to_owned(), ..Banner::default() };
        Self { is_settled: true, ..Self::of(target, SUMMARY, &banner) }
    }

    pub fn test(target: &Target) -> Self {
        Self::of(target, "test", &Banner::test())
    }

    fn about(target: &Target, row: &RequestRow, banner: &Banner) -> Self {
        let message = Self::of(target, &row.id, banner);
        let id: String = url::form_urlencoded::byte_serialize(row.id.as_bytes()).collect();
        Self { link: format!("{}&request={id}", message.link), request_id: Some(row.id.clone()), ..message }
    }

    fn of(target: &Target, subject: &str, banner: &Banner) -> Self {
        Self {
            tag: fingerprint([&target.inbox_id, subject])[..TAG_LENGTH].to_owned(),
            title: banner.title.clone(),
            body: format!("{}\n{}", banner.text, banner.context).trim_end().to_owned(),
            link: format!("#inbox={}", target.inbox_id),
            buttons: Vec::new(),
            request_id: None,
            is_settled: false,
            expires_at: None,
            tokens: Vec::new(),
        }
    }
}
