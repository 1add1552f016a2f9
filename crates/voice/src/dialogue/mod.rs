//! The conversation: from what was heard to what is to be done. It does no I/O.
//!
//! Invariant: an answer is for the request that was read out, by its id. It is sent only once that reading, or the
//! reading back of the person's own words, has been spoken to its end.

mod answering;
mod expectation;
mod ordering;
#[cfg(test)]
mod tests;

pub use ordering::Errand;
use sayso_attention::language::Wording;
use sayso_model::{Request, Response, ResponseKind, Session, speech::Tongue};

use crate::{
    heard::Heard,
    reading,
    understanding::{self, Move},
};

pub struct Dialogue {
    tongue: Tongue,
    request: Option<Request>,
    /// To its questions so far.
    answers: Vec<Vec<String>>,
    stage: Stage,
    /// What the person is to answer now.
    prompt: String,
    told: Told,
    /// Sayso has since said something else to which a yes could be meant, so the next one is read back.
    is_sidetracked: bool,
    skipped: Vec<String>,
    /// The key of "this session".
    session: Option<String>,
}

#[derive(Clone)]
enum Stage {
    Choosing,
    Dictating(ResponseKind),
    Confirming(Proposal),
}

#[derive(Clone)]
enum Proposal {
    Response(Response),
    /// To one question.
    Answer(Vec<String>),
    Errand(Errand),
}

/// How far the prompt has been spoken.
#[derive(PartialEq)]
enum Told {
    Underway,
    CutOff,
    ToItsEnd,
}

#[derive(Debug, PartialEq)]
pub struct Turn {
    pub understood: Option<String>,
    pub step: Step,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Say(String),
    /// The oldest request that was not skipped is to be [presented](Dialogue::present).
    ReadNext,
    Send {
        id: String,
        response: Response,
    },
    /// The person is to decide the request in the window, and is told so in these words.
    Show(String),
    Run(Errand),
    End,
}

impl Dialogue {
    pub fn new(tongue: Tongue) -> Self {
        Self {
            tongue,
            request: None,
            answers: Vec::new(),
            stage: Stage::Choosing,
            prompt: String::new(),
            told: Told::CutOff,
            is_sidetracked: false,
            skipped: Vec::new(),
            session: None,
        }
    }

    pub fn tongue(&self) -> Tongue {
        self.tongue
    }

    pub fn wording(&self) -> Wording {
        Wording::of(self.tongue)
    }

    pub fn request_id(&self) -> Option<&str> {
        self.request.as_ref().map(|request| request.row.id.as_str())
    }

    pub fn has_skipped(&self, id: &str) -> bool {
        self.skipped.iter().any(|skipped| skipped == id)
    }

    /// From now on, answers are for this request. Gives what is to be read out.
    pub fn present(&mut self, request: Request) -> String {
        self.forget_the_request();
        self.session.clone_from(&request.row.session_key);
        self.prompt = reading::opening(&request, self.wording());
        (self.request, self.told) = (Some(request), Told::Underway);
        self.prompt.clone()
    }

    /// The last thing to say has been said, to its end.
    pub fn was_spoken(&mut self) {
        if self.told == Told::Underway {
            (self.told, self.is_sidetracked) = (Told::ToItsEnd, false);
        }
    }

    /// `None` is silence or noise.
    pub fn hear(&mut self, heard: Option<&Heard>, sessions: &[Session]) -> Turn {
        if self.told == Told::Underway {
            self.told = Told::CutOff;
        }
        let Some(heard) = heard else { return self.shrug("I did not catch that.") };
        // Noise may come out in any language, so only what makes sense changes the language.
        let before = std::mem::replace(&mut self.tongue, heard.tongue);
        let mut hearings = [heard.clone()].into_iter().chain(heard.alternatives());
        hearings.find_map(|heard| self.understand(&heard, sessions)).unwrap_or_else(|| {
            self.tongue = before;
            self.shrug("I did not understand that. For what you can say, say help.")
        })
    }

    fn understand(&mut self, heard: &Heard, sessions: &[Session]) -> Option<Turn> {
        let moving = Move::of(&heard.text);
        match (self.stage.clone(), moving) {
            (Stage::Choosing, _) => self
                .pick(heard)
                .or_else(|| moving.map(|moving| self.make(moving)))
                .or_else(|| self.order(heard, sessions))
                .or_else(|| self.decide(heard)),
            (_, Some(moving)) => Some(self.make(moving)),
            (Stage::Dictating(kind), None) => self.take_dictation(kind, &heard.text),
            (Stage::Confirming(proposal), None) => Some(self.confirm(proposal, heard)),
        }
    }

