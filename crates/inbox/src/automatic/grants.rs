//! "Don't ask again".
//!
//! Invariant: a grant covers only requests that could themselves have been offered one. High risk, whatever triage
//! says must be asked, and what the person's own rule in the agent raised have no offers, so no grant reaches them.

use std::path::Path;

use sayso_model::{
    ActorKind, Change, Error, Grant, GrantForecast, GrantOffer, Reach, Remember, Request, Response, Result, Risk,
    Scope, Settings, Shell, State, Subject, Topic, text,
};
use sayso_store::{grants, requests};
use sayso_triage::{Layer, Verdict};

use super::approval;
use crate::{Inbox, Project, fingerprint, new_id, requests::lifecycle::Decision};

pub(super) const NOT_FOR_HIGH_RISK: &str =
    "“Don't ask again” is not offered for high risk: a saved rule would let the next one run unseen.";
const LONGEST_PATTERN: usize = 400;
const PROJECT_GRANT_SECS: u32 = 30 * 24 * 60 * 60;
const FORECAST_DEPTH: u32 = 1_000;
const FORECAST_EXAMPLES: usize = 5;

pub(crate) fn why_never(verdict: &Verdict, raised_by_own_rule: bool, settings: &Settings) -> Option<&'static str> {
    if verdict.risk == Risk::High {
        Some(NOT_FOR_HIGH_RISK)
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

/// Each reach, for the session and then for the project.
pub(crate) fn offers(request: &Request) -> Vec<GrantOffer> {
    let tool = tool_of(request);
    let call = text::shorten(&request.body.subject.describe(request.row.cwd.as_deref()), LONGEST_PATTERN);
    let mut reaches = Vec::new();
    if let Subject::Command { command, .. } = &request.body.subject {
        reaches.push((Reach::Exact, call, "This exact command", "the same command in the same folder".to_owned()));
        if let Some(prefix) = sayso_triage::grant_prefix(command) {
            let covered = format!(
                "any single command that starts with “{prefix}”, with no chain, pipe, redirect or substitution"
            );
            reaches.push((Reach::Prefix, prefix, "Commands that start with", covered));
        }
    } else {
        reaches.push((Reach::Exact, call, "This exact call", "the same call with the same input".to_owned()));
    }
    reaches.push((Reach::Tool, tool.clone(), "Every use of", format!("every use of the tool {tool}")));

    let project = request.row.project.as_deref().unwrap_or("this project");
    let scopes =
        [(Scope::Session, "in this session".to_owned()), (Scope::Project, format!("in {project} and its worktrees"))];
    let offers = scopes.iter().flat_map(|(scope, place)| {
        reaches.iter().map(move |(reach, pattern, label, covered)| GrantOffer {
            reach: *reach,
            scope: *scope,
            pattern: pattern.clone(),
            label: (*label).to_owned(),
            description: format!("Allows {covered}, {place}. High risk is still asked."),
        })
    });
    offers.collect()
}

/// Leaving the sandbox counts as another tool, so that only a grant made for that covers it.
fn tool_of(request: &Request) -> String {
    let tool = match &request.body.subject {
        // Each agent has its own name for the shell, and a project's grant is for all of them.
        Subject::Command { shell: Shell::Posix, .. } => "Bash",
        _ => request.body.tool.as_deref().unwrap_or_default(),
    };
    if request.body.leaves_sandbox { format!("{tool} outside the sandbox") } else { tool.to_owned() }
}

/// Equal for the same call in the same folder of any of a repository's worktrees.
pub(crate) fn signature(request: &Request, project: &Project) -> String {
    let call = match &request.body.subject {
        // A command's description is the agent's to vary, so it does not count.
        Subject::Command { command, .. } => command.clone(),
        _ => {
            let mut input = request.body.input.clone();
            input.sort_all_objects();
            input.to_string()
        }
    };
    let cwd = Path::new(request.row.cwd.as_deref().unwrap_or_default());
    let folder = project.repository.join(cwd.strip_prefix(&project.root).unwrap_or(cwd));
    fingerprint([tool_of(request), call, folder.to_string_lossy().into_owned()])
}

fn holder(request: &Request, scope: Scope) -> Option<&String> {
    match scope {
        Scope::Session => request.row.session_key.as_ref(),
        Scope::Project => request.body.repository.as_ref(),
    }
}

fn covers(grant: &Grant, request: &Request) -> bool {
    // After the clock has gone back, there is no telling whether its time is up.
    let is_in_time = grant.expires_at.is_none() || grant.created_at <= sayso_model::now();
    is_in_time && holder(request, grant.offer.scope) == Some(&grant.holder) && reaches(grant, request)
}

fn reaches(grant: &Grant, request: &Request) -> bool {
    if request.body.grant_offers.is_empty() || grant.tool != tool_of(request) {
        return false;
    }
    match (grant.offer.reach, &request.body.subject) {
        (Reach::Exact, _) => request.row.signature.as_ref() == Some(&grant.matcher),
        (Reach::Prefix, Subject::Command { command, .. }) => sayso_triage::prefix_covers(&grant.matcher, command),
        (Reach::Prefix, _) => false,
        (Reach::Tool, _) => true,
    }
}

fn decision_by(grant: &Grant) -> Decision {
    approval(ActorKind::Grant, &grant.id, format!("{}: {}", grant.offer.label, grant.offer.pattern))
}

impl Inbox {
    /// The grant that a response asks for, not stored yet.
    pub(crate) fn grant_asked_for(&self, request: &Request, response: &Response) -> Result<Option<Grant>> {
        match response {
            Response::Approve { remember: Some(_), edited_command: Some(_), .. } => {
                Err(Error::invalid("An edited command cannot be remembered"))
            }
            Response::Approve { remember: Some(remember), .. } => self.draft_grant(request, remember).map(Some),
            _ => Ok(None),
        }
    }

    fn draft_grant(&self, request: &Request, remember: &Remember) -> Result<Grant> {
        let (row, body) = (&request.row, &request.body);
        let offer =
            body.grant_offers.iter().find(|offer| (offer.reach, offer.scope) == (remember.reach, remember.scope));
        let (Some(offer), Some(holder), true) =
            (offer, holder(request, remember.scope), self.settings().grants_enabled)
        else {
            let not_offered = "That kind of “don't ask again” is not offered for this request";
            return Err(Error::refused(body.no_grant_because.as_deref().unwrap_or(not_offered)));
        };
        let project = row.project.clone().unwrap_or_default();
        let session = row.session_title.as_ref().map_or_else(|| row.asker.clone(), |title| format!("“{title}”"));
        let (holder_label, lifetime) = match remember.scope {
            Scope::Session => (format!("{session} in {project}"), remember.for_secs),
            Scope::Project => (project, remember.for_secs.or(Some(PROJECT_GRANT_SECS))),
        };
        let now = sayso_model::now();
        Ok(Grant {
            id: new_id(),
            offer: offer.clone(),
            tool: tool_of(request),
            matcher: row
                .signature
                .clone()
                .filter(|_| offer.reach == Reach::Exact)
                .unwrap_or_else(|| offer.pattern.clone()),
            holder: holder.clone(),
            holder_label,
            created_at: now,
            expires_at: lifetime.map(|seconds| now + chrono::Duration::seconds(seconds.into())),
            uses: 0,
        })
    }

    /// Looks at the whole project even for a session's grant: a denial in another session is as telling.
    pub(crate) async fn forecast(&self, request: &Request, remember: &Remember) -> Result<GrantForecast> {
        let grant = self.draft_grant(request, remember)?;
        let mut past = requests::past_alike(self.store().reader(), &request.row, FORECAST_DEPTH).await?;
        past.retain(|past| past.body.repository == request.body.repository && reaches(&grant, past));
        let open = requests::open_permissions(self.store().reader(), request.row.project.as_deref()).await?;
        let rows = || past.iter().map(|past| past.row.clone());
        Ok(GrantForecast {
            covered: past.len() as u32,
            examples: rows().take(FORECAST_EXAMPLES).collect(),
            denied: rows().filter(|row| row.state == State::Rejected).collect(),
            open: open.iter().filter(|open| open.row.id != request.row.id && covers(&grant, open)).count() as u32,
        })
    }

    pub(super) async fn admit_under_grant(&self, request: &Request) -> Result<Option<Response>> {
        let standing = grants::standing(self.store().reader(), request.row.created_at).await?;
        let Some(grant) = standing.iter().find(|grant| covers(grant, request)) else { return Ok(None) };
        let response = self.admit_approved(request, decision_by(grant), Some(&grant.id)).await?;
        self.publish(Change::of(Topic::Grants));
        Ok(response)
    }

    /// Settles the open requests that a new grant covers. One that cannot be settled just stays open.
    pub(crate) async fn apply_new_grant(&self, grant: &Grant, made_from: &Request) {
        let applying = async {
            let open = requests::open_permissions(self.store().reader(), made_from.row.project.as_deref()).await?;
            let is_paused = self.settings().triage_paused;
            for request in open.iter().filter(|request| !is_paused && covers(grant, request)) {
                let decision = decision_by(grant);
                let mut transaction = self.begin_decision(&decision).await?;
                if grants::count_use(&mut transaction, &grant.id).await? {
                    self.settle_in(transaction, request, &decision).await?;
                }
            }
            Ok::<(), Error>(())
        };
        if let Err(error) = applying.await {
            tracing::error!(%error, "could not apply a new grant to the open requests");
        }
        self.publish(Change::of(Topic::Grants));
    }
}
