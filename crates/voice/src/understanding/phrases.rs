//! The phrases of `phrases.toml`, and how words are matched against them.

use std::sync::LazyLock;

use serde::Deserialize;

use super::words::{Word, split};

pub static SAID: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon: Lexicon = toml::from_str(include_str!("phrases.toml")).expect("its tests parse it too");
    for agreeing in [&mut lexicon.yes, &mut lexicon.allow, &mut lexicon.send, &mut lexicon.fillers] {
        agreeing.is_literal = true;
    }
    for negation in &lexicon.negations.all {
        let negated = lexicon.allow.all.iter().chain(&lexicon.send.all).map(|verb| [&negation[..], verb].concat());
        lexicon.no.all.extend(negated);
    }
    lexicon
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lexicon {
    pub fillers: Phrases,
    pub yes: Phrases,
    corrections: Phrases,
    pub allow: Phrases,
    pub send: Phrases,
    negations: Phrases,
    pub no: Phrases,
    pub declining: Phrases,
    pub openers: Phrases,
    pub hedges: Phrases,
    pub warnings: Phrases,
    pub with_a_note: Phrases,
    pub because: Phrases,
    pub changes: Phrases,
    pub terminal: Phrases,
    pub waiting: Phrases,
    pub skip: Phrases,
    pub repeat: Phrases,
    pub details: Phrases,
    pub back: Phrases,
    pub cancel: Phrases,
    pub help: Phrases,
    pub choosing: Phrases,
    pub numbered: Phrases,
    pub all: Phrases,
    pub dictating: Phrases,
    pub numbers: Vec<Phrases>,
    pub ordinals: Vec<Phrases>,
    pub homophones: Vec<Phrases>,
    pub session: Phrases,
    pub around_a_name: Phrases,
    pub stop: Phrases,
    pub rename: Phrases,
    pub message: Phrases,
    pub before_text: Phrases,
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Phrases {
    all: Vec<Vec<Word>>,
    /// Other characters of the same sound will not do.
    is_literal: bool,
}

impl From<Vec<String>> for Phrases {
    fn from(texts: Vec<String>) -> Self {
        Self { all: texts.iter().map(|text| split(text)).collect(), is_literal: false }
    }
}

impl Phrases {
    pub fn literally(all: Vec<Vec<Word>>) -> Self {
        Self { all, is_literal: true }
    }

    pub fn each(&self) -> impl Iterator<Item = &[Word]> {
        self.all.iter().map(Vec::as_slice)
    }

    /// What follows the longest of these with which `words` start.
    pub fn after<'a>(&self, words: &'a [Word]) -> Option<&'a [Word]> {
        let starts = |phrase: &&Vec<Word>| {
            // One syllable alone could be any of dozens of characters.
            let is_literal = self.is_literal || phrase.len() == 1;
            let is_same = |(one, other): (&Word, &Word)| match is_literal {
                true => one.spelling == other.spelling,
                false => one.sounds_like(other),
            };
            (1..=words.len()).contains(&phrase.len()) && phrase.iter().zip(words).all(is_same)
        };
        self.all.iter().filter(starts).map(Vec::len).max().map(|length| &words[length..])
    }

    pub fn skip<'a>(&self, mut words: &'a [Word]) -> &'a [Word] {
        while let Some(rest) = self.after(words) {
            words = rest;
        }
        words
    }

    /// What stands before and after the first of these in `words`.
    pub fn around<'a>(&self, words: &'a [Word]) -> Option<(&'a [Word], &'a [Word])> {
        (0..words.len()).find_map(|at| Some((&words[..at], self.after(&words[at..])?)))
    }

    /// The words are one or more of these, with nothing else but fillers.
    pub fn are_all_of(&self, words: &[Word]) -> bool {
        matches!(found_in(words, [self]), Some([true]))
    }
}

/// The words are a yes, or one of `also`, with nothing else but fillers.
pub fn say_yes(words: &[Word], also: &Phrases) -> bool {
    SAID.corrections.around(words).is_none()
        && found_in(words, [&SAID.yes, also]).is_some_and(|found| found.contains(&true))
}

/// Which of the `kinds` occur, if the words hold nothing else but fillers.
pub fn found_in<const N: usize>(mut words: &[Word], kinds: [&Phrases; N]) -> Option<[bool; N]> {
    let mut found = [false; N];
    while !words.is_empty() {
        let matches = kinds.iter().enumerate().filter_map(|(kind, phrases)| Some((kind, phrases.after(words)?)));
        words = match matches.min_by_key(|(_, rest)| rest.len()) {
            Some((kind, rest)) => {
                found[kind] = true;
                rest
            }
            None => SAID.fillers.after(words)?,
        };
    }
    Some(found)
}
