//! An agent's events. They are outside policy: they can open and retire requests, and can never approve one.

use std::{path::Path, sync::Arc};

use sayso_model::{
    CancelReason, Error, HookOutput, PROBE_PREFIX, Report, Request, Result, SAMPLE_SESSION_PREFIX, Session,
    SessionStatus, text,
};
use sayso_store::{requests, sessions};

use super::Live;
use crate::{
    Inbox, Wait,
    agent::{Agent, AgentEvent, Happening, SessionFacts, Subagent},
    project::Project,
};

const LONGEST_TITLE: usize = 80;
const LONGEST_MESSAGE: usize = 4_000;
/// An event that changes nothing else is stored only this often, since most are on the hook's hot path.
const LAST_SEEN_PRECISION: chrono::Duration = chrono::Duration::seconds(30);

pub enum Receipt {
    /// The hook is done once it has printed this.
    Done(Option<HookOutput>),
    Waiting(Wait),
}

impl Inbox {
    pub async fn report(&self, report: Report) -> Result<Receipt> {
        let agent = self.agent(&report.agent)?.clone();
        if report.event.get().starts_with(PROBE_PREFIX) {
            return Ok(Receipt::Done(Some(HookOutput::Reply(report.event.get().to_owned()))));
        }
        self.noting_faults(self.take(&agent, agent.interpret(&report)?, report.id, report.resumed).await)
    }

    /// `id` is for the request, if the event brings one.
    pub(crate) async fn take(
        &self,
        agent: &Arc<dyn Agent>,
        event: AgentEvent,
        id: String,
        resumed: bool,
    ) -> Result<Receipt> {
        let AgentEvent { session: facts, subagent, happening } = event;
        let key = sayso_model::session_key(agent.id(), &facts.session_id);
        if resumed && let Some(request) = requests::get(self.store().reader(), &id).await? {
            return self.resume(&request, &key, &happening);
        }
        let cwd = facts.cwd.as_deref().map(Path::new);
        let project = cwd.map(|cwd| self.0.rater.project(cwd, facts.started_in.as_deref().map(Path::new)));
        // An agent that is switched off is still followed, so that its commands are known as an agent's.
        let is_on = self.settings().has_on(agent.id());
        // Reading files and parsing take time, and must not hold up other sessions' events.
        let (happening, assessed) = match happening {
            Happening::Asks(_) if !is_on => (Happening::WaitsInTerminal, None),
            Happening::Asks(ask) => {
                (Happening::Other, Some(self.assess(agent.clone(), ask, cwd.zip(project.as_ref())).await?))
            }
            other => (other, None),
        };

        let mut all_live = self.0.live.lock().await;
        let stored = sessions::as_stored(self.store().reader(), &key).await?;
        let mut session = stored.clone().unwrap_or_else(|| first_seen(key.clone(), agent.as_ref(), &facts));
        let live = all_live.entry(key.clone()).or_default();
        // What a hook repeats after a restart may be many turns old.
        if !resumed || stored.is_none() {
            if subagent.is_none() {
                self.check_mode(live, facts.mode.as_deref()).await?;
            }
            learn(&mut session, facts, project.as_ref(), subagent.is_none());
        }
        if assessed.is_some() {
            set_working(&mut session, subagent.as_ref());
        }
        let mut receipt = self.apply(agent, happening, subagent.as_ref(), &mut session, live).await?;
        let now = sayso_model::now();
        if stored.as_ref() != Some(&session) || (now - session.last_seen_at).abs() > LAST_SEEN_PRECISION {
            session.last_seen_at = now;
            self.save_session(&session).await?;
        }
        if let Some(mut assessed) = assessed {
            let subagent_id = subagent.as_ref().map(|subagent| subagent.id.as_str());
            let call = &mut assessed.ask.call;
            call.id = call.id.take().or_else(|| live.calls.claim(call, subagent_id));
            receipt = self.arrive(id, &session, subagent, assessed).await?;
        }
        match session.status {
            SessionStatus::Ended => drop(all_live.remove(&key)),
            _ => self.keep_watching(agent, &session, live),
        }
        Ok(receipt)
    }

    fn resume(&self, request: &Request, key: &str, happening: &Happening) -> Result<Receipt> {
        let is_same_call = matches!(happening, Happening::Asks(ask) if ask.call.input == request.body.input);
        if !is_same_call || request.row.session_key.as_deref() != Some(key) {
            return Err(Error::invalid("That id belongs to another request"));
        }
        if request.body.reply_to.is_some() {
            return Ok(Receipt::Done(None));
        }
        Ok(Receipt::Waiting(Wait::for_decision(self.listen_as_requester(&request.row.id), None)))
    }

