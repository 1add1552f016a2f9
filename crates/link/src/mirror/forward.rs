//! The mirrors as the core uses them: to list, and to pass a call to the owner.
//!
//! Invariant: a call is sent once, over a connection that is open now. Nothing waits for a machine to come back.

use std::time::Duration;

use async_trait::async_trait;
use sayso_inbox::{Mirrored, Mirrors, Target};
use sayso_model::{
    Caller, Error, ErrorCode, Notice, Outcome, Request, RequestDetail, RequestRow, Result, Session, State, lock,
};
use serde_json::{Value, json};

use super::{adopt_row, owners_key};
use crate::{
    Link,
    wire::{Question, Thing},
};

/// An approved action may take a while. A machine that has gone is noticed sooner than this.
const TIME_TO_REPLY: Duration = Duration::from_secs(120);

#[async_trait]
impl Mirrors for Link {
    fn rows(&self) -> Vec<RequestRow> {
        self.mirrors.gather(|thing, machine| {
            let Thing::Request(detail) = thing else { return None };
            let (Request { row, body, .. }, machine) = (&detail.request, machine());
            let is_to_answer = machine.as_ref()?.share.is_none() || !body.choices.is_empty();
            is_to_answer.then(|| RequestRow { machine, ..row.clone() })
        })
    }

    fn requests(&self) -> Vec<Request> {
        self.mirrors.gather(|thing, machine| {
            let Thing::Request(detail) = thing else { return None };
            let mut request = detail.request.clone();
            request.row.machine = machine();
            Some(request)
        })
    }

    fn sessions(&self) -> Vec<Session> {
        self.mirrors.gather(|thing, machine| {
            let Thing::Session(session) = thing else { return None };
            Some(Session { machine: machine(), ..(**session).clone() })
        })
    }

    fn notices(&self) -> Vec<Notice> {
        self.mirrors.gather(|thing, machine| {
            let Thing::Notice(notice) = thing else { return None };
            Some(Notice { machine: machine(), ..(**notice).clone() })
        })
    }

    fn find(&self, target: Target, name: &str) -> Vec<Mirrored> {
        self.mirrors.find(target, name)
    }

    async fn forward(&self, about: &Mirrored, caller: &Caller, action: &str, mut args: Value) -> Result<Outcome> {
        if let Some(result) = self.answer_from_the_copy(about, action) {
            return Ok(Outcome::Executed { result });
        }
        let Mirrored { machine, target, id, .. } = about;
        let name = &machine.name;
        let conversation = self.contacts.with(&machine.id, |contact| contact.conversation.clone());
        let unreachable = || Error::unavailable(format!("{name} is unreachable, so nothing was sent"));
        let conversation = conversation.filter(|_| machine.reachable).ok_or_else(unreachable)?;
        args[target.argument()] = if *target == Target::Session { owners_key(id) } else { id }.into();
        let (origin, from_notification) = (caller.surface, caller.from_notification);
        let question = Question::Invoke { action: action.to_owned(), args, origin, from_notification };
        let patience = if action == "approval.wait" { Duration::MAX } else { TIME_TO_REPLY };
        let reply = match tokio::time::timeout(patience, conversation.exchange::<Outcome>(&question)).await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) if error.code == ErrorCode::Invalid => return Err(error),
            _ => {
                conversation.hang_up();
                return Err(Error::unavailable(format!(
                    "The connection to {name} was lost before it replied. It may have got this, and nothing will be sent again"
                )));
            }
        };
        self.take_in(about, action, reply)
    }
}

impl Link {
    fn answer_from_the_copy(&self, about: &Mirrored, action: &str) -> Option<Value> {
        match action {
            "request.get" => {
                let mirrors = lock(&self.mirrors.0);
                let (Thing::Request(detail), _) =
                    mirrors.get(&about.machine.id)?.things.get(&(about.target, about.id.clone()))?
                else {
                    return None;
                };
                let mut detail = detail.clone();
                detail.request.row.machine = Some(about.machine.clone());
                Some(json!(detail))
            }
            "request.list" if !about.machine.reachable => Some(json!(self.open_in_session(about))),
            _ => None,
        }
    }

    fn open_in_session(&self, session: &Mirrored) -> Vec<Request> {
        let mut open = self.requests();
        open.retain(|request| request.row.session_key.as_ref() == Some(&session.id));
        open.sort_by_key(|request| request.row.created_at);
        open
    }

    /// Whatever the reply holds must be about what was asked, since the window answers by the id that it shows.
    fn take_in(&self, about: &Mirrored, action: &str, reply: Result<Outcome>) -> Result<Outcome> {
        let mut mirrors = lock(&self.mirrors.0);
        let Some(mirror) = mirrors.get_mut(&about.machine.id) else {
            return Err(Error::unavailable("That machine is no longer linked"));
        };
        let key = (about.target, about.id.clone());
        let adopted = |mut request: Request| {
            adopt_row(&mut request.row, &about.machine);
            request
        };
        let pinned = |mut request: Request| {
            request.row.id.clone_from(&about.id);
            adopted(request)
        };
        let result = match reply {
            Ok(Outcome::Executed { result }) => result,
            Err(error) if error.code == ErrorCode::AlreadyDecided => {
                mirror.remove(&key);
                return Err(error);
            }
            Ok(Outcome::Queued { id }) if uuid::Uuid::try_parse(&id).is_ok() && about.machine.share.is_none() => {
                mirror.remember(&id);
                return Ok(Outcome::Queued { id });
            }
            other => return other,
        };
        let result = match action {
            "request.answer" => {
                mirror.remove(&key);
                json!(pinned(serde_json::from_value(result)?))
            }
            "notice.dismiss" => {
                mirror.remove(&key);
                result
            }
            "request.get" => {
                let RequestDetail { request, history } = serde_json::from_value(result)?;
                json!(RequestDetail { request: pinned(request), history })
            }
            "request.list" => {
                let mut listed: Vec<Request> = serde_json::from_value(result)?;
                let is_mirrored = |row: &RequestRow| mirror.things.contains_key(&(Target::Request, row.id.clone()));
                listed.retain(|request| request.row.state != State::Open || is_mirrored(&request.row));
                json!(Vec::from_iter(listed.into_iter().map(adopted)))
            }
            _ => result,
        };
        Ok(Outcome::Executed { result })
    }
}
