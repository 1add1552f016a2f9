//! What a terminal was sent, as plain text.

/// Drops colours, cursor movements, titles and links' addresses. Any other control character stays.
pub fn without_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\x1b' {
            plain.push(character);
            continue;
        }
        if characters.next_if_eq(&'[').is_some() {
            while characters.next_if(|next| matches!(next, ' '..='?')).is_some() {}
            characters.next_if(|next| matches!(next, '@'..='~'));
        } else if characters.next_if(|next| matches!(next, ']' | 'P' | 'X' | '^' | '_')).is_some() {
            // One that is never closed hides no more than the rest of its line.
            while characters.next_if(|next| !matches!(next, '\x07' | '\x1b' | '\n')).is_some() {}
            characters.next_if_eq(&'\x07');
        } else {
            while characters.next_if(|next| matches!(next, ' '..='/')).is_some() {}
            characters.next_if(|next| matches!(next, '0'..='~'));
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_text_remains() {
        assert_eq!(without_escapes("\x1b[38;5;2m好\x1b[0m\x1b(B\x1b[2K\x1b[?25l ok"), "好 ok");
        assert_eq!(without_escapes("\x1b]8;;http://a\x1b\\link\x1b]8;;\x07 \x1b]0;open\nnext\x1b"), "link \nnext");
    }
}
