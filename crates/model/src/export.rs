//! History as CSV or JSON Lines.

use crate::{HistoryItem, Result, keyword::keywords, redaction::redact, text};

keywords!(ExportFormat { Csv = "csv", Jsonl = "jsonl" });

const COLUMNS: &str =
    "time,event,state,decided_by,surface,rule,risk,from,project,branch,session,request,action,summary,note";

impl ExportFormat {
    pub fn header(self) -> Option<&'static str> {
        (self == Self::Csv).then_some(COLUMNS)
    }

    pub fn line(self, item: &HistoryItem) -> Result<String> {
        let item = &masked(item.clone());
        if self == Self::Jsonl {
            return Ok(text::escape_hidden_in_json(&serde_json::to_string(item)?));
        }
        let (entry, request) = (&item.entry, item.request.as_ref());
        let cells = [
            Some(entry.at.to_rfc3339_opts(chrono::SecondsFormat::Millis, true)),
            Some(entry.event.to_string()),
            request.map(|request| request.state.to_string()),
            Some(entry.actor.kind.to_string()),
            entry.actor.surface.map(|surface| surface.to_string()),
            entry.actor.detail.clone().filter(|_| entry.actor.surface.is_none()),
            request.and_then(|request| request.risk).map(|risk| risk.to_string()),
            request.map(|request| request.asker.clone()),
            request.and_then(|request| request.project.clone()),
            request.and_then(|request| request.branch.clone()),
            request.and_then(|request| request.session_id.clone()),
            entry.request_id.clone(),
            entry.action.clone(),
            Some(item.summary.clone()),
            entry.note.clone(),
        ];
        Ok(cells.map(|cell| csv_cell(&cell.unwrap_or_default())).join(","))
    }
}

/// An export is made to be passed on.
fn masked(mut item: HistoryItem) -> HistoryItem {
    let of_request =
        item.request.iter_mut().flat_map(|row| std::iter::once(&mut row.summary).chain(&mut row.session_title));
    for text in of_request.chain([&mut item.summary]).chain(&mut item.entry.note) {
        *text = redact(text).value;
    }
    item
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some split on semicolons.
fn csv_cell(cell: &str) -> String {
    let cell = text::visible_line(cell);
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if cell.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", cell.replace('"', "\"\""))
    } else {
        format!("{guard}{cell}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_never_a_formula_or_two_cells() {
        assert_eq!(csv_cell("=HYPERLINK(\"x\",1)"), "\"'=HYPERLINK(\"\"x\"\",1)\"");
        assert_eq!(csv_cell("\t@a\nb\u{202E}"), "' @a ⏎ b⟨U+202E⟩");
    }
}
