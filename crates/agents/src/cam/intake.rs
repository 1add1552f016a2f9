//! Takes in what CAM posts. CAM never says that a prompt was answered, so each event is also a time to look.

use std::{path::Path, time::Duration};

use sayso_inbox::agent::{AgentEvent, Ask, Delivery, Happening, Reporter, Resolution, SessionFacts};
use sayso_model::{CancelReason, Kind as RequestKind, ProcessId, Request, Result, Subject};

use super::{
    AGENT_TYPE, cards,
    dialog::Call,
    event::{Event, Kind, Posted},
    files::Record,
    news, output,
    question::SHOWN_LINES,
    route::{HISTORY_LINES, Route},
    screen::Screen,
    secrets::Secrets,
    sought::Sought,
    stored,
};

/// The agent's hook waits for our answer, so a tmux that hangs must not hold it up.
const LOOKING_TIME: Duration = Duration::from_secs(8);
/// A prompt that has not appeared by now never will.
const TIME_TO_APPEAR: chrono::Duration = chrono::Duration::seconds(60);

pub(super) struct Intake {
    pub reporter: Reporter,
    pub secrets: Secrets,
}

/// An agent's pane at one moment.
struct Sight {
    facts: SessionFacts,
    text: Option<String>,
}

impl Intake {
    pub fn new(reporter: Reporter) -> Self {
        Self { reporter, secrets: Secrets::default() }
    }

    pub async fn take(&self, posted: Posted) -> Result<()> {
        let mut event = match posted {
            Posted::Message(message) => return self.reporter.tell(news::plain(&self.secrets.masked(&message))).await,
            Posted::Event(event) => *event,
        };
        let Sight { mut facts, text } = self.look(&event.agent_id, event.project_path.clone()).await?;
        let screen = text.as_deref().map(Screen::of);
        let has_ended_turn =
            event.kind == Kind::Stop || event.detail("notification_type").as_deref() == Some("idle_prompt");
        let open = self.retire_answered(&facts, screen.as_ref(), has_ended_turn).await?;

        let last_seen =
            event.snapshot.clone().or(text).map(|raw| self.secrets.masked(&output::last_lines(&raw, HISTORY_LINES)));
        if let Some(last_seen) = last_seen.as_deref().filter(|last_seen| !last_seen.is_empty()) {
            stored::keep_output(self.reporter.store(), &event.agent_id, last_seen).await?;
        }
        let happenings = match event.kind {
            Kind::PermissionRequest | Kind::WaitingForInput => {
                let ask = self.ask(&mut event, &facts, screen.as_ref())?;
                // CAM's watcher sees the dialog that its hook has already reported.
                let is_up = |open: &Request| {
                    open.row.kind == RequestKind::Permission
                        && screen.as_ref().is_some_and(|screen| Call::of(open).is_asked_on(screen))
                };
                let is_repeat = event.kind == Kind::WaitingForInput && open.iter().any(is_up);
                vec![if is_repeat { Happening::Other } else { Happening::Asks(Box::new(ask)) }]
            }
            _ => {
                let kept = stored::output(self.reporter.store(), &event.agent_id).await?;
                news::of(&event, kept.map(|kept| output::last_lines(&kept, SHOWN_LINES)), !open.is_empty())
            }
        };
        for happening in happenings {
            self.report(facts.clone(), happening).await?;
            facts = SessionFacts { session_id: facts.session_id, ..SessionFacts::default() };
        }
        Ok(())
    }

    pub async fn report(&self, session: SessionFacts, happening: Happening) -> Result<()> {
        self.reporter.report(AgentEvent { session, subagent: None, happening }).await
    }

    /// For what was answered while Sayso was closed.
    pub async fn retire_all_answered(&self) -> Result<()> {
        for session in self.reporter.live_sessions().await? {
            if !self.reporter.open_requests(&session.session_id).await?.is_empty() {
                let Sight { facts, text } = self.look(&session.session_id, None).await?;
                self.retire_answered(&facts, text.as_deref().map(Screen::of).as_ref(), false).await?;
            }
        }
        Ok(())
    }

