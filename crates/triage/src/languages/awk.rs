//! awk programs, which can run commands and use files with `system`, `|`, `>` and `getline`.

use super::{Effect, reads_environment, runs_commands};
use crate::{
    arg::{UNKNOWN, listed},
    verdict::Finding,
};

#[derive(PartialEq, Clone, Copy)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Pattern,
    Sign(char),
    Or,
}

/// `None` if the program cannot be read with certainty.
pub fn effects(program: &str) -> Option<Vec<Effect>> {
    let tokens = tokens(program)?;
    let (mut effects, mut depth, mut printing_at) = (Vec::new(), 0usize, None);
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            Token::Sign('|' | '@') => return Some(vec![runs_commands("awk")]),
            // `1system("…")` is a number and a call.
            Token::Name(name) if name.ends_with("system") && tokens.get(at + 1) == Some(&Token::Sign('(')) => {
                return Some(vec![runs_commands("awk")]);
            }
            Token::Name("ENVIRON") => effects.push(reads_environment()),
            Token::Name("ARGV" | "SYMTAB" | "extension") => effects.push(Effect::Reads(UNKNOWN.into())),
            Token::Name("print" | "printf") => printing_at = Some(depth),
            Token::Name("getline") => {
                let statement = tokens[at..].iter().take_while(|token| !matches!(token, Token::Sign(';' | '}')));
                if let Some(sign) = statement.take(64).position(|token| *token == Token::Sign('<')) {
                    effects.push(Effect::Reads(file(&tokens[at + sign + 1..])));
                } else if !matches!(
                    tokens[at + 1..],
                    [Token::Sign(';' | '}' | ')' | '\n'), ..]
                        | [Token::Name(_), Token::Sign(';' | '}' | ')' | '\n'), ..]
                ) {
                    effects.push(Effect::Other(Finding::undecided("unknown-path", "May read another file.")));
                }
            }
            Token::Sign('(' | '[') => depth += 1,
            Token::Sign(')' | ']') => depth = depth.checked_sub(1)?,
            Token::Sign(';' | '}') => printing_at = None,
            Token::Sign('>') if printing_at == Some(depth) && tokens.get(at + 1) != Some(&Token::Sign('>')) => {
                effects.push(Effect::Writes(file(&tokens[at + 1..])));
            }
            _ => {}
        }
    }
    Some(effects)
}

/// The file that an expression names, if it is one plain string.
fn file(expression: &[Token<'_>]) -> String {
    match expression {
        [Token::Text(path)] | [Token::Text(path), Token::Sign(';' | '}' | ')' | '\n'), ..]
            if !path.contains('\\') && !path.starts_with("/inet") =>
        {
            (*path).to_owned()
        }
        _ => UNKNOWN.into(),
    }
}

fn tokens(program: &str) -> Option<Vec<Token<'_>>> {
    let (mut rest, mut tokens) = (program, Vec::new());
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (token, next) = match first {
            ' ' | '\t' => (None, after),
            '\\' => (None, after.strip_prefix('\n')?),
            '#' => (None, after.trim_start_matches(|next| next != '\n')),
            '"' => delimited(after, '"').map(|(text, next)| (Some(Token::Text(text)), next))?,
            '/' if starts_pattern(&tokens, after)? => {
                let (pattern, next) = delimited(after, '/')?;
                // awks disagree on whether `/` ends a pattern inside `[…]`.
                let bare = pattern
                    .replace("\\\\", "")
                    .replace("\\[", "")
                    .replace("\\]", "")
                    .replace("[]", "[")
                    .replace("[^]", "[");
                (bare.matches('[').count() <= bare.matches(']').count() && bare.rfind('[') <= bare.rfind(']'))
                    .then_some((Some(Token::Pattern), next))?
            }
            '|' if after.starts_with('|') => (Some(Token::Or), &after[1..]),
            _ if first.is_ascii_alphabetic() || first == '_' => {
                let next = rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
                (Some(Token::Name(&rest[..rest.len() - next.len()])), next)
            }
            _ => (Some(Token::Sign(first)), after),
        };
        tokens.extend(token);
        rest = next;
    }
    Some(tokens)
}

/// Whether a `/` starts a pattern and does not divide. `None` where it could be either, and that could hide something.
fn starts_pattern(before: &[Token<'_>], after: &str) -> Option<bool> {
    let is_harmless_either_way = || {
        let line = after.split('\n').next().unwrap_or_default();
        !line.contains('/') || !line.contains(['"', '#'])
    };
    match before {
        [.., Token::Name(name)] if listed("print printf return case do else in exit", name) => Some(true),
        [.., Token::Sign(')')]
        | [.., Token::Sign('+'), Token::Sign('+')]
        | [.., Token::Sign('-'), Token::Sign('-')]
        | [.., Token::Name("length" | "getline")] => is_harmless_either_way().then_some(false),
        [.., Token::Name(_) | Token::Text(_) | Token::Pattern | Token::Sign(']' | '.' | '0'..='9')] => Some(false),
        _ => Some(true),
    }
}

fn delimited(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut characters = text.char_indices();
    loop {
        match characters.next()? {
            (_, '\\') => drop(characters.next()?),
            (_, '\n') => return None,
            (at, found) if found == delimiter => return Some((&text[..at], &text[at + 1..])),
            _ => {}
        }
    }
}
