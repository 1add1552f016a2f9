//! Answers to the request that was read out.

use sayso_model::{Choice, Question, Response, ResponseKind};

use super::{Dialogue, Proposal, Stage, Step, Told, Turn};
use crate::{
    heard::Heard,
    reading::{self, needs_the_screen, questions_of},
    understanding::{self, Move, decision::Decision, options},
};

impl Dialogue {
    /// The response that a yes would now send, if it holds the person's own words.
    pub fn dictated_response(&self) -> Option<Response> {
        let questions = self.request.as_ref().map_or(0, |request| questions_of(request).len());
        match &self.stage {
            Stage::Confirming(Proposal::Response(response)) => response.words().map(|_| response.clone()),
            Stage::Confirming(Proposal::Answer(last)) if self.answers.len() + 1 == questions => {
                Some(Response::Answer { answers: [&self.answers[..], std::slice::from_ref(last)].concat() })
            }
            _ => None,
        }
    }

    pub fn awaits_a_yes(&self) -> bool {
        matches!(self.stage, Stage::Confirming(_))
    }

    pub(super) fn question(&self) -> Option<&Question> {
        questions_of(self.request.as_ref()?).get(self.answers.len())
    }

    pub(super) fn pick(&mut self, heard: &Heard) -> Option<Turn> {
        let question = self.question()?;
        // Words that were barely heard are more likely an option than free text.
        let from_plain = || {
            options::picks(heard.plain(), question)
                .filter(|_| !heard.is_clear() && !understanding::has_a_warning(&heard.text))
        };
        let picks = options::picks(&heard.text, question).or_else(from_plain)?;
        let is_also_a_move = Move::of(&heard.text).is_some();
        if is_also_a_move && !picks.are_exact {
            return None;
        }
        let label_of = |index: &usize| question.options.get(*index).map(|option| option.label.clone());
        let Some(labels) = picks.options.iter().map(label_of).collect::<Option<Vec<_>>>() else {
            return Some(self.remark("There is no such option."));
        };
        if labels.len() > 1 && !question.multiple {
            return Some(self.remark("This question takes only one option."));
        }
        let plainly = |text: &str| options::picks(text, question).map(|other| other.options == picks.options);
        let may_consent = labels.iter().any(|label| understanding::consents(label))
            || self.request.as_ref().is_some_and(|request| request.row.risk.is_some());
        let is_well_heard = match may_consent {
            true => heard.is_a_sure_yes(|plain| plainly(plain) == Some(true)),
            false => heard.is_clear() && !heard.may_be_negated() && plainly(heard.plain()) != Some(false),
        };
        let is_sure = picks.are_exact && !is_also_a_move && is_well_heard;
        Some(self.answer(labels, is_sure))
    }

    pub(super) fn decide(&mut self, heard: &Heard) -> Option<Turn> {
        let Some(request) = &self.request else {
            // An answer to nothing answers nothing, but shows that the person wants to hear what there is.
            return Decision::of(&heard.text, &[]).map(|_| Turn { understood: None, step: Step::ReadNext });
        };
        let choices = request.body.choices.clone();
        let decision = Decision::of(&heard.text, &choices);
        if let Some(question) = self.question() {
            // To a question, "yes" and "no, use tabs" are answers like any other.
            let leaves_it = understanding::declines(&heard.text);
            if !leaves_it && question.options_only && !needs_the_screen(request) {
                return Some(self.remark("This question takes only its options."));
            } else if !leaves_it && !needs_the_screen(request) {
                return understanding::dictated(&heard.text).map(|words| self.answer(vec![words], false));
            }
        }
        let response = match decision? {
            Decision::Respond(response) => response,
            Decision::Dictate(kind) => return Some(self.ask_for_words(kind, &choices)),
        };
        let is_the_same = |text: &str| Decision::of(text, &choices) == Some(Decision::Respond(response.clone()));
        let is_sure = match response {
            Response::Approve { .. } => heard.is_a_sure_yes(is_the_same) && !self.is_sidetracked,
            _ => heard.is_clear() && response.words().is_none(),
        };
        Some(self.respond(response, is_sure))
    }

