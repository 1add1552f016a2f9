//! sed scripts, which can read, write and run things with `r`, `w` and `e`.

use super::{Effect, runs_commands};
use crate::arg::TOKEN;

/// `None` if the script cannot be read with certainty.
pub fn effects(script: &str) -> Option<Vec<Effect>> {
    let (mut rest, mut effects) = (script, Vec::new());
    loop {
        rest = skip_address(rest.trim_start_matches([';', ' ', '\t', '\n']))?;
        let mut characters = rest.chars();
        let Some(command) = characters.next() else { return Some(effects) };
        rest = characters.as_str();
        match command {
            '{' | '}' | '=' | 'd' | 'D' | 'g' | 'G' | 'h' | 'H' | 'n' | 'N' | 'p' | 'P' | 'x' | 'z' | 'F' => {}
            'l' | 'q' | 'Q' => rest = rest.trim_start_matches(|next: char| next == ' ' || next.is_ascii_digit()),
            // seds disagree on where a label ends. Ending it early finds the most commands after it.
            ':' | 'b' | 't' | 'T' => {
                rest = rest
                    .trim_start_matches(' ')
                    .trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
                // To BSD sed the whole line is the label, so a command here must not swallow the next line.
                if rest.split('\n').next()?.ends_with('\\')
                    || !(rest.is_empty() || rest.starts_with([';', '\n', ' ', '}']))
                {
                    return None;
                }
            }
            '#' => drop(take_line(&mut rest)),
            'a' | 'i' | 'c' => while ends_in_escape(take_line(&mut rest)) {},
            'r' | 'R' => effects.push(Effect::Reads(take_line(&mut rest).trim_start().to_owned())),
            'w' | 'W' => effects.push(Effect::Writes(take_line(&mut rest).trim_start().to_owned())),
            'e' => return Some(vec![runs_commands("sed")]),
            's' | 'y' => {
                let delimiter = rest.chars().next().filter(|next| next.is_ascii() && !"\\\n[]".contains(*next))?;
                rest = skip_delimited(&rest[1..], delimiter, command == 's')?;
                // The flags `w` and `e` are then read as the commands of the same name.
                rest = skip_delimited(rest, delimiter, false)?
                    .trim_start_matches(|flag: char| "gpiImM \t".contains(flag) || flag.is_ascii_digit());
            }
            _ => return None,
        }
    }
}

fn take_line<'a>(rest: &mut &'a str) -> &'a str {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    *rest = after;
    line
}

fn ends_in_escape(line: &str) -> bool {
    (line.len() - line.trim_end_matches('\\').len()) % 2 == 1
}

fn skip_address(mut rest: &str) -> Option<&str> {
    loop {
        rest =
            rest.trim_start_matches(|next: char| next.is_ascii_digit() || "$,~+! \t".contains(next) || next == TOKEN);
        let (delimiter, pattern) = match rest.as_bytes() {
            [b'/', ..] => ('/', &rest[1..]),
            [b'\\', delimiter, ..] if delimiter.is_ascii_punctuation() => (char::from(*delimiter), &rest[2..]),
            _ => return Some(rest),
        };
        rest = skip_delimited(pattern, delimiter, true)?.trim_start_matches(['I', 'M']);
    }
}

/// In a pattern, a delimiter inside `[…]` does not end it.
fn skip_delimited(text: &str, delimiter: char, is_pattern: bool) -> Option<&str> {
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '\\' => drop(characters.next()?),
            '[' if is_pattern => characters = skip_class(characters.as_str())?.chars(),
            found if found == delimiter => return Some(characters.as_str()),
            _ => {}
        }
    }
}

fn skip_class(text: &str) -> Option<&str> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut rest = text.strip_prefix(']').unwrap_or(text);
    loop {
        let at = rest.find(['[', ']'])?;
        rest = match &rest.as_bytes()[at..] {
            [b']', ..] => return Some(&rest[at + 1..]),
            [_, kind @ (b':' | b'.' | b'='), ..] => rest[at + 2..].split_once(&format!("{}]", char::from(*kind)))?.1,
            _ => &rest[at + 1..],
        };
    }
}
