//! A word as the program will receive it, as far as that can be known beforehand.
//!
//! What cannot be known is marked in the text by characters that the parser refuses in a command.

use crate::shell::Place;

/// Any text at all.
pub const UNKNOWN: char = '\0';
/// A number, a hash or the name of a branch: neither an option nor a way out of a folder. It may be empty.
pub const TOKEN: char = '\x01';
/// The path of some file below the folder that precedes it.
pub const FOUND: char = '\x02';
pub const MARKS: [char; 3] = [UNKNOWN, TOKEN, FOUND];

#[derive(Debug, Clone, Default)]
pub struct Arg {
    pub text: String,
    pub place: Place,
}

impl Arg {
    /// Other text that comes from the same place in the command.
    pub fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), place: self.place }
    }

    pub fn is_option(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('-')
    }

    pub fn is_certain(&self) -> bool {
        !self.text.contains(MARKS)
    }
}

pub fn place_of(args: &[Arg]) -> Place {
    args.iter().map(|arg| arg.place).reduce(Place::join).unwrap_or_default()
}

/// The words of a name, in lower case: `dropTable`, `drop_table` and `DROP TABLE` have the same two.
pub fn name_words(name: &str) -> impl Iterator<Item = String> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| !character.is_ascii_alphabetic());
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let small = rest.bytes().skip(capitals).take_while(u8::is_ascii_lowercase).count();
        // In `APIToken`, the last capital starts the next word.
        let (word, after) = rest.split_at(if capitals > 1 && small > 1 { capitals - 1 } else { capitals + small });
        rest = after;
        (!word.is_empty()).then(|| word.to_ascii_lowercase())
    })
}

/// Whether `word` is in a list that is written with spaces between its entries.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}