    async fn apply(
        &self,
        agent: &Arc<dyn Agent>,
        happening: Happening,
        subagent: Option<&Subagent>,
        session: &mut Session,
        live: &mut Live,
    ) -> Result<Receipt> {
        let key = &session.key.clone();
        let subagent_id = subagent.map(|subagent| subagent.id.as_str());
        let is_this_agents = |request: &Request| request.body.subagent_id.as_deref() == subagent_id;
        let halt = if live.stop_requested { agent.halt(&happening) } else { None };
        match happening {
            Happening::Started if session.status == SessionStatus::Ended => session.status = SessionStatus::Idle,
            Happening::Prompted(prompt) => {
                set_working(session, None);
                if let Some(prompt) = prompt {
                    live.stop_requested = false;
                    live.calls.clear();
                    live.hook_messages_in_a_row = 0;
                    session.title = session.title.take().or_else(|| as_title(&prompt));
                }
            }
            Happening::CallStarted(call) => {
                set_working(session, subagent);
                live.calls.start(&call, subagent_id);
            }
            Happening::Resolved(resolution) => {
                stop_waiting(session);
                self.resolve(key, resolution).await?;
            }
            Happening::CallEnded { call, error } => {
                stop_waiting(session);
                if !live.calls.end(&call) {
                    self.call_ended(key, &call, subagent_id, error).await?;
                }
            }
            Happening::CallsOver(calls) => {
                stop_waiting(session);
                calls.iter().for_each(|call| _ = live.calls.end(call));
                self.calls_over(key, &calls, subagent_id).await?;
            }
            // An open card already shows the session as waiting, and stops showing it when it is answered.
            Happening::WaitsInTerminal
                if session.status != SessionStatus::Ended
                    && requests::count_open(self.store().reader(), Some(key)).await?.1 == 0 =>
            {
                session.status = SessionStatus::Waiting;
            }
            Happening::TurnEnded { message, work_continues } => {
                live.stop_requested &= work_continues;
                session.last_message = message.map(|message| text::shorten(&message, LONGEST_MESSAGE));
                session.status = if work_continues { SessionStatus::Working } else { SessionStatus::Idle };
                let awaits_the_person = !work_continues && !session.unattended && self.settings().has_on(agent.id());
                session.turn_ended_at = awaits_the_person.then(sayso_model::now);
                self.retire_cards(key, CancelReason::AnsweredElsewhere, "The turn ended.", is_this_agents).await?;
            }
            Happening::Interrupted if session.status != SessionStatus::Ended => {
                live.stop_requested = false;
                session.status = SessionStatus::Idle;
                self.retire_cards(key, CancelReason::Withdrawn, "The turn was interrupted.", is_this_agents).await?;
            }
            Happening::SubagentEnded if subagent.is_some() => {
                self.retire_cards(key, CancelReason::AnsweredElsewhere, "The subagent ended.", is_this_agents).await?;
            }
            Happening::AwaitsMessage if !session.unattended => return Ok(Receipt::Waiting(live.await_message())),
            Happening::Tells(news) => self.tell_about(session, news).await?,
            Happening::Failed(news) => {
                self.end_session(session).await?;
                self.tell_about(session, news).await?;
            }
            Happening::Ended => self.end_session(session).await?,
            _ => {}
        }
        if halt.is_some() && subagent.is_none() {
            session.status = SessionStatus::Idle;
        }
        Ok(Receipt::Done(halt))
    }

    /// The agent does not say when it skips a change of mode. Its next event shows it.
    async fn check_mode(&self, live: &mut Live, mode: Option<&str>) -> Result<()> {
        let Some(mode) = mode else { return Ok(()) };
        let Some((plan, promised)) = live.expected_mode.take().filter(|(_, promised)| *promised != mode) else {
            return Ok(());
        };
        let explanation = format!(
            "The plan is approved, but {} is in {mode} mode, not {promised}. It switches only to a mode that the \
             session was started with permission to use.",
            plan.asker
        );
        self.warn_about(&plan, "The agent skipped the mode change", &explanation).await
    }
}

fn first_seen(key: String, agent: &dyn Agent, facts: &SessionFacts) -> Session {
    let now = sayso_model::now();
    Session {
        machine: None,
        key,
        session_id: facts.session_id.clone(),
        agent: agent.id().to_owned(),
        agent_name: agent.name().to_owned(),
        title: None,
        status: SessionStatus::Idle,
        cwd: None,
        project: None,
        branch: None,
        mode: None,
        unattended: false,
        sample: facts.session_id.starts_with(SAMPLE_SESSION_PREFIX),
        last_message: None,
        turn_ended_at: None,
        started_at: now,
        last_seen_at: now,
        transcript_path: None,
        process: None,
        environment: Default::default(),
    }
}

fn learn(session: &mut Session, facts: SessionFacts, project: Option<&Project>, is_main_agent: bool) {
    if let Some(project) = project {
        session.project = Some(project.name());
        session.branch.clone_from(&project.branch);
    }
    session.title = session.title.take().or_else(|| facts.title.as_deref().and_then(as_title));
    session.cwd = facts.cwd.or(session.cwd.take());
    session.transcript_path = facts.transcript_path.or(session.transcript_path.take());
    session.mode = facts.mode.filter(|_| is_main_agent).or(session.mode.take());
    session.process = facts.process.or(session.process);
    session.unattended = facts.unattended;
    if !facts.environment.is_empty() {
        session.environment = facts.environment;
    }
}

fn as_title(prompt: &str) -> Option<String> {
    text::first_line(prompt).map(|line| text::shorten(line, LONGEST_TITLE))
}

/// A subagent's work does not take back the main agent's "Your turn".
fn set_working(session: &mut Session, subagent: Option<&Subagent>) {
    if subagent.is_none() || session.turn_ended_at.is_none() {
        session.status = SessionStatus::Working;
        session.turn_ended_at = None;
    }
}

fn stop_waiting(session: &mut Session) {
    if session.status == SessionStatus::Waiting {
        session.status = SessionStatus::Working;
    }
}
