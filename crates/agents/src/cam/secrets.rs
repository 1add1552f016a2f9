//! Answers that were secrets. A terminal may echo one, and a later snapshot would bring it back.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use sayso_model::redaction;

const MOST_REMEMBERED: usize = 64;

#[derive(Default)]
pub(super) struct Secrets(Mutex<VecDeque<String>>);

impl Secrets {
    pub fn remember(&self, secret: &str) {
        let mut secrets = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        secrets.push_front(secret.trim().to_owned());
        secrets.truncate(MOST_REMEMBERED);
    }

    /// A terminal's text as it may be stored and shown.
    pub fn masked(&self, text: &str) -> String {
        redaction::redact(&self.without_answers(text)).value
    }

    pub fn without_answers(&self, text: &str) -> String {
        let secrets = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Masking a `y` or a `no` would garble everything.
        let telling = secrets.iter().filter(|secret| secret.len() >= 4);
        telling.fold(text.to_owned(), |text, secret| text.replace(secret, redaction::MASK))
    }
}
