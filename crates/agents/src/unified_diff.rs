//! Reads the unified diff of one file, as an agent sends it with an edit.

use sayso_model::{FileChange, FileChangeKind};

#[derive(Default)]
struct Hunk {
    /// How many lines precede it in the old file and in the new one.
    skipped: (u32, u32),
    before: String,
    after: String,
}

/// Each hunk is compared again, which marks the words that changed.
pub(crate) fn read(path: &str, kind: FileChangeKind, diff: &str) -> FileChange {
    let mut change = FileChange { kind, ..FileChange::between(path, None, None) };
    for Hunk { skipped, before, after } in hunks(diff) {
        let mut part = FileChange::between(path, Some(&before), Some(&after));
        for line in part.hunks.iter_mut().flatten() {
            line.old = line.old.map(|number| number.saturating_add(skipped.0));
            line.new = line.new.map(|number| number.saturating_add(skipped.1));
        }
        change.added += part.added;
        change.removed += part.removed;
        change.hunks.append(&mut part.hunks);
    }
    change
}

/// Whatever precedes the first hunk is a header. After it, `--- a` is a removed line that reads `-- a`.
fn hunks(diff: &str) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    for line in diff.split_inclusive('\n') {
        if line.starts_with("@@") {
            hunks.push(Hunk { skipped: (skipped(line, '-'), skipped(line, '+')), ..Hunk::default() });
        } else if let (Some(hunk), Some((sign, text))) = (hunks.last_mut(), line.split_at_checked(1)) {
            if matches!(sign, " " | "-") {
                hunk.before += text;
            }
            if matches!(sign, " " | "+") {
                hunk.after += text;
            }
        }
    }
    hunks
}

/// From `@@ -12,3 +12,4 @@`.
fn skipped(header: &str, sign: char) -> u32 {
    let range = header.split_whitespace().find_map(|word| word.strip_prefix(sign));
    range.and_then(|range| range.split(',').next()?.parse::<u32>().ok()).unwrap_or(1).saturating_sub(1)
}