    pub(super) fn take_dictation(&mut self, kind: ResponseKind, text: &str) -> Option<Turn> {
        let text = understanding::dictated(text)?;
        let is_a_note = kind == ResponseKind::Reject;
        Some(
            self.respond(
                if is_a_note { Response::reject(Some(text)) } else { Response::RequestChanges { text } },
                false,
            ),
        )
    }

    fn ask_for_words(&mut self, kind: ResponseKind, choices: &[Choice]) -> Turn {
        let wording = self.wording();
        let Some(choice) = choices.iter().find(|choice| choice.response == kind && choice.input.is_some()) else {
            return self.remark("This request does not take that answer.");
        };
        if self.told != Told::ToItsEnd {
            return self.insist();
        }
        let question = match kind {
            ResponseKind::Reject => wording.say("What is your reason?"),
            _ => wording.say("What should change?"),
        };
        let step = self.ask(Stage::Dictating(kind), question.to_owned());
        Turn { understood: Some(wording.of_core(&choice.label)), step }
    }

    fn respond(&mut self, response: Response, is_sure: bool) -> Turn {
        let wording = self.wording();
        let Some(request) = &self.request else { return Turn { understood: None, step: Step::ReadNext } };
        let accepting = |response: &Response| request.body.choices.iter().find(|choice| choice.accepts(response));
        let approves = response.kind() == ResponseKind::Approve;
        let choice = accepting(&response);
        if approves && (needs_the_screen(request) || choice.is_some_and(|choice| choice.confirm)) {
            let label = choice.map(|choice| wording.of_core(&choice.label));
            return self.show(label);
        }
        let Some(choice) = choice else {
            return match response.kind() == ResponseKind::Reject && accepting(&Response::reject(None)).is_some() {
                true => self.propose(
                    Proposal::Response(Response::reject(None)),
                    wording.say("This agent takes only a plain no").to_owned(),
                ),
                false => self.remark("This request does not take that answer."),
            };
        };
        let label = wording.of_core(&choice.label);
        let what = response.words().map_or_else(|| label.clone(), |words| format!("{label}: {words}"));
        if self.told != Told::ToItsEnd && matches!(self.stage, Stage::Choosing) {
            self.insist()
        } else if is_sure {
            Turn { understood: Some(what), step: self.send(response) }
        } else {
            self.propose(Proposal::Response(response), what)
        }
    }

    fn answer(&mut self, answer: Vec<String>, is_sure: bool) -> Turn {
        let what = self.wording().say_with("Your answer: {answer}", &[("answer", &answer.join(", "))]);
        if self.request.as_ref().is_some_and(needs_the_screen) {
            self.show(Some(what))
        } else if self.told != Told::ToItsEnd {
            self.insist()
        } else if is_sure {
            Turn { understood: Some(what), step: self.note_answer(answer) }
        } else {
            self.propose(Proposal::Answer(answer), what)
        }
    }

    pub(super) fn note_answer(&mut self, answer: Vec<String>) -> Step {
        let noted = crate::speakable::phrase(&answer.join(", "));
        self.answers.push(answer);
        match &self.request {
            Some(request) if self.question().is_some() => {
                let next = reading::prompt(request, self.answers.len(), self.wording());
                self.ask(Stage::Choosing, format!("{noted}. {next}"))
            }
            _ => self.send(Response::Answer { answers: self.answers.clone() }),
        }
    }

    pub(super) fn send(&mut self, response: Response) -> Step {
        let id = self.request_id().map(str::to_owned);
        self.forget_the_request();
        id.map_or(Step::ReadNext, |id| Step::Send { id, response })
    }

    fn show(&mut self, understood: Option<String>) -> Turn {
        self.is_sidetracked = true;
        let why = self.wording().say("That has to be confirmed on the screen. Nothing was sent.");
        Turn { understood, step: Step::Show(why.to_owned()) }
    }
}
