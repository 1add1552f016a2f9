//! The files that an edit touches, and its diff.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern, ToolCall};
use sayso_model::{FileChange, FileChangeKind, Preview, Risk, Subject};
use serde_json::{Value, json};

use crate::{claude_code, unified_diff};

const WHOLE_NEW_FILE: &str = "\n@@ -0,0 ";

/// From an `edit` permission. OpenCode matches text loosely, so only its own diff says what would change.
pub(super) fn describe(ask: &mut Ask, metadata: &Value) {
    let changes = match metadata["files"].as_array() {
        Some(files) => files.iter().map(of_patch).collect(),
        None => of_one_file(metadata).map(|change| vec![(change, None)]),
    };
    let Some(changes) = changes.filter(|changes| !changes.is_empty()) else {
        let text = "OpenCode did not say which files this changes.".to_owned();
        return ask.concerns.push(Concern { rule: "unknown-files", text, risk: Risk::Medium, must_ask: true });
    };
    let paths = changes.iter().flat_map(|(change, moved_to)| [Some(change.path.as_str()), *moved_to]);
    let targets: Vec<String> = paths.flatten().map(str::to_owned).collect();
    ask.also = targets.iter().map(|path| Subject::Edit { path: path.clone() }).collect();
    ask.subject = ask.also.remove(0);
    if changes.iter().any(|(change, _)| change.kind == FileChangeKind::Delete) {
        let text = "The patch removes a file.".to_owned();
        ask.concerns.push(Concern { rule: "delete", text, risk: Risk::High, must_ask: true });
    }
    let files = changes.into_iter().map(|(change, _)| change).collect();
    ask.preview = Some(Preview { targets, files, ..Preview::default() });
}

fn of_one_file(metadata: &Value) -> Option<FileChange> {
    let (path, diff) = (metadata["filepath"].as_str()?, metadata["diff"].as_str()?);
    let kind = if diff.contains(WHOLE_NEW_FILE) { FileChangeKind::Create } else { FileChangeKind::Modify };
    Some(unified_diff::read(path, kind, diff))
}

/// One file of a patch, and where it moves to.
fn of_patch(file: &Value) -> Option<(FileChange, Option<&str>)> {
    let kind = match file["type"].as_str()? {
        "add" => FileChangeKind::Create,
        "delete" => FileChangeKind::Delete,
        _ => FileChangeKind::Modify,
    };
    let moved_to = file["movePath"].as_str();
    let change = unified_diff::read(file["filePath"].as_str()?, kind, file["patch"].as_str()?);
    Some((FileChange { note: moved_to.map(|path| format!("Moves to {path}.")), ..change }, moved_to))
}

/// For an edit outside OpenCode's folder, which asks before it has made a diff.
pub(super) fn from_input(ToolCall { tool, input, .. }: &ToolCall, cwd: &Path) -> Option<Preview> {
    let same_tool = match tool.as_str() {
        "edit" => "Edit",
        "write" => "Write",
        _ => return None,
    };
    let same_input = json!({
        "file_path": input["filePath"],
        "content": input["content"],
        "old_string": input["oldString"],
        "new_string": input["newString"],
        "replace_all": input["replaceAll"],
    });
    claude_code::tools::preview(same_tool, &same_input, cwd)
}
