//! Asks at the terminal before a change.

use std::io;

use super::reply_words::Word;
use crate::context::{Done, Exit, Stop};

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
