//! Which of a request's own choices a text names.

use sayso_attention::language::Wording;
use sayso_model::{Choice, ChoiceInput, Response, ResponseKind, speech::Tongue};

use super::{
    phrases::{Phrases, SAID, found_in, say_yes},
    words::{Word, split, text_from},
};

#[derive(Debug, PartialEq)]
pub enum Decision {
    Respond(Response),
    /// Its text is still to be dictated.
    Dictate(ResponseKind),
}

impl Decision {
    /// The request may not take what this gives, as when a note is given where there can be none.
    pub fn of(text: &str, choices: &[Choice]) -> Option<Self> {
        let words = split(text);
        let plain = || {
            if say_yes(&words, &SAID.allow) {
                Some(Response::approve())
            } else if SAID.no.are_all_of(&words) {
                Some(Response::reject(None))
            } else {
                SAID.terminal.are_all_of(&words).then_some(Response::HandBack)
            }
        };
        let whole = plain().or_else(|| choices.iter().find_map(|choice| variant(&words, choice)));
        whole.map(Self::Respond).or_else(|| with_words(text, &words, choices))
    }
}

/// A variant goes by its id, and by what its label adds to a plain yes or no.
fn variant(words: &[Word], choice: &Choice) -> Option<Response> {
    let id = choice.variant.as_ref()?;
    let labels = Tongue::ALL.iter().map(|tongue| split(&Wording::of(*tongue).of_core(&choice.label)));
    // Only one yes is dropped: "accept edits" names a variant, and "edits" does not.
    let additions =
        labels.map(|label| SAID.fillers.skip(SAID.no.skip(SAID.allow.after(&label).unwrap_or(&label))).to_vec());
    let names = Phrases::literally(additions.chain([split(id)]).collect());
    let variant = Some(id.clone());
    match choice.response {
        ResponseKind::Approve => matches!(found_in(words, [&names, &SAID.yes, &SAID.allow]), Some([true, ..]))
            .then_some(Response::Approve { variant, edited_command: None, remember: None }),
        ResponseKind::Reject => matches!(found_in(words, [&names, &SAID.no]), Some([true, true]))
            .then_some(Response::Reject { variant, note: None }),
        _ => None,
    }
}

fn with_words(text: &str, words: &[Word], choices: &[Choice]) -> Option<Decision> {
    let opening = |phrases: &Phrases| phrases.after(words).or_else(|| phrases.after(SAID.fillers.skip(words)));
    let changes = |rest| {
        let text = text_from(text, rest).map(|text| Response::RequestChanges { text });
        text.map_or(Decision::Dictate(ResponseKind::RequestChanges), Decision::Respond)
    };
    if let Some(rest) = opening(&SAID.changes) {
        return Some(changes(rest));
    }
    let rest = SAID.no.skip(opening(&SAID.no)?);
    // In "deny it, because" the "it" goes. In "deny, it is too soon" it stays.
    let mut pauses = (0..=rest.len()).filter(|at| found_in(&rest[..*at], []).is_some()).map(|at| &rest[at..]);
    let reason = pauses.find_map(|rest| SAID.with_a_note.after(rest).or_else(|| SAID.because.after(rest)));
    let takes = |input| choices.iter().any(|choice| choice.input == Some(input));
    Some(match text_from(text, reason.unwrap_or(rest)) {
        _ if !takes(ChoiceInput::Note) && takes(ChoiceInput::Text) => changes(reason.unwrap_or(rest)),
        Some(note) => Decision::Respond(Response::reject(Some(note))),
        None => Decision::Dictate(ResponseKind::Reject),
    })
}
