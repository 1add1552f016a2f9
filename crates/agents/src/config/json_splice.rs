//! Adds and removes one member of a JSON container in its text.
//!
//! Invariant: `remove` takes away exactly what `append` added, but for the line break that opens up an empty container.

use std::ops::Range;

use jsonc_parser::{Scanner, ScannerOptions, ast, common::Ranged, tokens::Token};
use serde_json::Value;

use super::json_layout::{Layout, indent_at};

/// Where the parts of an object or a list are.
pub struct Container {
    /// Everything between the brackets.
    pub inside: Range<usize>,
    pub items: Vec<Range<usize>>,
}

impl Container {
    pub fn of(value: &ast::Value) -> Self {
        let items = match value {
            ast::Value::Object(object) => object.properties.iter().map(|item| item.start()..item.end()).collect(),
            ast::Value::Array(list) => list.elements.iter().map(|item| item.start()..item.end()).collect(),
            _ => Vec::new(),
        };
        Self { inside: value.start() + 1..value.end() - 1, items }
    }
}

pub fn append(text: &str, container: &Container, key: Option<&str>, value: &Value, layout: &Layout) -> String {
    let inside = &text[container.inside.clone()];
    let last = container.items.last();
    let outer = indent_at(text, container.inside.start);
    let within_line = !inside.contains('\n') && (last.is_some() || layout.one_line);
    let margin = match last.map(|last| indent_at(text, last.start)) {
        Some(margin) if margin.len() > outer.len() => margin.to_owned(),
        _ => format!("{outer}{}", layout.indent),
    };

    let mut added = match (within_line, last) {
        (true, None) => String::new(),
        (true, Some(_)) => layout.space.to_owned(),
        (false, _) => format!("{}{margin}", layout.newline),
    };
    added += &layout.spell(key, value, (!within_line).then_some(&margin));
    let has_trailing_comma = last.is_some_and(|last| comma_after(text, last.end).is_some());
    if has_trailing_comma {
        added.push(',');
    }
    if !within_line && !inside.contains('\n') && inside.trim().is_empty() {
        added += &format!("{}{outer}", layout.newline);
    }

    // After any comment, so that it stays beside what it describes.
    let mut edited = text.to_owned();
    edited.insert_str(container.inside.start + inside.trim_end().len(), &added);
    if let Some(last) = last.filter(|_| !has_trailing_comma) {
        edited.insert(last.end, ',');
    }
    edited
}

pub fn replace(text: &str, old: Range<usize>, value: &Value, layout: &Layout) -> String {
    let margin = (!layout.one_line).then(|| indent_at(text, old.start));
    [&text[..old.start], &layout.spell(None, value, margin), &text[old.end..]].concat()
}

/// Removes the member that ends at `end`, with its comma.
pub fn remove(text: &str, container: &Container, end: usize) -> String {
    let mut edited = text.to_owned();
    let Some(index) = container.items.iter().position(|item| item.end == end) else { return edited };
    let item = &container.items[index];
    let previous_end = index.checked_sub(1).map(|previous| container.items[previous].end);

    // The line break before the member may be what ends a comment.
    let follows_comment = text[previous_end.unwrap_or(container.inside.start)..item.start].contains("//");
    let ends_line = text[item.end..].trim_start_matches([',', ' ', '\t']).starts_with(['\r', '\n']);
    let start = if follows_comment && !ends_line { item.start } else { text[..item.start].trim_end().len() };

    let own_comma = comma_after(text, item.end);
    if let Some(comma) = own_comma {
        edited.remove(comma);
    }
    edited.replace_range(start..item.end, "");
    if let (None, Some(comma)) = (own_comma, previous_end.and_then(|end| comma_after(text, end))) {
        edited.remove(comma);
    }
    edited
}

/// Whether the text is nothing but white space and comments.
pub fn is_trivia(text: &str) -> bool {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    loop {
        match scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
            other => return matches!(other, Ok(None)),
        }
    }
}

fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[offset..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            token => return (token == Token::Comma).then(|| offset + scanner.token_start()),
        }
    }
}
