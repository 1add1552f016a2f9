use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use sayso_model::{DayStats, Error, Event, ExportFormat, HistoryItem, Result};
use sayso_store::history;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, ActionSpec, Call};

const PAGE: u32 = 100;
const EXPORT_PAGE: u32 = 1_000;

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("history.export", "Export the history")
            .about("Requests", "Saves the history as a new CSV or JSON Lines file in your Downloads folder.")
            .only_at_the_desk()
            .run(export),
        ActionSpec::reads("history.list", "Search the history")
            .about("Requests", "Decisions and changes, newest first, with who made them, where and when.")
            .run(list),
        ActionSpec::reads("history.stats", "Sum up the history")
            .about("Requests", "For each day with requests: how long agents waited, and how many were settled for you.")
            .run(stats),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    /// Words that must all occur in the request, its project, branch or session title, or the note.
    query: Option<String>,
    event: Option<Event>,
    /// True keeps what a rule, a grant or the judge settled. False keeps the rest.
    automatic: Option<bool>,
    /// The `seq` of the last item of the page read before.
    #[ts(as = "Option<u32>")]
    before: Option<i64>,
    limit: Option<u32>,
    /// Gives each summary in full, however long.
    whole: Option<bool>,
}

async fn list(call: Call, input: List) -> Result<Vec<HistoryItem>> {
    let words = input.query.unwrap_or_default().replace('\0', " ");
    let search =
        history::Search { words: &words, event: input.event, before: input.before, limit: input.limit.unwrap_or(PAGE) };
    let mut items = history::search_among(call.store().reader(), &search, input.automatic).await?;
    for item in items.iter_mut().filter(|_| input.whole == Some(true)) {
        if let Some(row) = item.request.as_ref().filter(|row| row.summary_is_cut && row.summary == item.summary) {
            item.summary = call.inbox.request(&row.id).await?.body.subject.describe(row.cwd.as_deref());
        }
    }
    Ok(items)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Stats {
    /// How many days, today included.
    days: u16,
}

async fn stats(call: Call, input: Stats) -> Result<Vec<DayStats>> {
    let now = chrono::Local::now();
    let since = now - (now.time() - chrono::NaiveTime::MIN) - chrono::Duration::days(i64::from(input.days) - 1);
    Ok(history::by_day(call.store().reader(), since.to_utc()).await?)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Export {
    format: ExportFormat,
    /// As in `history.list`.
    query: Option<String>,
    event: Option<Event>,
    automatic: Option<bool>,
}

#[derive(Serialize, TS)]
struct HistoryFile {
    path: PathBuf,
    entries: u32,
}

async fn export(call: Call, Export { format, query, event, automatic }: Export) -> Result<HistoryFile> {
    let home = &call.inbox.0.user_home;
    let folder = Some(home.join("Downloads")).filter(|folder| folder.is_dir()).unwrap_or_else(|| home.clone());
    let unwritable = |error| Error::failed(format!("Cannot write to {}: {error}", folder.display()));
    let (path, file) = create_new(&folder, format).map_err(unwritable)?;
    let mut file = BufWriter::new(file);
    if let Some(header) = format.header() {
        // Excel reads UTF-8 only behind a byte order mark.
        writeln!(file, "\u{FEFF}{header}").map_err(unwritable)?;
    }
    let (mut before, mut entries) = (None, 0);
    loop {
        let page = list(
            call.clone(),
            List { query: query.clone(), event, automatic, before, limit: Some(EXPORT_PAGE), whole: Some(true) },
        )
        .await?;
        let Some(last) = page.last() else { break };
        before = Some(last.entry.seq);
        for item in &page {
            writeln!(file, "{}", format.line(item)?).map_err(unwritable)?;
            entries += 1;
        }
    }
    file.flush().map_err(unwritable)?;
    Ok(HistoryFile { path, entries })
}

fn create_new(folder: &Path, format: ExportFormat) -> io::Result<(PathBuf, File)> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut name = format!("sayso-history-{}", chrono::Local::now().format("%Y-%m-%d-%H%M%S"));
    loop {
        let path = folder.join(format!("{name}.{format}"));
        match options.write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => name += "-again",
            opened => return Ok((path, opened?)),
        }
    }
}
