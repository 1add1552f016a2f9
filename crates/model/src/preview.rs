//! What a request would change, computed by Sayso from the arguments.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};
use ts_rs::TS;

use crate::keyword::keywords;

const CONTEXT_LINES: usize = 3;
/// Past this a diff is still right, only coarser. The hook gives up after two seconds.
const DIFF_TIME: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Preview {
    /// The paths or things that would change.
    pub targets: Vec<String>,
    /// What would happen, a sentence each.
    pub steps: Vec<String>,
    pub files: Vec<FileChange>,
    /// Changes whenever the target or the outcome would. Execution compares it.
    pub fingerprint: Option<String>,
}

keywords!(FileChangeKind { Create = "create", Modify = "modify", Delete = "delete" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FileChange {
    pub path: String,
    pub kind: FileChangeKind,
    pub executable: bool,
    /// Something to know about this file, such as that it is binary and has no diff.
    pub note: Option<String>,
    pub added: u32,
    pub removed: u32,
    pub hunks: Vec<Vec<DiffLine>>,
}

/// A line with only `new` is added, and one with only `old` is removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    pub old: Option<u32>,
    pub new: Option<u32>,
    /// The line without its newline. Every second part, from the second on, is a changed word.
    pub parts: Vec<String>,
}

impl FileChange {
    /// The change from `before` to `after`, where `None` means that the file does not exist.
    pub fn between(path: impl Into<String>, before: Option<&str>, after: Option<&str>) -> Self {
        let deadline = Instant::now() + DIFF_TIME;
        let diff =
            TextDiff::configure().deadline(deadline).diff_lines(before.unwrap_or_default(), after.unwrap_or_default());
        let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
        let (mut added, mut removed, mut hunks) = (0, 0, Vec::new());
        for group in diff.grouped_ops(CONTEXT_LINES) {
            let changes = group.iter().flat_map(|op| diff.iter_inline_changes_deadline(op, Some(deadline)));
            let lines = changes.map(|change| {
                added += u32::from(change.tag() == ChangeTag::Insert);
                removed += u32::from(change.tag() == ChangeTag::Delete);
                let parts = alternate(change.values().iter().copied());
                DiffLine { old: number(change.old_index()), new: number(change.new_index()), parts }
            });
            hunks.push(lines.collect());
        }
        let kind = match (before, after) {
            (None, _) => FileChangeKind::Create,
            (_, None) => FileChangeKind::Delete,
            _ => FileChangeKind::Modify,
        };
        Self { path: path.into(), kind, executable: false, note: None, added, removed, hunks }
    }
}

impl DiffLine {
    pub fn sign(&self) -> char {
        match (self.old, self.new) {
            (None, _) => '+',
            (_, None) => '-',
            _ => ' ',
        }
    }
}

fn alternate<'a>(pieces: impl Iterator<Item = (bool, &'a str)>) -> Vec<String> {
    let mut parts = vec![String::new()];
    for (changed, piece) in pieces {
        let piece = piece.strip_suffix("\r\n").or(piece.strip_suffix('\n')).unwrap_or(piece);
        let last_is_changed = parts.len() % 2 == 0;
        match parts.last_mut() {
            Some(last) if changed == last_is_changed || piece.is_empty() => last.push_str(piece),
            _ => parts.push(piece.to_owned()),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_word_is_marked_on_its_numbered_line() {
        let change =
            FileChange::between("a", Some("one\nKeep it under 500 words\n"), Some("one\nKeep it under 300 words\n"));
        assert_eq!((change.kind, change.added, change.removed), (FileChangeKind::Modify, 1, 1));
        let added = &change.hunks[0][2];
        assert_eq!((added.old, added.new), (None, Some(2)));
        assert_eq!(added.parts, ["Keep it under ", "300", " words"]);
    }
}
