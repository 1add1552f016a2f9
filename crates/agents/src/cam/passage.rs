//! A stretch of a screen, kept as a digest. It is known again however its lines are broken, while within a line a
//! space counts: `./build` is not `. /build`.

use sayso_inbox::fingerprint;
use serde::{Deserialize, Serialize};

const JOINED: char = '-';
const SPACE: char = ' ';
const BREAK: char = '/';

/// A character that is not white space.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    character: char,
    /// What comes before it.
    gap: char,
    pub line: usize,
}

impl Mark {
    pub fn all_in(line: usize, text: &str) -> impl Iterator<Item = Self> {
        let mut gap = BREAK;
        text.chars().filter_map(move |character| {
            if character.is_whitespace() {
                gap = if character == '\n' || gap == BREAK { BREAK } else { SPACE };
                return None;
            }
            Some(Self { character, gap: std::mem::replace(&mut gap, JOINED), line })
        })
    }

    pub fn begins_a_word(self) -> bool {
        self.gap != JOINED
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Passage {
    pub length: usize,
    digest: String,
    #[serde(default)]
    gaps: String,
}

impl Passage {
    pub fn of(marks: &[Mark]) -> Option<Self> {
        let gaps = marks.iter().skip(1).map(|mark| mark.gap).collect();
        (!marks.is_empty()).then(|| Self { length: marks.len(), digest: digest(marks), gaps })
    }

    /// Where it begins, if these marks end with it.
    pub fn start_in(&self, marks: &[Mark]) -> Option<usize> {
        let start = marks.len().checked_sub(self.length)?;
        let mut gaps = marks[start..].iter().skip(1).map(|mark| mark.gap).zip(self.gaps.chars());
        let is_spaced_alike = gaps.all(|(theirs, ours)| theirs == ours || theirs == BREAK || ours == BREAK);
        (is_spaced_alike && digest(&marks[start..]) == self.digest).then_some(start)
    }
}

fn digest(marks: &[Mark]) -> String {
    fingerprint([marks.iter().rev().map(|mark| mark.character).collect::<String>()])
}
