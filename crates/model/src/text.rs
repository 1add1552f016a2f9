//! Agent text is text: whatever could hide or reorder what a person reads is made visible.

use std::fmt::Write;

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// Control, invisible and bidirectional characters. Newlines and tabs are among them.
pub fn is_hidden(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_control();
    }
    // Fillers and variation selectors count as letters and marks, yet draw nothing. U+FE0F is left to emoji.
    let draws_nothing = matches!(character, '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
        | '\u{180B}'..='\u{180F}' | '\u{2800}' | '\u{3164}' | '\u{FE00}'..='\u{FE0E}' | '\u{FFA0}'
        | '\u{E0000}'..='\u{E0FFF}');
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    draws_nothing || matches!(character.general_category(), Control | Format | LineSeparator | ParagraphSeparator)
}

/// For a block of text: keeps newlines and tabs, and spells out the other hidden characters.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) && !matches!(character, '\n' | '\t') {
            let _ = write!(shown, "⟨U+{:04X}⟩", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// For one line: newlines are marked too, so that a second command cannot hide below the first.
pub fn visible_line(text: &str) -> String {
    visible(text).replace('\n', " ⏎ ").replace('\t', " ")
}

/// JSON escapes only the first 32 control characters by itself. This escapes the rest, in compact JSON.
pub fn escape_hidden_in_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_hidden(character) {
            escaped.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// For the text between the tags of HTML or XML.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// At most `limit` characters, the last of which is an ellipsis if something was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

pub fn first_line(text: &str) -> Option<&str> {
    text.lines().map(str::trim).find(|line| !line.is_empty())
}

/// The text of a file as editors and shells save it: UTF-8 with or without a byte order mark, or UTF-16 with one.
pub fn decode_file(bytes: Vec<u8>) -> crate::Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).map_err(|_| crate::Error::invalid("it is not valid UTF-16; save it as UTF-8"))
    };
    match bytes.as_slice() {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).map(str::to_owned).map_err(|error| {
            let line = rest[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count() + 1;
            crate::Error::invalid(format!("line {line} is not UTF-8; save the file as UTF-8"))
        }),
    }
}

/// The start of an id, which is enough to name it on the command line.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_are_spelled_out() {
        assert_eq!(visible("ls\x1b[2K\r\u{202E}x\u{200B}\n好"), "ls⟨U+001B⟩[2K⟨U+000D⟩⟨U+202E⟩x⟨U+200B⟩\n好");
        assert_eq!(visible_line("ls\nrm x"), "ls ⏎ rm x");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("允许允许", 4), "允许允许");
        assert_eq!(shorten("允许允许了", 4), "允许允…");
    }
}
