//! Spells new JSON the way that the rest of a file is spelled.

use serde_json::Value;

use super::json_splice::Container;

#[derive(Default)]
pub struct Layout {
    pub newline: &'static str,
    /// One level of indentation.
    pub indent: String,
    /// The whole file is on one line.
    pub one_line: bool,
    /// What follows a colon, or a comma within a line.
    pub space: &'static str,
}

impl Layout {
    pub fn of(text: &str, root: &Container) -> Self {
        let first = root.items.first();
        let one_line = first.is_some() && !text[root.inside.clone()].contains('\n');
        let indent = first.map(|first| indent_at(text, first.start)).filter(|indent| !indent.is_empty());
        Self {
            newline: Self::newline_of(text),
            indent: indent.unwrap_or("  ").to_owned(),
            one_line,
            space: if one_line && !text.contains("\": ") { "" } else { " " },
        }
    }

    pub fn newline_of(text: &str) -> &'static str {
        if text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Spells a value for a line that is indented by `margin`, or within one line for `None`.
    pub fn spell(&self, key: Option<&str>, value: &Value, margin: Option<&str>) -> String {
        let label = key.map(|key| format!("{}:{}", Value::from(key), self.space)).unwrap_or_default();
        let (open, close, members): (_, _, Vec<_>) = match value {
            Value::Object(object) => {
                ('{', '}', object.iter().map(|(key, value)| (Some(key.as_str()), value)).collect())
            }
            Value::Array(list) => ('[', ']', list.iter().map(|value| (None, value)).collect()),
            scalar => return format!("{label}{scalar}"),
        };
        let is_short = members.iter().all(|(key, value)| key.is_none() && value.is_string());
        let spell_all = |margin| members.iter().map(|(key, value)| self.spell(*key, value, margin)).collect::<Vec<_>>();
        let Some(margin) = margin.filter(|_| !is_short) else {
            return format!("{label}{open}{}{close}", spell_all(None).join(&format!(",{}", self.space)));
        };
        let (newline, inner) = (self.newline, format!("{margin}{}", self.indent));
        let body = spell_all(Some(&inner)).join(&format!(",{newline}{inner}"));
        format!("{label}{open}{newline}{inner}{body}{newline}{margin}{close}")
    }
}

/// The indentation of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
