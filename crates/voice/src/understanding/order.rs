//! An order about a session: "stop the session in ledger", "把这个会话重命名为…".

use sayso_model::{Session, SessionStatus};

use super::{
    phrases::SAID,
    words::{Word, likeness, split, text_from},
};

const LEAST_LIKENESS: f64 = 0.7;

#[derive(Debug, Clone, PartialEq)]
pub enum Deed {
    Stop,
    Rename(String),
    Message(String),
}

pub struct Order {
    pub deed: Deed,
    /// Empty for "this session".
    name: Vec<Word>,
}

pub enum Found<'a> {
    Exactly(&'a Session),
    Probably(&'a Session),
    Several,
    None,
}

impl Order {
    pub fn of(text: &str) -> Option<Self> {
        let words = split(text);
        let (before, after) = SAID.session.around(&words)?;
        let before = SAID.around_a_name.skip(before);
        // What stands around the noun, once the verb is taken from the start or, as Chinese may have it, from behind.
        let without = |verbs: &super::phrases::Phrases| match verbs.after(before) {
            Some(before) => Some((before, after)),
            None => verbs.after(after).filter(|_| !text.is_ascii()).map(|after| (before, after)),
        };
        let with_text = |verbs| {
            let (before, after) = without(verbs)?;
            let (name, rest) = match SAID.before_text.around(after) {
                Some((name, rest)) if name.is_empty() || SAID.around_a_name.after(name).is_some() => (name, rest),
                _ => (&[][..], after),
            };
            Some((name_in(before, name), text_from(text, rest)?))
        };
        if SAID.warnings.around(before).is_some() && SAID.stop.after(before).is_none() {
            None
        } else if let Some((before, after)) = without(&SAID.stop) {
            Some(Self { deed: Deed::Stop, name: name_in(before, after) })
        } else if let Some((name, title)) = with_text(&SAID.rename) {
            Some(Self { deed: Deed::Rename(title.trim_end_matches(['.', '。', '"', '”']).to_owned()), name })
        } else {
            with_text(&SAID.message).map(|(name, message)| Self { deed: Deed::Message(message), name })
        }
    }

    /// By its project, title or agent. Without a name it is the `current` one, or the only one.
    pub fn session<'a>(&self, sessions: &'a [Session], current: Option<&str>) -> Found<'a> {
        let likeness_of = |session: &Session| match (&self.name[..], current) {
            ([], Some(current)) => f64::from(session.key == current),
            ([], None) => 1.0,
            (name, _) => {
                let names = session.project.iter().chain(&session.title).chain([&session.agent_name]);
                names.map(|known| likeness(name, &name_in(&split(known), &[]))).fold(0.0, f64::max)
            }
        };
        let running = || sessions.iter().filter(|session| session.status != SessionStatus::Ended);
        let best = running().map(likeness_of).fold(LEAST_LIKENESS, f64::max);
        let mut matching: Vec<_> = running().filter(|session| likeness_of(session) == best).collect();
        if matching.len() > 1 && self.deed == Deed::Stop {
            matching.retain(|session| session.status != SessionStatus::Idle);
            if matching.is_empty() {
                return Found::Several;
            }
        }
        match matching[..] {
            [] => Found::None,
            [only] if best == 1.0 => Found::Exactly(only),
            [only] => Found::Probably(only),
            _ => Found::Several,
        }
    }
}

fn name_in(before: &[Word], after: &[Word]) -> Vec<Word> {
    let (mut name, words) = (Vec::new(), [before, after].concat());
    let mut rest = SAID.around_a_name.skip(&words);
    while let Some((word, others)) = rest.split_first() {
        name.push(word.clone());
        rest = SAID.around_a_name.skip(others);
    }
    name
}
