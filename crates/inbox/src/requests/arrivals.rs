//! An agent asks: the request is rated, and then settled by a grant or put before the person.

use std::{path::Path, sync::Arc};

use sayso_model::{Kind, Preview, Reason, Request, Result, Risk, Session, Subject};
use sayso_triage::{Context, Layer, Verdict};

use super::draft;
use crate::{
    Inbox, Wait,
    agent::{Agent, Ask, Subagent},
    grants,
    project::Project,
};

/// Up to this size, rating a command takes less time than handing it to another thread.
const QUICK_COMMAND_BYTES: usize = 2048;

/// An ask with what Sayso found out about it.
pub(crate) struct Assessed {
    pub ask: Box<Ask>,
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
        let mut context = Context::new(cwd.to_owned(), project.root.clone(), self.0.user_home.clone());
        context.sayso_home = Some(self.0.data_folder.clone());
        let is_quick = matches!(&ask.subject, Subject::Command { command, .. } if command.len() <= QUICK_COMMAND_BYTES);
        let assess = move || {
            let verdict = with_the_agents_guards(sayso_triage::judge(&ask.subject, &ask.call.input, &context), &ask);
            Assessed { preview: agent.preview(&ask.call, &context.cwd), verdict, ask }
        };
        if is_quick {
            return Ok(assess());
        }
        tokio::task::spawn_blocking(assess).await.map_err(|error| sayso_model::Error::failed(error.to_string()))
    }

    pub(crate) async fn arrive(
        &self,
        id: String,
        session: &Session,
        subagent: Option<Subagent>,
        assessed: Assessed,
    ) -> Result<Wait> {
        let listener = self.listen_as_requester(&id);
        let request = self.draft_arrival(id, session, subagent, assessed);
        if let Some(settled) = self.admit_under_grant(&request).await? {
            return Ok(Wait::for_decision(listener, Some(settled)));
        }
        self.admit(&request).await?;
        Ok(Wait::for_decision(listener, None))
    }

    fn draft_arrival(&self, id: String, session: &Session, subagent: Option<Subagent>, assessed: Assessed) -> Request {
        let Assessed { ask, verdict, preview } = assessed;
        let settings = self.settings();
        let mut request = draft::new(id, ask.subject, ask.call.input, session.agent_name.clone(), Some(session));
        request.call_id = ask.call.id;
        request.row.expires_at = ask.hides_prompt.then(|| draft::after(&request, settings.hand_back_secs.get()));
        (request.body.subagent_id, request.row.subagent) =
            subagent.map(|subagent| (subagent.id, subagent.kind)).unzip();
        request.body.tool = Some(ask.call.tool);
        request.body.requester_words = ask.words;
        request.body.leaves_sandbox = ask.leaves_sandbox;
        request.body.choices = ask.choices;
        request.body.preview = preview;
        if request.row.kind == Kind::Permission {
            request.row.risk = Some(verdict.risk);
            match grants::why_never(&verdict, ask.raised_by_own_rule, &settings) {
                Some(reason) => request.body.no_grant_because = Some(reason.to_owned()),
                None => request.body.grant_offers = grants::offers(&request),
            }
            draft::explain(&mut request, verdict.reasons);
        }
        request
    }
}

/// Adds what triage cannot see in the call itself.
fn with_the_agents_guards(mut verdict: Verdict, ask: &Ask) -> Verdict {
    let mut add = |rule: &str, risk: Risk, text: &str| {
        let reason = Reason { rule: rule.to_owned(), risk, text: text.to_owned(), detail: None, span: None };
        let position = verdict.reasons.partition_point(|earlier| earlier.risk >= risk);
        verdict.reasons.insert(position, reason);
        verdict.risk = verdict.risk.max(risk);
    };
    if ask.leaves_sandbox {
        add("leaves-sandbox", Risk::Medium, "Runs outside the agent's sandbox.");
    }
    if ask.raised_by_own_rule {
        add("agents-own-rule", Risk::Low, "Your settings in the agent say to always ask about this.");
        verdict.layer = Layer::MustAsk;
    } else if ask.leaves_sandbox && verdict.layer == Layer::Safe {
        verdict.layer = Layer::Undecided;
    }
    verdict
}
