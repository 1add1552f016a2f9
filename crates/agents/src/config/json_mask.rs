//! Hides the values in a JSON text before it goes into a preview, which is stored and shown.
//!
//! A secret can sit under any key, in a command line or in a comment, so this lists what may be seen instead.

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};
use serde_json::Value;

pub const HIDDEN: &str = "•••";

/// Keeps the lines, the punctuation, the keys and the values that occur in `public`.
pub fn mask(text: &str, public: &[Value]) -> String {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut tokens = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        tokens.push((token, scanner.token_start()..scanner.token_end()));
    }

    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for (index, (token, range)) in tokens.iter().enumerate() {
        let source = &text[range.clone()];
        let is_key = matches!(tokens.get(index + 1), Some((Token::Colon, _)));
        let is_public = || serde_json::from_str(source).is_ok_and(|value| public.iter().any(|one| holds(one, &value)));
        masked += &text[copied..range.start];
        match token {
            Token::String(_) if !is_key && !is_public() => masked += &format!("\"{HIDDEN}\""),
            Token::Number(_) if !is_public() => masked += HIDDEN,
            Token::CommentLine(_) => masked += &format!("// {HIDDEN}"),
            Token::CommentBlock(_) => masked += &format!("/* {HIDDEN}{} */", "\n".repeat(source.matches('\n').count())),
            _ => masked += source,
        }
        copied = range.end;
    }
    masked.extend(text[copied..].chars().take_while(|character| character.is_whitespace()));
    masked
}

fn holds(tree: &Value, scalar: &Value) -> bool {
    match tree {
        Value::Object(object) => object.values().any(|value| holds(value, scalar)),
        Value::Array(list) => list.iter().any(|value| holds(value, scalar)),
        leaf => leaf == scalar,
    }
}
