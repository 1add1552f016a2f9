//! Settling a permission request without the person: by a rule, a grant, a repeat or the judge.
//!
//! Invariant: what triage says must be asked reaches none of them.

pub(crate) mod grants;
mod judging;
mod rater;
mod repeats;

pub(crate) use judging::Judging;
pub use judging::{Judge, Opinion};
pub use rater::{Rater, USER_RULES};
use sayso_model::{Actor, ActorKind, JudgeProvider, Profile, Request, Response, Result, Settings, Subject};
use sayso_triage::Layer;

use crate::{
    Inbox,
    requests::lifecycle::{Decision, write_arrival},
};

fn approval(kind: ActorKind, id: &str, why: String) -> Decision {
    Decision::respond(Response::approve(), Actor::automatic(kind, id), Some(why))
}

fn is_plain_command(request: &Request) -> bool {
    matches!(&request.body.subject, Subject::Command { command, .. } if sayso_triage::plain_words(command).is_some())
}

impl Inbox {
    /// Stores a rated arrival: as already approved, which returns the response, or as open.
    pub(crate) async fn admit_rated(
        &self,
        request: &mut Request,
        layer: Layer,
        settings: &Settings,
    ) -> Result<Option<Response>> {
        let may_be_settled = layer != Layer::MustAsk && !settings.triage_paused;
        if may_be_settled && layer == Layer::Safe {
            return self.admit_approved(request, by_rules(request), None).await;
        }
        if may_be_settled && let Some(response) = self.admit_under_grant(request).await? {
            return Ok(Some(response));
        }
        // Leaving the sandbox passes only by a grant made for that.
        let may_be_inferred = may_be_settled && settings.triage_profile != Profile::Off && !request.body.leaves_sandbox;
        let earlier = self.earlier_decisions(request).await?;
        if may_be_inferred && let Some(decision) = repeats::as_repeat(request, &earlier) {
            return self.admit_approved(request, decision, None).await;
        }
        request.body.allowed_before = repeats::worth_suggesting(&earlier);
        request.row.judging = may_be_inferred && is_for_the_judge(request, settings);
        self.admit(request).await?;
        if request.row.judging {
            self.consult_the_judge(request.clone(), settings.clone());
        }
        Ok(None)
    }

    /// The arrival and the decision are one transaction, so nobody ever sees the request open.
    /// `None` if the grant was revoked in the meantime, and then nothing is stored.
    async fn admit_approved(
        &self,
        request: &Request,
        decision: Decision,
        grant: Option<&str>,
    ) -> Result<Option<Response>> {
        let mut transaction = self.begin_decision(&decision).await?;
        if let Some(grant) = grant
            && !sayso_store::grants::count_use(&mut transaction, grant).await?
        {
            return Ok(None);
        }
        write_arrival(&mut transaction, request).await?;
        self.settle_in(transaction, request, &decision).await?;
        Ok(decision.response)
    }
}

fn by_rules(request: &Request) -> Decision {
    let reasons = &request.body.reasons;
    let mut texts: Vec<&str> = reasons.iter().map(|reason| reason.text.as_str()).collect();
    texts.dedup();
    approval(ActorKind::Rule, reasons.first().map_or("", |reason| &reason.rule), texts.join(" "))
}

fn is_for_the_judge(request: &Request, settings: &Settings) -> bool {
    let is_held_back = settings.triage_profile == Profile::Strict
        && matches!(request.body.subject, Subject::Command { .. })
        && !is_plain_command(request);
    settings.judge_provider != JudgeProvider::Off
        && !is_held_back
        && !request.row.sample
        && request.row.risk != Some(sayso_model::Risk::High)
}
