//! An agent asks: the rated request is settled automatically or put before the person.

use sayso_model::{Kind, Reason, Request, Response, Result, Session};
use sayso_store::requests;
use sayso_triage::Layer;

use super::{assessment::Assessed, draft};
use crate::{
    Inbox, Receipt, Wait,
    agent::{Delivery, Subagent},
    automatic::grants,
};

const CANNOT_BE_ALLOWED: &str = "“Don't ask again” is not offered: this can be allowed only in its terminal.";

impl Inbox {
    pub(crate) async fn arrive(
        &self,
        id: String,
        session: &Session,
        subagent: Option<Subagent>,
        assessed: Assessed,
    ) -> Result<Receipt> {
        let by_adapter = match &assessed.ask.delivery {
            Delivery::Adapter { repeat_key: Some(key), .. } if self.is_asked_already(session, key).await? => {
                return Ok(Receipt::Done(None));
            }
            delivery => matches!(delivery, Delivery::Adapter { .. }),
        };
        let listener = self.listen_as_requester(&id);
        let settled = self.admit_ask(id, session, subagent, assessed).await?;
        if by_adapter {
            self.carry(listener);
            return Ok(Receipt::Done(None));
        }
        Ok(Receipt::Waiting(Wait::for_decision(listener, settled)))
    }

    async fn is_asked_already(&self, session: &Session, repeat_key: &str) -> Result<bool> {
        let open = requests::open_in_session(self.store().reader(), &session.key).await?;
        Ok(open.iter().any(|request| request.body.repeat_key.as_deref() == Some(repeat_key)))
    }

    /// The request, if it was settled on arrival.
    async fn admit_ask(
        &self,
        id: String,
        session: &Session,
        subagent: Option<Subagent>,
        assessed: Assessed,
    ) -> Result<Option<Request>> {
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
        if let Delivery::Adapter { address, repeat_key } = ask.delivery {
            (request.body.reply_to, request.body.repeat_key) = (Some(address), repeat_key);
        }
        if request.row.kind != Kind::Permission {
            // A yes to a question can run something too, and then its risk decides who may say it.
            if !ask.concerns.is_empty() || !ask.also.is_empty() {
                request.row.risk = Some(verdict.risk);
                let reasons = verdict.reasons.into_iter().filter(|why| why.rule != "question" && why.rule != "plan");
                request.body.reasons = reasons.map(|why| Reason { span: None, ..why }).collect();
            }
            self.admit(&request).await?;
            return Ok(None);
        }

        draft::mention_others(&mut request, ask.also.len());
        request.body.leaves_sandbox = ask.leaves_sandbox;
        request.row.risk = Some(verdict.risk);
        request.row.signature = Some(grants::signature(&request, &project));
        let can_be_allowed = request.body.choices.iter().any(|choice| choice.accepts(&Response::approve()));
        let layer = if can_be_allowed { verdict.layer } else { Layer::MustAsk };
        match grants::why_never(&verdict, ask.raised_by_own_rule, &settings) {
            _ if !can_be_allowed => request.body.no_grant_because = Some(CANNOT_BE_ALLOWED.to_owned()),
            Some(reason) => request.body.no_grant_because = Some(reason.to_owned()),
            None if layer == Layer::Safe && !settings.triage_paused => {}
            None => request.body.grant_offers = grants::offers(&request),
        }
        draft::explain(&mut request, verdict.reasons);
        let response = self.admit_rated(&mut request, layer, &settings).await?;
        Ok(response.is_some().then_some(Request { response, ..request }))
    }
}
