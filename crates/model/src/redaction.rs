//! Takes secrets out of text that is about to leave Sayso. They are known by their shape, or by the name beside them.

use std::{ops::Range, sync::LazyLock};

use regex_lite::{Captures, Regex};
use serde_json::Value;

pub const MASK: &str = "[REDACTED]";

#[derive(Debug, Clone, PartialEq)]
pub struct Redacted<T> {
    pub value: T,
    /// Something that was taken out could be code or a path, so what is left may look safer than the original.
    pub may_hide_code: bool,
}

/// How the name of a variable, field, header or option ends if its value is a secret.
const SECRET_NAME: &str = concat!(
    r"(?:(?i:password|passwd|passphrase|secret|token|credentials?|secret_key_base|(?:\b|_)(?:pass|auth)|_pwd",
    r"|(?:api|access|account|auth|encryption|license|master|private|secret|signing)[_-]?key)|_KEY|_PAT|\b[Pp]wd)"
);

/// In quotes, or up to where a shell would end the word.
const VALUE: &str =
    r#"(?:\\?"(?<double>(?:[^"\\]|\\[^"])*)|'(?<single>[^']*)|(?<bare>[^\s"'`;&|<>()=][^\s"'`;&|<>()]*))"#;

/// The word before the secret in an `Authorization` header.
const SCHEME: &str = r#"\\?["']?(?:(?i:bearer|basic|token)[ \t]+|[A-Za-z]{2,12}(?<gap>[ \t]+))"#;

const TOKENS: &str = concat!(
    r"\b(?<secret>(?:sk-|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|xapp-|AIza|ya29\.|pypi-|gsk_|whsec_)",
    r"[\w-]{16,}|(?:npm|hf)_[A-Za-z0-9]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)"
);

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    [
        TOKENS.to_owned(),
        r"(?s)-----BEGIN [A-Z0-9 ]+-----(?<pem>.*?)(?:-----END [A-Z0-9 ]+-----|$)".to_owned(),
        // The ellipsis is where a text was cut short, before the `@` came.
        r#"://[^\s/:@"']*:(?<secret>[^\s/"']+)[@…]"#.to_owned(),
        r"://(?<secret>[\w-]{20,})@".to_owned(),
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?<secret>[\w/-]+)".to_owned(),
        r"(?i)[?&](?:key|sig|[\w-]*signature)=(?<secret>[\w%+/=.~-]+)".to_owned(),
        r"(?i)\bbearer[ \t]+(?<secret>[\w+/=.~-]{16,})".to_owned(),
        format!(r#"(?i:authorization)\\?["']?[ \t]*[:=][ \t]*(?:{SCHEME})?{VALUE}"#),
        r#"(?i)\bcookie["']?:[ \t]*["']?(?<secret>[^"'\n=]+=[^"'\n]+)"#.to_owned(),
        format!(r#"(?<name>\w*{SECRET_NAME})\\?["']?\]?(?<gap>[ \t]*(?::=|=>|=|:)[ \t]*){VALUE}"#),
        format!(r"(?:^|\s)--?(?:[\w-]*{SECRET_NAME}|key)(?<gap>[ \t]+){VALUE}"),
        format!(r"\b(?:set|add)[ \t]+[\w./:-]*{SECRET_NAME}(?<gap>[ \t]+){VALUE}"),
        r#"\s(?:-u|--user|--proxy-user)[ =]?["']?[\w.@-]+:(?<secret>[^\s"'/][^\s"']*)"#.to_owned(),
        format!(r"\b(?:mysql\w*|mariadb)\b[^\n;&|]*?\s-p{VALUE}"),
        format!(r"\b(?:sshpass|login)\b[^\n;&|]*?\s-p[ \t]*{VALUE}"),
        format!(r"\bredis-cli\b[^\n;&|]*?\s-a[ \t]+{VALUE}"),
    ]
    .iter()
    .map(|pattern| compiled(pattern))
    .collect()
});

static SECRET_FIELD: LazyLock<Regex> =
    LazyLock::new(|| compiled(&format!(r"^[\w.-]*(?:{SECRET_NAME}|(?i:authorization|cookie))$")));

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constants, and the tests compile them")
}

