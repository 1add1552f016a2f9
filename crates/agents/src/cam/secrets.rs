//! Answers that were secrets. A terminal may echo one, and a later snapshot would bring it back.

use std::{collections::VecDeque, sync::Mutex};

use sayso_model::{lock, redaction};

const MOST_REMEMBERED: usize = 64;

#[derive(Default)]
pub(super) struct Secrets(Mutex<VecDeque<String>>);

impl Secrets {
    pub fn remember(&self, secret: &str) {
        let mut secrets = lock(&self.0);
        secrets.push_front(secret.trim().to_owned());
        secrets.truncate(MOST_REMEMBERED);
    }

    /// A terminal's text as it may be stored and shown.
    pub fn masked(&self, text: &str) -> String {
        redaction::redact(&self.without_answers(text)).value
    }

    pub fn without_answers(&self, text: &str) -> String {
        let secrets = lock(&self.0);
        // Masking a `y` or a `no` would garble everything.
        let telling = secrets.iter().filter(|secret| secret.len() >= 4);
        telling.fold(text.to_owned(), |text, secret| text.replace(secret, redaction::MASK))
    }
}
