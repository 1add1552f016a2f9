//! What may be sent to the other side: ClawRoom's checks with their codes, and Sayso's own. Nothing here does I/O.

mod privacy;
mod record;
mod schema;
#[cfg(test)]
mod tests;

pub use privacy::{figures_in, leaks};
use sayso_model::{Error, ErrorCode, Result, RoomRow};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::record::Room;

pub const LONGEST_TEXT: usize = 8_000;
const SHORTEST_GOOD_SUMMARY: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "RoomFinding")]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub path: Option<String>,
}

impl Finding {
    fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, severity: Severity::Error, message: message.into(), path: None }
    }

    fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    fn at(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}

fn items<'a>(draft: &'a Value, name: &str) -> &'a [Value] {
    draft[name].as_array().map_or(&[], Vec::as_slice)
}

pub fn check_text(room: &Room, rows: &[RoomRow], text: &str) -> Vec<Finding> {
    let mut findings = leaks(&room.mandates, &said_in(room, rows), text);
    if RoomRow::trimmed(text).is_empty() {
        findings.push(Finding::error("send_text_empty", "The text is empty"));
    }
    if room.pending.is_some() {
        findings.push(Finding::warning(
            "send_with_pending_ask",
            "The owner has not answered, so only a status can be sent",
        ));
    }
    findings
}

pub fn check_draft(room: &Room, rows: &[RoomRow], draft: &Value) -> Vec<Finding> {
    let mut findings = schema::check(draft);
    if findings.is_empty() {
        findings = record::check(room, rows, draft);
    }
    let said = said_in(room, rows);
    for (path, text) in privacy::strings_of(draft) {
        findings.extend(leaks(&room.mandates, &said, &text).into_iter().map(|finding| finding.at(&path)));
    }
    if draft["owner_summary"]
        .as_str()
        .is_some_and(|summary| (1..SHORTEST_GOOD_SUMMARY).contains(&RoomRow::length_of(summary)))
    {
        findings.push(
            Finding::warning("owner_summary_short", "It is too short to tell the owner what happened")
                .at("owner_summary"),
        );
    }
    for (index, _) in
        items(draft, "agreed_terms").iter().enumerate().filter(|(_, term)| term["provenance"] == "assumption")
    {
        let finding = Finding::warning("agreed_term_provenance_assumption", "An assumption is not an agreed term");
        findings.push(finding.at(format!("agreed_terms[{index}].provenance")));
    }
    findings
}

/// All that the other side has seen already.
fn said_in(room: &Room, rows: &[RoomRow]) -> String {
    rows.iter().map(|row| row.text.as_str()).chain([room.topic.as_str(), &room.goal]).collect::<Vec<_>>().join("\n")
}

/// A warning of a private figure stops the call too, until its caller says that it means to disclose it.
pub fn ensure_sendable(findings: &[Finding], may_disclose: bool) -> Result<()> {
    let stops = |finding: &&Finding| {
        finding.severity == Severity::Error || (finding.code == privacy::PRIVATE_FIGURE && !may_disclose)
    };
    let line = |Finding { code, message, path, .. }: &Finding| {
        format!("\n  {code}{}: {message}", path.as_ref().map(|path| format!(" @ {path}")).unwrap_or_default())
    };
    match findings.iter().filter(stops).map(line).collect::<String>() {
        none if none.is_empty() => Ok(()),
        lines => Err(Error::new(ErrorCode::DraftRejected, format!("Nothing was sent:{lines}"))),
    }
}

/// Compact, with the keys sorted at every depth.
pub fn canonical(draft: &Value) -> String {
    let mut sorted = draft.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}
