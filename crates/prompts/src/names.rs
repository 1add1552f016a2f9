use sayso_model::{Error, Result, text};

use crate::files::InnerPath;

const NAME_CHARACTERS: usize = 100;
const SLUG_CHARACTERS: usize = 64;

/// A prompt's name, with its spaces tidied.
pub fn prompt_name(typed: &str) -> Result<String> {
    let name = tidy(typed);
    if name.is_empty() || name.chars().count() > NAME_CHARACTERS {
        return Err(Error::invalid(format!("A prompt needs a name of 1 to {NAME_CHARACTERS} characters.")));
    }
    if name.chars().any(text::is_hidden) {
        return Err(Error::invalid(format!("The name “{}” has an invisible character.", text::visible(&name))));
    }
    Ok(name)
}

/// Names that differ only in letter case or spacing are one name.
pub fn prompt_key(name: &str) -> String {
    tidy(name).to_lowercase()
}

/// The name of a file, a folder or a slash command: “Release notes” is `release-notes`.
pub fn slug(name: &str) -> Result<InnerPath> {
    let lower = name.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(SLUG_CHARACTERS).collect();
    if slug.is_empty() {
        return Err(Error::invalid(format!(
            "“{}” needs a letter or a digit to be a file's name.",
            text::visible(name)
        )));
    }
    InnerPath::new(slug.trim_end_matches('-'))
}

/// A skill names itself, and its author may not be the user. A name that reads as a path is refused, not repaired.
pub fn skill_name(name: &str) -> Result<InnerPath> {
    if name.contains(['/', '\\']) || name.contains("..") {
        return Err(Error::invalid(format!("“{}” is a path and cannot be a skill's name.", text::visible(name))));
    }
    slug(name)
}

pub fn tidy(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// “1 file”, “2 files”.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
