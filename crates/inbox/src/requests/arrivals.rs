//! An agent asks: the request is rated, and then settled automatically or put before the person.

use std::{path::Path, sync::Arc};

use sayso_model::{Error, Kind, Preview, Reason, Request, Result, Risk, Session, Settings, Subject};
use sayso_triage::{Layer, Verdict};

use super::draft;
use crate::{
    Inbox, Project, Wait,
    agent::{Agent, Ask, Subagent},
    automatic::grants,
};

/// Up to this size, rating a command takes less time than handing it to another thread.
const QUICK_COMMAND_BYTES: usize = 2048;

/// An ask with what Sayso found out about it.
pub(crate) struct Assessed {
    pub ask: Box<Ask>,
    project: Project,
    settings: Settings,
    verdict: Verdict,
    preview: Option<Preview>,
}

impl Inbox {
    pub(crate) async fn assess(
        &self,
        agent: Arc<dyn Agent>,
        ask: Box<Ask>,
        cwd: &Path,
        project: &Project,
    ) -> Result<Assessed> {
        let (project, settings) = (project.clone(), self.settings());
        let context = self.0.rater.context(cwd, &project, settings.triage_profile);
        let is_quick = matches!(&ask.subject, Subject::Command { command, .. } if command.len() <= QUICK_COMMAND_BYTES);
        let assess = move || {
            let mut verdict = sayso_triage::judge(&ask.subject, &ask.call.input, &context);
            if ask.raised_by_own_rule {
                let text = "Your settings in the agent say to always ask about this.".to_owned();
                verdict.reasons.push(Reason {
                    rule: "agents-own-rule".to_owned(),
                    risk: Risk::Low,
                    text,
                    detail: None,
                    span: None,
                });
                verdict.layer = Layer::MustAsk;
            }
            Assessed { preview: agent.preview(&ask.call, &context.cwd), project, settings, verdict, ask }
        };
        if is_quick {
            return Ok(assess());
        }
        tokio::task::spawn_blocking(assess).await.map_err(|error| Error::failed(error.to_string()))
    }

    pub(crate) async fn arrive(
        &self,
        id: String,
        session: &Session,
        subagent: Option<Subagent>,
        assessed: Assessed,
    ) -> Result<Wait> {
        let listener = self.listen_as_requester(&id);
        let Assessed { ask, project, settings, verdict, preview } = assessed;
        let mut request = draft::new(id, ask.subject, ask.call.input, session.agent_name.clone(), Some(session));
        request.call_id = ask.call.id;
        request.row.expires_at = ask.hides_prompt.then(|| draft::after(&request, settings.hand_back_secs.get()));
        (request.body.subagent_id, request.row.subagent) =
            subagent.map(|subagent| (subagent.id, subagent.kind)).unzip();
        request.body.tool = Some(ask.call.tool);
        request.body.requester_words = ask.words;
        request.body.choices = ask.choices;
        request.body.preview = preview;
        request.body.repository = Some(project.repository.to_string_lossy().into_owned());
        if request.row.kind != Kind::Permission {
            self.admit(&request).await?;
            return Ok(Wait::for_decision(listener, None));
        }

        request.body.leaves_sandbox = sayso_triage::leaves_sandbox(&request.body.input);
        request.row.risk = Some(verdict.risk);
        request.row.signature = Some(grants::signature(&request, &project));
        match grants::why_never(&verdict, ask.raised_by_own_rule, &settings) {
            Some(reason) => request.body.no_grant_because = Some(reason.to_owned()),
            None if verdict.layer == Layer::Safe && !settings.triage_paused => {}
            None => request.body.grant_offers = grants::offers(&request),
        }
        draft::explain(&mut request, verdict.reasons);
        let response = self.admit_rated(&mut request, verdict.layer, &settings).await?;
        let settled = response.is_some().then_some(Request { response, ..request });
        Ok(Wait::for_decision(listener, settled))
    }
}
