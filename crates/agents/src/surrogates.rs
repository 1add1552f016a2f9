//! JavaScript writes half an emoji as `\ud83d` when it cuts a string there. That is JSON, but Rust's parsers refuse it.

use std::{borrow::Cow, ops::RangeInclusive};

const HIGH: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW: RangeInclusive<u16> = 0xDC00..=0xDFFF;
const REPLACEMENT: &str = "\\uFFFD";
const ESCAPE_BYTES: usize = REPLACEMENT.len();

/// The JSON text with each lone surrogate replaced. Every offset stays the same.
pub fn mend(json: &str) -> Cow<'_, str> {
    let is_in = |range: RangeInclusive<u16>, at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES).and_then(|escape| escape.strip_prefix("\\u"));
        digits.and_then(|digits| u16::from_str_radix(digits, 16).ok()).is_some_and(|unit| range.contains(&unit))
    };
    let (mut mended, mut next) = (Cow::Borrowed(json), 0);
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        if is_in(HIGH, at) && is_in(LOW, at + ESCAPE_BYTES) {
            next = at + 2 * ESCAPE_BYTES;
        } else if is_in(HIGH, at) || is_in(LOW, at) {
            mended.to_mut().replace_range(at..at + ESCAPE_BYTES, REPLACEMENT);
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_half_without_its_other_half_is_replaced() {
        assert_eq!(mend(r#""\ud83d\ud83d\ude00\ude00 \\ud83d \u好""#), r#""\uFFFD\ud83d\ude00\uFFFD \\ud83d \u好""#);
    }
}
