//! The files that an edit touches, and its diff.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern, ToolCall};
use sayso_model::{FileChangeKind, Preview, Risk};
use serde_json::{Value, json};

use crate::{
    claude_code,
    edited_files::{self, EditedFile},
    unified_diff,
};

const WHOLE_NEW_FILE: &str = "\n@@ -0,0 ";

/// From an `edit` permission. OpenCode matches text loosely, so only its own diff says what would change.
pub(super) fn describe(ask: &mut Ask, metadata: &Value) {
    let files: Option<Vec<EditedFile>> = match metadata["files"].as_array() {
        Some(files) => files.iter().map(of_patch).collect(),
        None => of_one_file(metadata).map(|file| vec![file]),
    };
    let Some(files) = files.filter(|files| !files.is_empty()) else {
        let text = "OpenCode did not say which files this changes.";
        return ask.concerns.push(Concern::always_asked("unknown-files", Risk::Medium, text));
    };
    edited_files::describe(ask, files);
}

fn of_one_file(metadata: &Value) -> Option<EditedFile> {
    let (path, diff) = (metadata["filepath"].as_str()?, metadata["diff"].as_str()?);
    let kind = if diff.contains(WHOLE_NEW_FILE) { FileChangeKind::Create } else { FileChangeKind::Modify };
    Some(EditedFile { change: unified_diff::read(path, kind, diff), moved_to: None })
}

fn of_patch(file: &Value) -> Option<EditedFile> {
    let kind = match file["type"].as_str()? {
        "add" => FileChangeKind::Create,
        "delete" => FileChangeKind::Delete,
        _ => FileChangeKind::Modify,
    };
    let change = unified_diff::read(file["filePath"].as_str()?, kind, file["patch"].as_str()?);
    Some(EditedFile { change, moved_to: file["movePath"].as_str().map(str::to_owned) })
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
