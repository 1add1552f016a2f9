//! Orders about a session, which become actions.

use sayso_model::Session;
use serde_json::{Value, json};

use super::{Dialogue, Proposal, Step, Told, Turn};
use crate::{
    heard::Heard,
    understanding::order::{Deed, Found, Order},
};

/// A call to make through the gate.
#[derive(Debug, Clone, PartialEq)]
pub struct Errand {
    pub action: &'static str,
    pub args: Value,
}

impl Dialogue {
    pub(super) fn order(&mut self, heard: &Heard, sessions: &[Session]) -> Option<Turn> {
        let order = Order::of(&heard.text)?;
        let (session, is_exact) = match order.session(sessions, self.session.as_deref()) {
            Found::Exactly(session) => (session, true),
            Found::Probably(session) => (session, false),
            Found::Several => return Some(self.remark("Several sessions fit. Name one by its project or its title.")),
            Found::None => return Some(self.remark("I know no running session of that name.")),
        };
        let name = session.project.as_ref().or(session.title.as_ref()).unwrap_or(&session.agent_name);
        let say = |english, text: &str| self.wording().say_with(english, &[("name", name), ("text", text)]);
        let (action, mut args, what) = match &order.deed {
            Deed::Stop => ("session.stop", json!({}), say("Stop the session in {name}", "")),
            Deed::Rename(title) => {
                ("session.title.set", json!({ "title": title }), say("Rename the session in {name} to: {text}", title))
            }
            Deed::Message(text) => {
                ("session.message.send", json!({ "text": text }), say("Tell the session in {name}: {text}", text))
            }
        };
        args["session_id"] = session.key.as_str().into();
        let errand = Errand { action, args };
        Some(match order.deed == Deed::Stop && is_exact && heard.is_clear() {
            true => Turn { understood: Some(what), step: self.run(errand) },
            false => self.propose(Proposal::Errand(errand), what),
        })
    }

    /// The last thing said was about the errand, so the request is read again before it takes an answer.
    pub(super) fn run(&mut self, errand: Errand) -> Step {
        (self.prompt, self.told) = (self.own_prompt(), Told::CutOff);
        Step::Run(errand)
    }
}