    /// The card shows no earlier secret, while the pane is compared with the snapshot as it came.
    fn ask(&self, event: &mut Event, facts: &SessionFacts, screen: Option<&Screen>) -> Result<Ask> {
        let snapshot = event.snapshot.take();
        event.snapshot = snapshot.as_deref().map(|snapshot| self.secrets.without_answers(snapshot));
        event.message = event.message.as_deref().map(|message| self.secrets.without_answers(message));
        let mut ask = cards::of(event, facts.cwd.as_deref().map(Path::new));
        let question = match &ask.subject {
            Subject::Questions { questions } if event.kind == Kind::PermissionRequest => Some(&questions[0].text),
            Subject::Questions { .. } => event.message.as_ref().or(event.snapshot.as_ref()),
            _ => event.message.as_ref(),
        };
        let question = question.cloned();
        event.snapshot = snapshot;
        let call = Call {
            subject: &ask.subject,
            input: &ask.call.input,
            words: ask.words.as_deref(),
            cwd: facts.cwd.as_deref(),
        };
        let call = (!matches!(ask.subject, Subject::Questions { .. })).then_some(&call);
        let mut sought = Sought::new(event, question.as_deref(), call, screen);
        sought.pane = facts.process;
        let repeat_key = Some(cards::repeat_key(event, &ask));
        ask.delivery = Delivery::Adapter { address: serde_json::to_value(sought)?, repeat_key };
        Ok(ask)
    }

    async fn look(&self, agent_id: &str, project_path: Option<String>) -> Result<Sight> {
        let record = Record::of(agent_id);
        let known = self.reporter.live_sessions().await?.into_iter().find(|session| session.session_id == agent_id);
        let (known_cwd, environment) = known.map(|session| (session.cwd, session.environment)).unwrap_or_default();
        let mut folders = [project_path, record.project_path.clone(), known_cwd].into_iter().flatten();
        let cwd = folders.find(|folder| Path::new(folder).has_root());
        let mut facts = SessionFacts { session_id: agent_id.to_owned(), cwd, environment, ..SessionFacts::default() };
        facts.environment.extend(record.agent_type.clone().map(|kind| (AGENT_TYPE.to_owned(), kind)));
        let reading = async {
            let Ok(Route::Pane(pane)) = Route::to(agent_id, &record).await else { return None };
            facts.environment.extend(pane.environment());
            facts.process = sayso_ipc::process::identify(pane.pid());
            pane.text_with_history(HISTORY_LINES).await.ok()
        };
        let text = tokio::time::timeout(LOOKING_TIME, reading).await.ok().flatten();
        Ok(Sight { facts, text })
    }

    /// Closes the session's cards that its pane no longer shows, and returns the others.
    async fn retire_answered(
        &self,
        facts: &SessionFacts,
        screen: Option<&Screen>,
        has_ended_turn: bool,
    ) -> Result<Vec<Request>> {
        let mut still_open = Vec::new();
        for request in self.reporter.open_requests(&facts.session_id).await? {
            let is_answered = match screen {
                Some(screen) => has_left(&request, screen, facts.process, has_ended_turn)?,
                None => has_ended_turn && request.row.kind == RequestKind::Permission,
            };
            if !is_answered || request.call_id.is_none() {
                still_open.push(request);
                continue;
            }
            let (reason, why) = (CancelReason::AnsweredElsewhere, "Its terminal no longer shows it.".to_owned());
            let resolution = Resolution { call_id: request.call_id, reason, why, warning: None };
            self.report(facts.clone(), Happening::Resolved(resolution)).await?;
        }
        Ok(still_open)
    }
}

fn has_left(request: &Request, screen: &Screen, pane: Option<ProcessId>, has_ended_turn: bool) -> Result<bool> {
    let sought = Sought::of(request)?;
    let is_permission = request.row.kind == RequestKind::Permission;
    let was_due = sought.was_seen
        || (is_permission && (has_ended_turn || sayso_model::now() - request.row.created_at > TIME_TO_APPEAR));
    let is_another_pane = sought.pane.is_some() && pane.is_some() && sought.pane != pane;
    Ok(is_another_pane || (was_due && !sought.is_on(screen, is_permission.then(|| Call::of(request)).as_ref())))
}
