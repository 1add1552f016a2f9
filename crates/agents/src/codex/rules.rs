//! The person's own `prompt` rules in Codex, which nothing but the person may answer.
//!
//! Codex does not always say that such a rule raised a request, so its rule files are searched. They are programs, and
//! are not run: a rule that names any word of the command is taken to apply.

use std::{fs, path::Path};

use super::home::CodexHome;
use crate::regular_file;

const FILE_LIMIT: u64 = 1 << 20;

pub(super) fn may_prompt_for(command: &str, home: Option<&CodexHome>, project: &Path) -> bool {
    let is_in_a_word = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    let words: Vec<&str> =
        command.split(|character| !is_in_a_word(character)).filter(|word| !word.is_empty()).collect();
    let applies = |rule: &str| {
        let quoted = || rule.split(['"', '\'', '/']);
        quoted().any(|text| text == "prompt") && quoted().any(|text| words.contains(&text))
    };
    let folders = home.map(|home| home.0.clone()).into_iter().chain(project.ancestors().map(|up| up.join(".codex")));
    let files = folders.filter_map(|folder| fs::read_dir(folder.join("rules")).ok()).flatten().flatten();
    files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "rules")).any(|path| {
        let Ok(bytes) = regular_file::read(&path, FILE_LIMIT) else { return true };
        String::from_utf8_lossy(&bytes.unwrap_or_default()).split("prefix_rule").any(applies)
    })
}
