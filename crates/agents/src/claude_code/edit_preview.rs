//! The diff that one of Claude Code's editing tools would make.

use std::path::Path;

use sayso_model::{FileChange, FileChangeKind, Preview};
use serde_json::Value;

use crate::file_preview;

/// Why the file on disk cannot be compared with.
type Cause = String;

struct Replacement<'a> {
    old: &'a str,
    new: &'a str,
    everywhere: bool,
}

/// `None` for a tool that edits nothing, and for input that is not as expected.
pub fn preview(tool_name: &str, input: &Value, cwd: &Path) -> Option<Preview> {
    let path_key = if tool_name == "NotebookEdit" { "notebook_path" } else { "file_path" };
    let path = cwd.join(input[path_key].as_str().filter(|path| !path.is_empty())?);
    let files = match tool_name {
        "Write" => vec![write(&path, input["content"].as_str()?)],
        "Edit" => edit(&path, &[Replacement::of(input)?]),
        "MultiEdit" => {
            edit(&path, &input["edits"].as_array()?.iter().map(Replacement::of).collect::<Option<Vec<_>>>()?)
        }
        "NotebookEdit" => vec![edit_notebook(&path, input)?],
        _ => return None,
    };
    Some(file_preview::of(&path, files))
}

impl<'a> Replacement<'a> {
    fn of(input: &'a Value) -> Option<Self> {
        let (old, new) = (input["old_string"].as_str()?, input["new_string"].as_str()?);
        Some(Self { old, new, everywhere: input["replace_all"] == true })
    }

    fn apply(&self, text: &str) -> Result<String, Cause> {
        let (old, new) = (unix_lines(self.old), unix_lines(self.new));
        if old.is_empty() {
            return if text.is_empty() { Ok(new) } else { Err("the file already has content".into()) };
        }
        match text.matches(&old).count() {
            0 => Err("the text to replace is not in it".into()),
            count @ 2.. if !self.everywhere => Err(format!("the text to replace is in it {count} times")),
            count
                if text.len().saturating_add(count.saturating_mul(new.len())) as u64 > 4 * file_preview::FILE_LIMIT =>
            {
                Err("the result would be too large".into())
            }
            _ => Ok(text.replace(&old, &new)),
        }
    }
}

fn write(path: &Path, content: &str) -> FileChange {
    match read_text(path) {
        Ok(before) => change(path, before.as_deref(), content),
        Err(cause) => noted(
            change(path, Some(""), content),
            format!("This replaces the whole file, which is not shown: {cause}."),
        ),
    }
}

fn edit(path: &Path, replacements: &[Replacement]) -> Vec<FileChange> {
    against_disk(path, replacements).map(|change| vec![change]).unwrap_or_else(|cause| {
        let alone = |replacement: &Replacement| {
            let scope = if replacement.everywhere { " Every occurrence is replaced." } else { "" };
            let note = format!("Not compared with the file: {cause}. Lines count from the start of the edit.{scope}");
            noted(change(path, Some(replacement.old), replacement.new), note)
        };
        replacements.iter().map(alone).collect()
    })
}

fn against_disk(path: &Path, replacements: &[Replacement]) -> Result<FileChange, Cause> {
    // Claude Code matches text whatever the file's line endings are, and keeps them.
    let before = read_text(path)?.as_deref().map(unix_lines);
    if before.is_none() && replacements.first().is_some_and(|first| !first.old.is_empty()) {
        return Err("it does not exist".into());
    }
    let after = replacements.iter().try_fold(before.clone().unwrap_or_default(), |text, next| next.apply(&text))?;
    Ok(change(path, before.as_deref(), &after))
}

/// Shows the cell's source, which is what a person reads, and not the notebook's JSON.
fn edit_notebook(path: &Path, input: &Value) -> Option<FileChange> {
    let mode = input["edit_mode"].as_str().unwrap_or("replace");
    let after = if mode == "delete" { "" } else { input["new_source"].as_str()? };
    let id = input["cell_id"].as_str();
    let (before, note) = match mode {
        "insert" => (String::new(), id.map_or("A new first cell.".into(), |id| format!("A new cell after cell {id}."))),
        "replace" | "delete" => {
            let (id, verb) = (id?, if mode == "delete" { "Deletes" } else { "Changes" });
            match cell_source(path, id) {
                Ok(source) => (source, format!("{verb} cell {id}. Lines count from the start of the cell.")),
                Err(cause) => (String::new(), format!("{verb} cell {id}, which is not shown: {cause}.")),
            }
        }
        _ => return None,
    };
    Some(noted(change(path, Some(&before), after), note))
}

fn cell_source(path: &Path, id: &str) -> Result<String, Cause> {
    let text = read_text(path)?.ok_or("the file does not exist")?;
    let notebook: Value =
        serde_json::from_str(text.trim_start_matches('\u{FEFF}')).or(Err("the file is not a notebook"))?;
    let cells = notebook["cells"].as_array().ok_or("the file is not a notebook")?;
    let by_position = || cells.get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
    let cell = cells.iter().find(|cell| cell["id"] == id).or_else(by_position).ok_or("there is no such cell")?;
    Ok(match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        source => source.as_str().unwrap_or_default().to_owned(),
    })
}

fn read_text(path: &Path) -> Result<Option<String>, Cause> {
    let bytes = file_preview::read(path, file_preview::FILE_LIMIT).map_err(|error| error.to_string())?;
    let decode = |bytes| String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    bytes.map(|bytes| decode(bytes).ok_or_else(|| "it is not UTF-8 text".into())).transpose()
}

fn change(path: &Path, before: Option<&str>, after: &str) -> FileChange {
    let change = FileChange::between(path.display().to_string(), before, Some(after));
    if change.hunks.is_empty() && change.kind == FileChangeKind::Modify {
        return noted(change, "The content stays the same.".into());
    }
    change
}

fn noted(change: FileChange, note: String) -> FileChange {
    FileChange { note: Some(note), ..change }
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n")
}
