//! Finds finished English text in a catalog that is keyed by templates. Its twin is ui/src/i18n/catalog.ts.
//!
//! Invariant: what fills a `{placeholder}` is copied as it is, unless the translation spells it `{+placeholder}`, which
//! is for the core's own words. Matching only searches for fixed text, so its time is linear in the length of the text.

use std::{cmp::Reverse, collections::HashMap};

/// How deep `{+placeholders}` are followed.
const DEEPEST: usize = 4;
/// The most sentences that one text is taken apart into.
const MOST_SENTENCES: usize = 16;

#[derive(Default)]
pub struct Catalog {
    exact: HashMap<String, String>,
    /// Inside a sentence, the core writes a title in lower case.
    lowered: HashMap<String, String>,
    templates: Vec<(Template, Template)>,
}

pub struct Template {
    /// The text around the placeholders, so one more than `names`.
    fixed: Vec<String>,
    names: Vec<String>,
}

impl Template {
    pub fn parse(text: &str) -> Self {
        let is_name = |name: &str| {
            let word = name.strip_prefix('+').unwrap_or(name);
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let mut pieces = text.split('{');
        let (mut fixed, mut names, mut current) = (Vec::new(), Vec::new(), pieces.next().unwrap_or("").to_owned());
        for piece in pieces {
            match piece.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, after)) => {
                    fixed.push(std::mem::replace(&mut current, after.to_owned()));
                    names.push(name.to_owned());
                }
                None => current = format!("{current}{{{piece}"),
            }
        }
        fixed.push(current);
        Self { fixed, names }
    }

    pub fn fill(&self, value_of: impl Fn(&str) -> String) -> String {
        let values = self.names.iter().map(|name| value_of(name)).chain([String::new()]);
        self.fixed.iter().zip(values).flat_map(|(fixed, value)| [fixed.clone(), value]).collect()
    }

    fn capture<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let [first, between @ .., last] = self.fixed.as_slice() else { return None };
        let mut rest = text.strip_prefix(first.as_str())?.strip_suffix(last.as_str())?;
        let mut parts = Vec::new();
        for fixed in between {
            let (part, after) = rest.split_once(fixed.as_str())?;
            parts.push(part);
            rest = after;
        }
        parts.push(rest);
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
        let fit =
            parts.iter().zip(&self.names).all(|(part, name)| !part.is_empty() && (name != "n" || is_number(part)));
        fit.then_some(parts)
    }

    /// The lowest wins. The core's words come before those that it quotes, so a quoted template never outranks them.
    fn rank(&self, parts: &[&str]) -> (usize, Reverse<usize>, Reverse<usize>) {
        let (start, opening) =
            if self.fixed[0].is_empty() { (parts[0].len(), &self.fixed[1]) } else { (0, &self.fixed[0]) };
        (start, Reverse(opening.len()), Reverse(self.fixed.iter().map(|fixed| fixed.chars().count()).sum()))
    }
}

impl Catalog {
    pub fn new(entries: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut catalog = Self::default();
        for (english, translation) in entries {
            let template = Template::parse(&english);
            if template.names.is_empty() {
                catalog.lowered.insert(english.to_lowercase(), translation.clone());
                catalog.exact.insert(english, translation);
            } else {
                catalog.templates.push((template, Template::parse(&translation)));
            }
        }
        catalog
    }

    /// The text as it is, unless all of it is known.
    pub fn translate(&self, text: &str) -> String {
        self.sentences(text, 0).unwrap_or_else(|| text.to_owned())
    }

    fn sentences(&self, text: &str, depth: usize) -> Option<String> {
        if depth > DEEPEST {
            return None;
        }
        let (mut done, mut rest) = (String::new(), text);
        for _ in 0..MOST_SENTENCES {
            if let Some(whole) = self.whole(rest, depth) {
                return Some(done + &whole);
            }
            let gap = [rest.find('\n'), rest.find(". ").map(|stop| stop + 1)].into_iter().flatten().min()?;
            done += &self.whole(&rest[..gap], depth)?;
            if rest[gap..].starts_with('\n') {
                done.push('\n');
            }
            rest = &rest[gap + 1..];
        }
        None
    }

    fn whole(&self, text: &str, depth: usize) -> Option<String> {
        if let Some(exact) = self.exact.get(text).or_else(|| self.lowered.get(text).filter(|_| depth > 0)) {
            return Some(exact.clone());
        }
        let matches = self.templates.iter().filter_map(|entry| Some((entry, entry.0.capture(text)?)));
        let ((english, translation), parts) = matches.min_by_key(|((english, _), parts)| english.rank(parts))?;
        Some(translation.fill(|name| {
            let nested = name.strip_prefix('+');
            let index = english.names.iter().position(|known| known == nested.unwrap_or(name));
            let part = index.map_or("", |index| parts[index]);
            nested.and_then(|_| self.sentences(part.trim_start(), depth + 1)).unwrap_or_else(|| part.to_owned())
        }))
    }
}
