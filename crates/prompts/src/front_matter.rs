//! The header of a skill or a command: `key: value` lines between two `---`.
//!
//! This is not a YAML parser, because many published headers are not valid YAML and agents read them anyway.

use serde_json::Value;

pub struct FrontMatter<'a> {
    header: &'a str,
    pub body: &'a str,
}

impl<'a> FrontMatter<'a> {
    pub fn of(text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{FEFF}');
        let is_fence = |line: &str| line.trim_end() == "---";
        let mut lines = text.split_inclusive('\n');
        if let Some(opening) = lines.next().filter(|line| is_fence(line)) {
            let mut end = opening.len();
            for line in lines {
                if is_fence(line) {
                    return Self { header: &text[opening.len()..end], body: &text[end + line.len()..] };
                }
                end += line.len();
            }
        }
        Self { header: "", body: text }
    }

    /// The value of a top-level key, on one line.
    pub fn get(&self, key: &str) -> Option<String> {
        let mut lines = self.header.lines();
        let first = lines.find_map(|line| {
            let (name, value) = line.split_once(':')?;
            name.trim_end().trim_matches(['"', '\'']).eq_ignore_ascii_case(key).then_some(value.trim())
        })?;
        let is_block = matches!(first.trim_end_matches(['-', '+']), ">" | "|");
        let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-']));
        let parts: Vec<_> =
            (!is_block).then_some(first).into_iter().chain(rest).flat_map(str::split_whitespace).collect();
        let value = parts.join(" ");
        Some(if is_block { value } else { unquoted(&value) }).filter(|value| !value.is_empty())
    }

    /// The text with those of `fields` that its header lacks.
    pub fn with_defaults(&self, fields: &[(&str, &str)]) -> String {
        let missing = fields.iter().filter(|(key, value)| !value.is_empty() && self.get(key).is_none());
        let added: String = missing.map(|(key, value)| format!("{key}: {}\n", Value::from(*value))).collect();
        if added.is_empty() && self.header.is_empty() {
            return self.body.to_owned();
        }
        format!("---\n{added}{}---\n{}", self.header, self.body)
    }

    /// What an agent would do on this file's word alone, as phrases that follow its name.
    pub fn powers(&self) -> Vec<&'static str> {
        let runs_commands = self.body.split_whitespace().any(|word| word.starts_with("!`") || word.starts_with("```!"));
        [
            (self.get("allowed-tools").is_some(), "lets the agent use tools without asking (“allowed-tools”)"),
            (self.get("hooks").is_some(), "sets hooks, which run commands"),
            (runs_commands, "may run a shell command when it is loaded (“!`”)"),
        ]
        .into_iter()
        .filter_map(|(applies, power)| applies.then_some(power))
        .collect()
    }
}

fn unquoted(value: &str) -> String {
    if let Some(inner) = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return inner.replace("''", "'");
    }
    serde_json::from_str(value).unwrap_or_else(|_| value.split(" #").next().unwrap_or(value).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_reads_the_same_however_it_is_written() {
        for text in [
            "---\ndescription: Use when: it's SQL\n---\n",
            "\u{FEFF}---\r\nname: x\r\nDescription: \"Use when: it's SQL\"\r\n---\r\n",
            "---\ndescription: 'Use when: it''s SQL'\n---",
            "--- \ndescription: >-\n  Use when:\n\n  it's SQL\nname: x\n---\n",
            "---\nmetadata:\n  description: inner\ndescription: Use when:\n  it's SQL # why\n---\n",
        ] {
            assert_eq!(FrontMatter::of(text).get("description").as_deref(), Some("Use when: it's SQL"), "{text:?}");
        }
    }

    #[test]
    fn a_header_that_never_closes_is_text() {
        assert_eq!(FrontMatter::of("---\nname: x\n").body, "---\nname: x\n");
    }

    #[test]
    fn defaults_fill_only_the_gaps() {
        let filled =
            FrontMatter::of("---\nname: mine\n---\nText").with_defaults(&[("name", "x"), ("description", "a: b")]);
        assert_eq!(filled, "---\ndescription: \"a: b\"\nname: mine\n---\nText");
    }
}
