//! A list of words or wildcards, written `"a b c"`, `"a|b|c"` or `["a", "b", "c"]`.

use std::{collections::HashMap, fmt};

use serde::{Deserialize, Deserializer, de};

use crate::wildcard;

const MAX_ENTRIES: usize = 2_000;

#[derive(Debug, Default, Clone)]
pub struct List(Vec<String>);

impl List {
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, entry: &str) -> bool {
        self.entries().any(|known| known == entry)
    }

    /// Whether `word` fits an entry, and none of those that start with `!`.
    pub fn fits(&self, word: &str) -> bool {
        self.entries().any(|entry| wildcard::fits(entry, word))
            && !self.entries().filter_map(|entry| entry.strip_prefix('!')).any(|entry| wildcard::fits(entry, word))
    }

    /// Puts the entries of each set in the place of its `$name` or `!$name`. Fails with what is wrong.
    pub fn fill_in(&mut self, find: &dyn Fn(&str) -> Option<Self>) -> Result<(), String> {
        if !self.entries().any(|entry| entry.trim_start_matches('!').starts_with('$')) {
            return Ok(());
        }
        for entry in std::mem::take(&mut self.0) {
            match entry.split_once('$') {
                Some((sign @ ("" | "!"), name)) => {
                    let set = find(name).ok_or_else(|| format!("there is no set named “{name}”"))?;
                    self.0.extend(
                        set.0.into_iter().map(|entry| if sign.is_empty() { entry } else { format!("!{entry}") }),
                    );
                }
                _ => self.0.push(entry),
            }
            if self.0.len() > MAX_ENTRIES {
                return Err(format!("a list has more than {MAX_ENTRIES} entries"));
            }
        }
        Ok(())
    }
}

pub type Sets = HashMap<String, List>;

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> de::Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("words in a string, or an array of strings")
    }

    fn visit_str<E>(self, text: &str) -> Result<List, E> {
        let entries = text.split(|character: char| character == '|' || character.is_whitespace());
        Ok(List(entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<List, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(List)
    }
}
