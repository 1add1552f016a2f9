//! Reads a conversation from the end of its JSON Lines file. The cost follows the page, not the file.

use std::{
    io::{self, ErrorKind},
    path::Path,
};

use sayso_model::{Error, Result, TranscriptEntry, TranscriptPage};

use crate::{regular_file, reverse_lines::ReverseLines, surrogates};

pub const LINE_BYTES: u64 = 8 << 20;
/// A page ends after this much of the file, however few entries it has found.
const PAGE_BYTES: u64 = 16 << 20;
pub const PAGE_ENTRIES: usize = 500;
pub const MESSAGE_CHARACTERS: usize = 20_000;
pub const TOOL_CHARACTERS: usize = 2_000;

/// Given each line and its offset, last line first.
pub trait EntriesOf: FnMut(&str, u64) -> Vec<TranscriptEntry> {}
impl<F: FnMut(&str, u64) -> Vec<TranscriptEntry>> EntriesOf for F {}

/// The last `limit` entries before the position `before`. One line is never split, so a page may hold a few more.
pub fn read(path: &Path, before: Option<u64>, limit: usize, entries_of: impl EntriesOf) -> Result<TranscriptPage> {
    match read_page(path, before, limit.clamp(1, PAGE_ENTRIES), entries_of) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(TranscriptPage::default()),
        page => {
            page.map_err(|error| Error::failed(format!("Could not read the transcript {}: {error}.", path.display())))
        }
    }
}

fn read_page(
    path: &Path,
    before: Option<u64>,
    limit: usize,
    mut entries_of: impl EntriesOf,
) -> io::Result<TranscriptPage> {
    let file = regular_file::open(path)?;
    let end = file.metadata()?.len().min(before.unwrap_or(u64::MAX));
    let mut lines = ReverseLines::new(file, end, LINE_BYTES);
    let mut entries = Vec::new();
    let mut earlier = None;
    while let Some(line) = lines.next().transpose()? {
        let found = line.bytes.map(|bytes| entries_of(&as_json(&bytes), line.offset)).unwrap_or_default();
        // A full page reads on to the next entry, so as not to promise an earlier page that is empty.
        if entries.len() >= limit && !found.is_empty() {
            break;
        }
        entries.extend(found.into_iter().rev());
        earlier = Some(line.offset).filter(|offset| *offset > 0);
        if end - line.offset >= PAGE_BYTES {
            break;
        }
    }
    entries.reverse();
    Ok(TranscriptPage { entries, earlier })
}

/// A line without what JavaScript writes and a JSON parser refuses.
pub fn as_json(line: &[u8]) -> String {
    surrogates::mend(String::from_utf8_lossy(line).trim_start_matches('\u{FEFF}')).into_owned()
}
