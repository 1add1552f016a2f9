use sayso_model::{Event, HistoryItem, Result};
use sayso_store::history;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call};

const PAGE: u32 = 100;

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::reads("history.list", "Search the history")
            .about("Requests", "Decisions and changes, newest first, with who made them, where and when.")
            .run(list),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    /// Words that must all occur in the request, its project, branch or session title, or the note.
    query: Option<String>,
    event: Option<Event>,
    /// The `seq` of the last item of the page read before.
    #[ts(as = "Option<u32>")]
    before: Option<i64>,
    limit: Option<u32>,
}

async fn list(call: Call, input: List) -> Result<Vec<HistoryItem>> {
    let words = input.query.unwrap_or_default().replace('\0', " ");
    let search =
        history::Search { words: &words, event: input.event, before: input.before, limit: input.limit.unwrap_or(PAGE) };
    Ok(history::search(call.store().reader(), &search).await?)
}
