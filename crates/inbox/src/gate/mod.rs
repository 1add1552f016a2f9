//! The one gate.
//!
//! Invariant: every read or change that a surface asks for passes [`Inbox::invoke`]. Handlers are private to
//! their declarations, and only this module and the approval queue call them.

mod approvals;
mod registry;

pub(crate) use approvals::{Approvals, Terms};
pub use registry::Registry;
use sayso_model::{
    Actor, Caller, Change, Error, Event, NoticeKind, Outcome, Policy, Preview, RequestRow, Result, Topic,
};
use sayso_store::{Durability, history};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{Action, Call, Inbox, Mirrored, notices, requests::draft};

impl Inbox {
    /// Resolves the alias, validates, looks up the policy, and then runs, queues or refuses the call.
    pub async fn invoke(&self, caller: &Caller, action: &str, args: Value) -> Result<Outcome> {
        self.invoke_until(caller, action, args, CancellationToken::new()).await
    }

    /// As [`Self::invoke`]. An action that only waits gives up when `hung_up` fires; any other runs to its end,
    /// even if this future is dropped.
    pub async fn invoke_until(
        &self,
        caller: &Caller,
        action: &str,
        args: Value,
        hung_up: CancellationToken,
    ) -> Result<Outcome> {
        let call = Call { inbox: self.clone(), caller: caller.clone(), hung_up, approved: None };
        let (inbox, name) = (self.clone(), action.to_owned());
        let passing = self.0.tasks.spawn(async move { inbox.noting_faults(inbox.pass(call, &name, args).await) });
        passing.await.map_err(|error| Error::failed(format!("{action} stopped unexpectedly: {error}")))?
    }

    /// For a caller that needs the result now: anything but `executed` is an error.
    pub async fn call<T: DeserializeOwned>(&self, caller: &Caller, action: &str, args: Value) -> Result<T> {
        Ok(serde_json::from_value(result_of(action, self.invoke(caller, action, args).await?)?)?)
    }

    async fn pass(&self, call: Call, name: &str, mut args: Value) -> Result<Outcome> {
        let action = self.0.registry.resolve(name)?;
        let ruling = self.rules().ruling_for(&action.facts, &call.caller);
        // Before validation, so that an agent's attempt is reported even if its arguments are wrong.
        if ruling.policy == Policy::Disabled {
            self.report_attempt(&call.caller, action).await?;
            return Ok(Outcome::Disabled { reason: ruling.reason });
        }
        let terms = Terms::take_from(&mut args)?;
        let summary = (action.summary)(&args)?;
        let mirrored = self.mirrored_target(&call, action, &args).await?;
        let why_it_asks = match (ruling.policy, &action.asks_when) {
            (Policy::Ask, _) => Some(ruling.reason),
            (_, Some(asks_when)) if mirrored.is_none() => asks_when(call.clone(), &args).await?,
            _ => None,
        };
        if let Some(why_it_asks) = why_it_asks {
            let id = self.propose(call, action, args, why_it_asks, terms).await?;
            return Ok(Outcome::Queued { id });
        }
        if let Some(about) = mirrored {
            return self.forward(&call.caller, action, &about, args).await;
        }
        let (actor, surface) = (Actor::from(&call.caller), call.caller.surface);
        let result = (action.execute)(call, &args).await?;
        if action.facts.recorded {
            tracing::info!(action = action.facts.id, %surface, "performed");
            self.record(Event::Performed, &actor, action, &summary).await;
        }
        Ok(Outcome::Executed { result })
    }

    /// The owner keeps the record. This inbox notes what its own person did there.
    async fn forward(&self, caller: &Caller, action: &Action, about: &Mirrored, args: Value) -> Result<Outcome> {
        let mirrors = self.mirrors_for(caller).ok_or_else(|| Error::unavailable("Linking is off"))?;
        let (id, mut summary) = (action.facts.id, (action.summary)(&args)?);
        let outcome = mirrors.forward(about, caller, id, args).await?;
        if let Outcome::Executed { result } = &outcome {
            let answered = (id == "request.answer").then(|| RequestRow::deserialize(result).ok()).flatten();
            if let Some(row) = &answered {
                summary = format!("{} ({})", about.label, row.fate());
            }
            if answered.is_some() || action.facts.recorded {
                self.record(Event::Performed, &caller.into(), action, &format!("{}: {summary}", about.machine.name))
                    .await;
            }
        }
        Ok(outcome)
    }

    /// Fails as the gate would if the action is off for this caller.
    pub(crate) async fn ensure_enabled(&self, caller: &Caller, name: &str) -> Result<&Action> {
        let action = self.0.registry.resolve(name)?;
        let ruling = self.rules().ruling_for(&action.facts, caller);
        if ruling.policy == Policy::Disabled {
            self.report_attempt(caller, action).await?;
            return Err(Error::refused(ruling.reason));
        }
        Ok(action)
    }

    pub(crate) async fn preview(&self, call: Call, action: &Action, args: &Value) -> Result<Preview> {
        if let Some(Mirrored { machine, id, label, .. }) = self.mirrored_target(&call, action, args).await? {
            let targets = vec![format!("{}: {label}", machine.name)];
            return Ok(Preview { targets, fingerprint: Some(id), ..Preview::default() });
        }
        match &action.preview {
            Some(preview) => preview(call, args).await,
            None => (action.summary)(args).map(|_| Preview::default()),
        }
    }

    async fn report_attempt(&self, caller: &Caller, action: &Action) -> Result<()> {
        if !(caller.surface.is_agent() && action.facts.reserved_for_people) {
            return Ok(());
        }
        let (asker, session) = self.requester(caller).await?;
        let title = format!("{asker} tried to {}", action.facts.title.to_lowercase());
        let body = format!("Sayso refused: only you can use {}. Check what led the agent to try.", action.facts.id);
        let notice = notices::notice(NoticeKind::Refused, &title, Some(&body));
        tracing::warn!(action = action.facts.id, surface = %caller.surface, "refused an agent");
        self.record(Event::Refused, &caller.into(), action, &title).await;
        self.post(notices::from_requester(notice, asker, session.as_ref())).await
    }

    /// What happened has happened: a failure to record it must not be reported as the action's own.
    async fn record(&self, event: Event, actor: &Actor, action: &Action, summary: &str) {
        let id = action.facts.id;
        let entry =
            history::NewEntry { at: sayso_model::now(), event, actor, note: None, request_id: None, action: Some(id) };
        let recording = async {
            let mut transaction = self.store().begin(Durability::Process).await?;
            history::append_listed(&mut transaction, &entry, &draft::summarise(summary), &[summary]).await?;
            transaction.commit().await
        };
        match recording.await {
            Ok(()) => self.publish(Change::of(Topic::History)),
            Err(error) => tracing::error!(%error, action = id, "could not record an action"),
        }
    }
}

fn result_of(action: &str, outcome: Outcome) -> Result<Value> {
    match outcome {
        Outcome::Executed { result } => Ok(result),
        Outcome::Queued { .. } => Err(Error::refused(format!("{action} waits for approval in the inbox"))),
        Outcome::Disabled { reason } => Err(Error::refused(reason)),
    }
}
