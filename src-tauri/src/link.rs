//! `sayso://request/<id>` and `sayso://session/<key>`.
//!
//! Invariant: any web page can send a link, so a link only reads and opens. It never answers, jumps or resumes.

use percent_encoding::percent_decode_str;
use sayso_attention::banner::Destination;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Error, RequestDetail, Result, Session, text};
use serde_json::json;
use tauri::{AppHandle, Manager};

use crate::window;

const SCHEME: &str = "sayso:";
const LONGEST_NAME: usize = 200;

pub fn is_link(argument: &str) -> bool {
    argument.get(..SCHEME.len()).is_some_and(|start| start.eq_ignore_ascii_case(SCHEME))
}

/// Opens the window at what the link names, or with the reason why not.
pub async fn follow(app: AppHandle, link: String) -> Result<()> {
    let found = resolve(&app.state::<Inbox>(), &link).await;
    let with_problem = |error: &Error| Destination { problem: Some(error.message.clone()), ..Destination::default() };
    window::open_at(&app, found.as_ref().map_or_else(with_problem, Clone::clone));
    found.map(drop)
}

async fn resolve(inbox: &Inbox, link: &str) -> Result<Destination> {
    let (kind, name) = parts(link).ok_or_else(malformed)?;
    let leads_nowhere = |error: Error| {
        Error::new(error.code, format!("The link cannot be opened. {}", text::visible_line(&error.message)))
    };
    match kind.as_str() {
        "request" => {
            let found = inbox.call::<RequestDetail>(&Caller::app(), "request.get", json!({ "id": name })).await;
            let row = found.map_err(leads_nowhere)?.request.row;
            Ok(Destination::at(row.session_key, Some(row.id)))
        }
        "session" => {
            let found = inbox.call::<Session>(&Caller::app(), "session.get", json!({ "session_id": name })).await;
            Ok(Destination::at(Some(found.map_err(leads_nowhere)?.key), None))
        }
        _ => Err(malformed()),
    }
}

/// What a mail program or a browser adds, a query or a final slash, is left out.
fn parts(link: &str) -> Option<(String, String)> {
    let path =
        link.trim().get(SCHEME.len()..).filter(|_| is_link(link))?.strip_prefix("//")?.split(['?', '#']).next()?;
    let (kind, name) = path.trim_end_matches('/').split_once('/')?;
    let name = percent_decode_str(name).decode_utf8().ok()?;
    (!name.trim().is_empty() && name.len() <= LONGEST_NAME).then(|| (kind.to_ascii_lowercase(), name.into_owned()))
}

fn malformed() -> Error {
    Error::invalid("The link cannot be opened. A link is sayso://request/ID or sayso://session/KEY")
}
