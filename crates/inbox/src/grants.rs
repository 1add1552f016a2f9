//! "Don't ask again".
//!
//! Invariant: a grant covers only requests that could themselves have been offered one. High risk, whatever triage
//! says must be asked, and what the person's own rule in the agent raised have no offers, so no grant reaches them.

use sayso_model::{
    Actor, ActorKind, Change, Error, Grant, GrantOffer, Reach, Request, Response, Result, Risk, Scope, Settings,
    Subject, Topic, text,
};
use sayso_store::{Transaction, grants, requests};
use sayso_triage::{Layer, Verdict};

use crate::{
    Inbox, fingerprint, new_id,
    requests::lifecycle::{Decision, write_arrival},
};

const LONGEST_PATTERN: usize = 400;

pub(crate) fn why_never(verdict: &Verdict, raised_by_own_rule: bool, settings: &Settings) -> Option<&'static str> {
    if verdict.risk == Risk::High {
        Some("“Don't ask again” is not offered for high risk: a saved rule would let the next one run unseen.")
    } else if raised_by_own_rule {
        Some("“Don't ask again” is not offered: your settings in the agent say to always ask about this.")
    } else if verdict.layer == Layer::MustAsk {
        Some("“Don't ask again” is not offered: Sayso always asks about this.")
    } else if !settings.grants_enabled {
        Some("“Don't ask again” is switched off in the settings.")
    } else {
        None
    }
}

pub(crate) fn offers(request: &Request) -> Vec<GrantOffer> {
    let tool = tool_of(request);
    let call = text::shorten(&request.body.subject.describe(request.row.cwd.as_deref()), LONGEST_PATTERN);
    let offer = |reach, pattern: &str, label: &str, covered: String| GrantOffer {
        reach,
        scope: Scope::Session,
        pattern: pattern.to_owned(),
        label: label.to_owned(),
        description: format!("{covered}, until this session ends. High risk is still asked."),
    };
    let mut offers = Vec::new();
    if let Subject::Command { command, .. } = &request.body.subject {
        offers.push(offer(
            Reach::Exact,
            &call,
            "This exact command",
            "Allows the same command in the same folder".into(),
        ));
        if let Some(prefix) = sayso_triage::grant_prefix(command) {
            let covered = format!(
                "Allows any single command that starts with “{prefix}”, with no chain, pipe, redirect or substitution"
            );
            offers.push(offer(Reach::Prefix, &prefix, "Commands that start with", covered));
        }
    } else {
        offers.push(offer(Reach::Exact, &call, "This exact call", "Allows the same call with the same input".into()));
    }
    offers.push(offer(Reach::Tool, &tool, "Every use of", format!("Allows every use of the tool {tool}")));
    offers
}

/// Leaving the sandbox counts as another tool, so that only a grant made for that covers it.
fn tool_of(request: &Request) -> String {
    let tool = request.body.tool.as_deref().unwrap_or_default();
    if request.body.leaves_sandbox { format!("{tool} outside the sandbox") } else { tool.to_owned() }
}

/// A command's description is the agent's to vary, so only the command counts.
fn exact_matcher(request: &Request) -> String {
    let call = match &request.body.subject {
        Subject::Command { command, .. } => command.clone(),
        _ => {
            let mut input = request.body.input.clone();
            input.sort_all_objects();
            input.to_string()
        }
    };
    fingerprint([call.as_str(), request.row.cwd.as_deref().unwrap_or_default()])
}

fn covers(grant: &Grant, request: &Request) -> bool {
    let is_in_scope = request.row.session_key.as_ref() == Some(&grant.holder);
    if request.body.grant_offers.is_empty() || !is_in_scope || grant.tool != tool_of(request) {
        return false;
    }
    match (grant.offer.reach, &request.body.subject) {
        (Reach::Exact, _) => grant.matcher == exact_matcher(request),
        (Reach::Prefix, Subject::Command { command, .. }) => sayso_triage::prefix_covers(&grant.matcher, command),
        (Reach::Prefix, _) => false,
        (Reach::Tool, _) => true,
    }
}

impl Inbox {
    /// The grant that a response asks for, not stored yet.
    pub(crate) fn grant_asked_for(&self, request: &Request, response: &Response) -> Result<Option<Grant>> {
        let Response::Approve { remember: Some(remember), edited_command, .. } = response else { return Ok(None) };
        if edited_command.is_some() {
            return Err(Error::invalid("An edited command cannot be remembered"));
        }
        let (row, body) = (&request.row, &request.body);
        let offer =
            body.grant_offers.iter().find(|offer| (offer.reach, offer.scope) == (remember.reach, remember.scope));
        let (Some(offer), Some(holder), true) = (offer, &row.session_key, self.settings().grants_enabled) else {
            let not_offered = "That kind of “don't ask again” is not offered for this request";
            return Err(Error::refused(body.no_grant_because.as_deref().unwrap_or(not_offered)));
        };
        let session = row.session_title.as_ref().map_or_else(|| row.asker.clone(), |title| format!("“{title}”"));
        Ok(Some(Grant {
            id: new_id(),
            offer: offer.clone(),
            tool: tool_of(request),
            matcher: if offer.reach == Reach::Exact { exact_matcher(request) } else { offer.pattern.clone() },
            holder: holder.clone(),
            holder_label: row
                .project
                .as_ref()
                .map_or_else(|| session.clone(), |project| format!("{session} in {project}")),
            created_at: sayso_model::now(),
            expires_at: None,
            uses: 0,
        }))
    }

    /// Stores an arrival as already approved, if a grant covers it.
    pub(crate) async fn admit_under_grant(&self, request: &Request) -> Result<Option<Request>> {
        if request.body.grant_offers.is_empty() {
            return Ok(None);
        }
        let standing = grants::standing(self.store().reader(), request.row.created_at).await?;
        let Some(grant) = standing.iter().find(|grant| covers(grant, request)) else { return Ok(None) };
        let decision = decision_by(grant);
        let mut transaction = self.begin_decision(&decision).await?;
        write_arrival(&mut transaction, request).await?;
        let settled = self.settle_by(grant, transaction, request, &decision).await?;
        Ok(settled.then(|| Request { response: decision.response, ..request.clone() }))
    }

    /// Settles the open requests that a new grant covers. One that cannot be settled just stays open.
    pub(crate) async fn apply_new_grant(&self, grant: &Grant) {
        self.publish(Change::of(Topic::Grants));
        let applying = async {
            let open = requests::open_in_session(self.store().reader(), &grant.holder).await?;
            for request in open.iter().filter(|request| covers(grant, request)) {
                let decision = decision_by(grant);
                self.settle_by(grant, self.begin_decision(&decision).await?, request, &decision).await?;
            }
            Ok::<(), Error>(())
        };
        if let Err(error) = applying.await {
            tracing::error!(%error, "could not apply a new grant to the open requests");
        }
    }

    async fn settle_by(
        &self,
        grant: &Grant,
        mut transaction: Transaction,
        request: &Request,
        decision: &Decision,
    ) -> Result<bool> {
        let settled = grants::count_use(&mut transaction, &grant.id).await?
            && self.settle_in(transaction, request, decision).await?;
        self.publish(Change::of(Topic::Grants));
        Ok(settled)
    }
}

fn decision_by(grant: &Grant) -> Decision {
    let why = format!("{}: {}", grant.offer.label, grant.offer.pattern);
    Decision::respond(Response::approve(), Actor::automatic(ActorKind::Grant, &grant.id), Some(why))
}
