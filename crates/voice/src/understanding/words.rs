//! Speech as words that can be compared, whatever the model made of their case and punctuation.

use pinyin::ToPinyin;

const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// A word in Latin letters, or one Chinese character.
#[derive(Debug, Clone)]
pub struct Word {
    /// In lower case, with a small number as digits.
    pub spelling: String,
    /// Without its tone.
    pinyin: Option<&'static str>,
    /// Where it starts in the text, in bytes.
    start: usize,
}

impl Word {
    pub fn sounds_like(&self, other: &Self) -> bool {
        self.spelling == other.spelling || (self.pinyin.is_some() && self.pinyin == other.pinyin)
    }
}

pub fn split(text: &str) -> Vec<Word> {
    let (mut words, mut is_inside) = (Vec::<Word>::new(), false);
    for (start, letter) in text.char_indices().filter(|(_, letter)| !matches!(letter, '\'' | '’')) {
        let pinyin = letter.to_pinyin().map(|sound| sound.plain());
        let continues = letter.is_alphanumeric() && pinyin.is_none();
        match words.last_mut() {
            Some(word) if continues && is_inside => word.spelling.extend(letter.to_lowercase()),
            _ if letter.is_alphanumeric() => {
                words.push(Word { spelling: letter.to_lowercase().collect(), pinyin, start })
            }
            _ => {}
        }
        is_inside = continues;
    }
    for word in &mut words {
        if let Some(number) = NUMBERS.iter().position(|name| *name == word.spelling) {
            word.spelling = number.to_string();
        }
    }
    words
}

/// The text from the first of `rest` on, as it was written.
pub fn text_from(text: &str, rest: &[Word]) -> Option<String> {
    rest.first().map(|word| text[word.start..].trim().to_owned())
}

/// From 0 to 1. Spaces do not count: "SQ Lite" is "SQLite".
pub fn likeness(one: &[Word], other: &[Word]) -> f64 {
    let sound = |words: &[Word]| words.iter().map(|word| word.pinyin.unwrap_or(&word.spelling)).collect::<String>();
    match (sound(one), sound(other)) {
        (one, other) if one.is_empty() || other.is_empty() => 0.0,
        (one, other) => strsim::normalized_levenshtein(&one, &other),
    }
}
