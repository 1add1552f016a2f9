//! The words to which the model should lean at this point. Without them it mishears most commands of one word.

use sayso_attention::language::Wording;
use sayso_model::{
    ResponseKind, Session, SessionStatus,
    speech::{Expectation, Tongue},
    text,
};

use super::{Dialogue, Stage};
use crate::{reading, speakable::phrase};

const MOST_NAMES: usize = 6;
const LONGEST_NAME: usize = 40;

impl Dialogue {
    pub fn expectation(&self, sessions: &[Session]) -> Expectation {
        let [english, chinese] =
            [Tongue::English, Tongue::Chinese].map(|tongue| self.likely(Wording::of(tongue), sessions));
        Expectation { tongue: self.tongue, english, chinese }
    }

    fn likely(&self, wording: Wording, sessions: &[Session]) -> String {
        match self.stage {
            Stage::Dictating(_) => return wording.say("What should change?").to_owned(),
            Stage::Confirming(_) => return wording.say("Yes. No. Don't send. Repeat. Cancel.").to_owned(),
            Stage::Choosing => {}
        }
        let mut projects: Vec<_> = sessions
            .iter()
            .filter(|session| session.status != SessionStatus::Ended)
            .filter_map(|session| session.project.as_deref())
            .take(MOST_NAMES)
            .collect();
        projects.sort_unstable();
        projects.dedup();
        let mut likely =
            vec![wording.say("What's waiting? Skip. Repeat. Details. Cancel. Rename this session.").to_owned()];
        if !projects.is_empty() {
            likely
                .push(wording.say_with("Stop the session in {name}", &[("name", &short(&projects.join(", ")))]) + ".");
        }
        if let Some(question) = self.question() {
            likely.push(wording.say("Option one, two or three. The first, second or third one.").to_owned());
            likely.extend(question.options.iter().map(|option| short(&option.label) + "."));
        } else if let Some(request) = &self.request {
            let is_special = |kind, variant: bool| kind == ResponseKind::RequestChanges || variant;
            let special =
                request.body.choices.iter().filter(|choice| is_special(choice.response, choice.variant.is_some()));
            likely.extend(special.map(|choice| reading::label(choice, wording) + "."));
            likely.push(wording.say("Answer in the terminal. Allow. Approve. Deny. Reject. Don't allow.").to_owned());
        }
        likely.join(" ")
    }
}

fn short(name: &str) -> String {
    phrase(&text::shorten(name, LONGEST_NAME))
}
