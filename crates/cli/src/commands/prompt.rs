//! What a command asks at the terminal.

use std::io::{self, IsTerminal, Read};

use sayso_model::{Error, Result, text};

use super::reply_words::Word;
use crate::context::{Done, Exit, Stop};

/// Far more than any key, so that the inbox is the one to say what is too long.
const MOST_READ: u64 = 64 * 1024;

pub fn confirm(question: &str, yes: bool) -> Done {
    if yes {
        return Ok(());
    }
    eprint!("{question} [y/N] ");
    match io::stdin().lines().next() {
        Some(Ok(line)) if Word::of(&line) == Some(Word::Yes) => Ok(()),
        Some(_) => Err(Stop::new(Exit::Refused, "Nothing was changed")),
        None => Err(Stop::new(Exit::Error, "Nothing was changed, since nobody answered. Pass --yes to go ahead")),
    }
}

pub fn read_key() -> Result<String> {
    let unreadable = |error| Error::failed(format!("Cannot read the key: {error}"));
    if io::stdin().is_terminal() {
        return rpassword::prompt_password("Key (not shown): ").map_err(unreadable);
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_READ).read_to_end(&mut bytes).map_err(unreadable)?;
    text::decode_file(bytes)
}
