//! What a text means. Nothing here knows where it came from, or acts on it.
//!
//! Invariant: a yes is a whole utterance of known phrases. One unknown word, and so any negation, makes it none.

pub mod decision;
pub mod options;
pub mod order;
mod phrases;
mod words;

use phrases::{Phrases, SAID, found_in, say_yes};
use words::split;

const NEARLY_THE_SAME: f64 = 0.8;

/// It moves about in the conversation, and answers nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Waiting,
    Skip,
    Repeat,
    Details,
    Back,
    Cancel,
    Help,
}

impl Move {
    pub fn of(text: &str) -> Option<Self> {
        let words = split(text);
        Self::phrases().into_iter().find(|(phrases, _)| phrases.are_all_of(&words)).map(|(_, found)| found)
    }

    fn phrases() -> [(&'static Phrases, Self); 7] {
        [
            (&SAID.waiting, Self::Waiting),
            (&SAID.skip, Self::Skip),
            (&SAID.repeat, Self::Repeat),
            (&SAID.details, Self::Details),
            (&SAID.back, Self::Back),
            (&SAID.cancel, Self::Cancel),
            (&SAID.help, Self::Help),
        ]
    }
}

/// A yes to what was read back. "Allow" is none, since what was read back may be a denial.
pub fn confirms(text: &str) -> bool {
    say_yes(&split(text), &SAID.send)
}

pub fn objects(text: &str) -> bool {
    let words = split(text);
    SAID.no.are_all_of(&words) || SAID.no.after(SAID.fillers.skip(&words)).is_some()
}

/// It turns a question down, which a plain "no" does not.
pub fn declines(text: &str) -> bool {
    let words = split(text);
    SAID.terminal.are_all_of(&words) || SAID.declining.after(SAID.fillers.skip(&words)).is_some()
}

/// Its words say yes, but it asks or muses, or one of them may be a misheard no: "Run it?", "对了", "Allow it now".
pub fn is_hedged(text: &str) -> bool {
    text.contains(['?', '？']) || opens_oddly(text) || SAID.hedges.around(&split(text)).is_some()
}

/// Whether a hearing speaks against a yes that the other hearing has.
pub fn casts_doubt(text: &str) -> bool {
    opens_oddly(text) || objects(text) || Move::of(text).is_some()
}

fn opens_oddly(text: &str) -> bool {
    let words = split(text);
    SAID.fillers.after(SAID.openers.skip(&words)).is_some() && SAID.yes.after(&words).is_none()
}

pub fn is_a_plain_no(text: &str) -> bool {
    SAID.no.are_all_of(&split(text))
}

pub fn sound_alike(one: &str, other: &str) -> bool {
    words::likeness(&split(one), &split(other)) >= NEARLY_THE_SAME
}

/// A long word, or one that is spelled out, counts as several.
pub fn count_words(text: &str) -> usize {
    const LETTERS_IN_A_WORD: usize = 5;
    split(text).iter().map(|word| word.spelling.len().div_ceil(LETTERS_IN_A_WORD)).sum()
}

/// The move or the no that `text` nearly is. It is never a yes.
pub fn nearest_harmless(text: &str) -> Option<String> {
    let words = split(text);
    let unfilled =
        (0..=words.len()).find(|at| found_in(&words[*at..], []).is_some()).map_or(&words[..], |at| &words[..at]);
    let harmless = Move::phrases().map(|(phrases, _)| phrases).into_iter().chain([&SAID.no, &SAID.terminal]);
    let rated = harmless
        .flat_map(Phrases::each)
        .map(|phrase| (words::likeness(phrase, &words).max(words::likeness(phrase, unfilled)), phrase));
    let (_, nearest) =
        rated.filter(|(likeness, _)| *likeness >= NEARLY_THE_SAME).max_by(|one, other| one.0.total_cmp(&other.0))?;
    Some(nearest.iter().map(|word| word.spelling.as_str()).collect::<Vec<_>>().join(" "))
}

/// Whether an option of this label would give consent.
pub fn consents(label: &str) -> bool {
    [&SAID.yes, &SAID.allow, &SAID.send].iter().any(|phrases| phrases.around(&split(label)).is_some())
}

pub fn has_a_warning(text: &str) -> bool {
    SAID.warnings.around(&split(text)).is_some()
}

/// By more than mishearing a word would explain, so that `other` has left something out.
pub fn is_much_longer(text: &str, other: &str) -> bool {
    let letters = |text| split(text).iter().map(|word| word.spelling.len()).sum::<usize>();
    letters(text) > letters(other) * 5 / 4 + 4
}

/// One short word sounds like many others: "allow" like "hello", "允许" like "运输".
pub fn is_brief(text: &str) -> bool {
    let words = split(text);
    words.len() <= if words.iter().all(|word| word.spelling.is_ascii()) { 1 } else { 2 }
}

/// Whether `text` is three words or more out of `spoken`.
pub fn echoes(text: &str, spoken: &str) -> bool {
    let words = split(text);
    words.len() >= 3 && split(spoken).windows(words.len()).any(|part| words::likeness(part, &words) > 0.85)
}

/// Free text, without the "my answer is" that may open it.
pub fn dictated(text: &str) -> Option<String> {
    let words = split(text);
    words::text_from(text, SAID.dictating.after(&words).unwrap_or(&words))
}