    fn make(&mut self, moving: Move) -> Turn {
        let (wording, answered) = (self.wording(), self.answers.len());
        let (name, step) = match moving {
            Move::Waiting => {
                self.skipped.clear();
                (wording.say("What is waiting"), self.move_on())
            }
            Move::Skip => {
                self.skipped.extend(self.request_id().map(str::to_owned));
                (wording.say("Skip"), self.move_on())
            }
            Move::Repeat => (wording.say("Repeat"), self.repeat("")),
            Move::Details => {
                let details = self.request.as_ref().map(|request| {
                    // Whoever cut the opening short has not heard who asks for what.
                    let is_known = self.told == Told::ToItsEnd && matches!(self.stage, Stage::Choosing);
                    let opening = if is_known { String::new() } else { reading::opening(request, wording) };
                    format!("{opening} {}", reading::details(request, answered, wording)).trim().to_owned()
                });
                (wording.say("Details"), details.map_or(Step::ReadNext, |details| self.ask(Stage::Choosing, details)))
            }
            Move::Back => {
                if matches!(self.stage, Stage::Choosing) {
                    self.answers.pop();
                }
                (wording.say("Go back"), self.choose_again(""))
            }
            Move::Cancel => {
                *self = Self::new(self.tongue);
                (wording.say("Cancel"), Step::End)
            }
            Move::Help => {
                let help = wording.say(
                    "Ask what is waiting. Then say allow it, deny it, or an option. You can also say skip, repeat, \
                     details, go back, or cancel.",
                );
                (wording.say("Help"), Step::Say(help.to_owned()))
            }
        };
        Turn { understood: Some(name.to_owned()), step }
    }

    /// Reads `what` back, to be sent on a yes.
    fn propose(&mut self, proposal: Proposal, what: String) -> Turn {
        let question =
            self.wording().say_with("{what}. Did I get that right?", &[("what", &crate::speakable::phrase(&what))]);
        Turn { understood: Some(what), step: self.ask(Stage::Confirming(proposal), question) }
    }

    fn confirm(&mut self, proposal: Proposal, heard: &Heard) -> Turn {
        let wording = self.wording();
        if understanding::objects(&heard.text) {
            let step = self.choose_again(wording.say("Nothing was sent."));
            return Turn { understood: Some(wording.say("No").to_owned()), step };
        }
        if self.told != Told::ToItsEnd {
            return self.insist();
        }
        if !(understanding::confirms(&heard.text) && heard.is_a_sure_yes(understanding::confirms)) {
            return self.shrug("Please say yes or no.");
        }
        self.stage = Stage::Choosing;
        let step = match proposal {
            Proposal::Response(response) => self.send(response),
            Proposal::Answer(answer) => self.note_answer(answer),
            Proposal::Errand(errand) => self.run(errand),
        };
        Turn { understood: Some(wording.say("Yes").to_owned()), step }
    }

    fn ask(&mut self, stage: Stage, prompt: String) -> Step {
        (self.stage, self.prompt, self.told) = (stage, prompt, Told::Underway);
        Step::Say(self.prompt.clone())
    }

    fn repeat(&mut self, preface: &str) -> Step {
        if self.prompt.is_empty() {
            return Step::ReadNext;
        }
        self.told = Told::Underway;
        Step::Say(format!("{preface} {}", self.prompt).trim().to_owned())
    }

    /// For an answer to what was not read to its end.
    fn insist(&mut self) -> Turn {
        Turn { understood: None, step: self.repeat(self.wording().say("Hear it to the end first.")) }
    }

    fn choose_again(&mut self, preface: &str) -> Step {
        self.stage = Stage::Choosing;
        self.prompt = self.own_prompt();
        if self.prompt.is_empty() && !preface.is_empty() { Step::Say(preface.to_owned()) } else { self.repeat(preface) }
    }

    /// What the request asks at this point. It is empty without one.
    fn own_prompt(&self) -> String {
        match (&self.request, self.answers.len()) {
            (None, _) => String::new(),
            (Some(request), 0) => reading::opening(request, self.wording()),
            (Some(request), answered) => reading::prompt(request, answered, self.wording()),
        }
    }

    fn move_on(&mut self) -> Step {
        self.forget_the_request();
        Step::ReadNext
    }

    fn forget_the_request(&mut self) {
        (self.request, self.stage, self.told) = (None, Stage::Choosing, Told::CutOff);
        self.answers.clear();
        self.prompt.clear();
    }

    /// Says why an answer cannot be taken.
    fn remark(&mut self, english: &str) -> Turn {
        self.is_sidetracked = true;
        self.shrug(english)
    }

    fn shrug(&self, english: &str) -> Turn {
        Turn { understood: None, step: Step::Say(self.wording().say(english).to_owned()) }
    }
}
