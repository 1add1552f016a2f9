use super::{Rules, RulesError, Source};

/// The text of a user's rules with one more, which always asks about `command`. All that was there stays as it is.
///
/// Fails if the rules cannot be read as they are. `file` names them in that error.
pub fn always_ask(text: &str, file: &str, command: &str) -> Result<String, RulesError> {
    let rules = Rules::parse(text, file, Source::User)?;
    let command = command.trim();
    if rules.line_rules().any(|(rule, line)| line == command && rule.verdict == crate::Layer::MustAsk) {
        return Ok(text.to_owned());
    }
    let mut ids = (1..=rules.rules.len() + 1).map(|number| format!("always-ask-{number}"));
    let id = ids.find(|id| rules.rules.iter().all(|rule| rule.id != *id)).unwrap_or_default();
    // A JSON string is a TOML string on one line, once DEL is escaped too.
    let line = serde_json::Value::from(command).to_string().replace('\x7f', "\\u007F");
    let gap = match text.trim_start_matches('\u{FEFF}') {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let rule = format!(
        "{gap}[[rule]]\nid = \"{id}\"\nline = {line}\nverdict = \"ask\"\nrisk = \"low\"\n\
         reason = \"You chose to always be asked about this.\"\n"
    );
    let longer = text.to_owned() + &if text.contains("\r\n") { rule.replace('\n', "\r\n") } else { rule };
    Rules::parse(&longer, file, Source::User).map(|_| longer)
}
