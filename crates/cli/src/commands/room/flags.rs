//! Flags as ClawRoom reads them: `--name value` or `--name`, and any that it does not know are ignored.

use sayso_model::{Error, Result, text};
use serde_json::{Value, json};

pub struct Flags(Vec<(String, Option<String>)>);

impl Flags {
    pub fn of(words: &[String]) -> Self {
        let (mut words, mut flags) = (words.iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            if let Some(name) = word.strip_prefix("--") {
                flags.push((name.to_owned(), words.next_if(|next| !next.starts_with("--")).cloned()));
            }
        }
        Self(flags)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| given == name)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(given, _)| given == name).filter_map(|(_, value)| value.as_deref())
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).last()
    }

    pub fn needed<'a>(&'a self, name: &'a str) -> Result<&'a str> {
        self.get(name)
            .ok_or_else(|| Error::invalid(format!("--{name} and its value are missing. See `sayso room help`")))
    }

    pub fn number(&self, name: &str) -> Result<Option<i64>> {
        let wrong = |_| Error::invalid(format!("--{name} takes a whole number"));
        self.get(name).map(|value| value.parse().map_err(wrong)).transpose()
    }

    /// The flag's value, or else that of a variable of ClawRoom's.
    pub fn or_variable(&self, name: &str, variable: &str) -> Option<String> {
        self.get(name).map(str::to_owned).or_else(|| std::env::var(variable).ok()).filter(|value| !value.is_empty())
    }

    /// Each `--mandate`, with the `--label` that follows it.
    pub fn mandates(&self) -> Result<Vec<Value>> {
        let named: Vec<_> = self.0.iter().filter(|(name, _)| name == "mandate" || name == "label").collect();
        let read = |pair: &[&(String, Option<String>)]| match pair {
            [(first, Some(text)), (second, Some(label))] if first == "mandate" && second == "label" => {
                Ok(json!({ "text": text, "label": label }))
            }
            _ => Err(Error::invalid(
                "Each --mandate TEXT needs a --label LABEL after it, such as 'within the approved budget'",
            )),
        };
        named.chunks(2).map(read).collect()
    }

    /// In the order given. `None` without any.
    pub fn options(&self) -> Option<Vec<Value>> {
        let named = self.0.iter().filter(|(name, _)| name == "option" || name == "approving-option");
        let options: Vec<Value> =
            named.map(|(name, label)| json!({ "label": label, "approves": name != "option" })).collect();
        Some(options).filter(|options| !options.is_empty())
    }

    pub fn draft(&self) -> Result<Value> {
        let path = self.needed("draft-file")?;
        let unreadable = |cause: String| Error::invalid(format!("Cannot read {path}: {cause}"));
        let bytes = std::fs::read(path).map_err(|error| unreadable(error.to_string()))?;
        let json = text::decode_file(bytes).map_err(|error| unreadable(error.message))?;
        serde_json::from_str(&json).map_err(|error| unreadable(error.to_string()))
    }
}