pub fn redact(text: &str) -> Redacted<String> {
    let matches = PATTERNS.iter().flat_map(|pattern| pattern.captures_iter(text));
    let mut secrets: Vec<(Range<usize>, bool)> = matches.filter_map(|found| secret_in(text, &found)).collect();
    secrets.sort_by_key(|(place, _)| place.start);
    let (mut value, mut done) = (String::new(), 0);
    for (place, _) in &secrets {
        if place.start >= done {
            value.push_str(&text[done..place.start]);
            value.push_str(MASK);
        }
        done = done.max(place.end);
    }
    value.push_str(&text[done..]);
    Redacted { value, may_hide_code: secrets.iter().any(|(_, is_inert)| !is_inert) }
}

/// Redacts every string, and the whole value of a field or option with a secret's name.
pub fn redact_json(json: &Value) -> Redacted<Value> {
    let mut may_hide_code = false;
    Redacted { value: redact_under("", json, &mut may_hide_code), may_hide_code }
}

fn redact_under(name: &str, json: &Value, may_hide_code: &mut bool) -> Value {
    fn redact_text(text: &str, may_hide_code: &mut bool) -> String {
        let redacted = redact(text);
        *may_hide_code |= redacted.may_hide_code;
        redacted.value
    }
    match json {
        Value::Null | Value::Bool(_) => json.clone(),
        _ if SECRET_FIELD.is_match(name) => {
            let is_secret_alone = |text: &str| is_inert(text.strip_prefix("Bearer ").unwrap_or(text));
            *may_hide_code |= !(json.is_number() || json.as_str().is_some_and(is_secret_alone));
            MASK.into()
        }
        Value::Number(_) => json.clone(),
        Value::String(text) => redact_text(text, may_hide_code).into(),
        Value::Array(items) => {
            let options = items.iter().map(|item| item.as_str().filter(|word| word.starts_with('-')).unwrap_or(""));
            let named = std::iter::once("").chain(options).zip(items);
            named.map(|(option, item)| redact_under(option, item, may_hide_code)).collect()
        }
        Value::Object(fields) => {
            let redacted: serde_json::Map<_, _> = fields
                .iter()
                .map(|(name, field)| (redact_text(name, may_hide_code), redact_under(name, field, may_hide_code)))
                .collect();
            *may_hide_code |= redacted.len() < fields.len();
            redacted.into()
        }
    }
}

/// Where the secret is, and whether it can be nothing but a secret.
fn secret_in(text: &str, found: &Captures) -> Option<(Range<usize>, bool)> {
    if let Some(body) = found.name("pem") {
        return Some((body.range(), is_base64_block(body.as_str())));
    }
    let secret = ["secret", "double", "single", "bare"].into_iter().find_map(|group| found.name(group))?;
    let (value, gap) = (secret.as_str(), found.name("gap").map_or("", |gap| gap.as_str()));
    let is_bare = found.name("bare").is_some();
    let is_next_option = is_bare && gap.trim().is_empty() && value.starts_with("--");
    if is_next_option || is_no_secret(value) {
        return None;
    }
    // `--no-token reboot` and `TOKEN= python3` each name a program.
    let is_own_word = is_bare && gap.ends_with([' ', '\t']);
    let may_be_a_name = is_own_word && (gap.starts_with('=') || !value.contains(|c: char| c.is_ascii_digit()));
    let is_called = is_bare && text[secret.end()..].starts_with(['(', '`']);
    let is_expanded = found.name("name").is_some_and(|name| {
        [format!("${}", name.as_str()), format!("${{{}", name.as_str())].iter().any(|used| text.contains(used))
    });
    Some((secret.range(), is_inert(value) && !may_be_a_name && !is_called && !is_expanded))
}

fn is_no_secret(value: &str) -> bool {
    let variable = value.strip_prefix('$').map(|name| name.trim_matches(['{', '}']));
    let is_variable = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    variable.is_some_and(is_variable)
        || ["", "true", "false", "null", "none"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// One word that means nothing to a shell, and is no path, address or option.
fn is_inert(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_alphanumeric() || "_-+/=.:@%~,!^".contains(c))
        && !value.starts_with(['/', '.', '~', '-'])
        && !value.contains("://")
        && !value.contains("..")
}

/// A short line could be a command, unless it is padded.
fn is_base64_block(body: &str) -> bool {
    body.replace("\\n", "\n").lines().map(str::trim).filter(|line| !line.is_empty()).all(|line| {
        (line.len() >= 24 || line.ends_with('='))
            && line.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c))
    })
}
