//! The optional model judge. The request is in the inbox while it thinks, and the person can beat it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use sayso_model::{
    ActorKind, Change, Error, Notice, NoticeKind, Reason, Request, RequestRow, Result, Risk, Settings, Topic, text,
};
use sayso_store::{Durability, notices as stored_notices, requests};
use tokio::sync::{Mutex, Semaphore};

use super::{approval, grants};
use crate::{Inbox, notices};

const MOST_AT_ONCE: usize = 4;
const MERGE_WINDOW: Duration = Duration::from_secs(30);
const LONGEST_REASON: usize = 300;

#[async_trait]
pub trait Judge: Send + Sync {
    /// Any error leaves the request to the person, who is shown its message.
    async fn rate(&self, settings: &Settings, request: &Request) -> Result<Opinion>;
}

pub struct Opinion {
    pub risk: Risk,
    pub reason: String,
}

pub(crate) struct Judging {
    judge: Option<Arc<dyn Judge>>,
    turns: Semaphore,
    latest_notice: Mutex<Option<Merged>>,
}

struct Merged {
    id: String,
    since: Instant,
    approved: Vec<RequestRow>,
}

impl Judging {
    pub fn by(judge: Option<Arc<dyn Judge>>) -> Self {
        Self { judge, turns: Semaphore::new(MOST_AT_ONCE), latest_notice: Mutex::default() }
    }

    async fn opinion(&self, settings: &Settings, request: &Request) -> Result<Opinion> {
        let judge = self.judge.as_ref().ok_or_else(|| Error::unavailable("This build has no judge"))?;
        let seconds = settings.judge_timeout_secs.get();
        let rating = async {
            let _turn = self.turns.acquire().await;
            judge.rate(settings, request).await
        };
        let in_time = tokio::time::timeout(Duration::from_secs(seconds.into()), rating).await;
        in_time.unwrap_or_else(|_| Err(Error::unavailable(format!("It did not answer within {seconds} s"))))
    }
}

impl Inbox {
    pub(super) fn consult_the_judge(&self, request: Request, settings: Settings) {
        let inbox = self.clone();
        self.in_background("consulting the judge", async move {
            let mut listener = inbox.listen(&request.row.id);
            let opinion = tokio::select! {
                opinion = inbox.0.judging.opinion(&settings, &request) => opinion,
                _ = listener.until_settled() => return Ok(()),
            };
            let now = inbox.settings();
            let is_still_wanted = !now.triage_paused
                && now.triage_profile != sayso_model::Profile::Off
                && super::is_for_the_judge(&request, &now);
            match opinion {
                Ok(opinion) if opinion.risk != Risk::High && is_still_wanted => {
                    inbox.approve_as_judged(&request, &opinion, &settings.judge_model).await
                }
                other => inbox.leave_to_the_person(request, Some(other)).await,
            }
        });
    }

    async fn approve_as_judged(&self, request: &Request, opinion: &Opinion, model: &str) -> Result<()> {
        let why = format!("Rated {}: {}", opinion.risk, text::shorten(&opinion.reason, LONGEST_REASON));
        if self.settle(request, &approval(ActorKind::Judge, model, why)).await? && opinion.risk == Risk::Medium {
            self.mention_approval(&request.row).await?;
        }
        Ok(())
    }

    /// The judge can raise the risk that triage found, and never lowers it.
    pub(crate) async fn leave_to_the_person(
        &self,
        mut request: Request,
        opinion: Option<Result<Opinion>>,
    ) -> Result<()> {
        let finding = match opinion {
            Some(Ok(Opinion { risk: Risk::High, reason })) => {
                Some((Risk::High, "The judge rates this as high risk.", reason))
            }
            Some(Err(error)) => Some((Risk::Low, "The judge gave no opinion.", error.message)),
            _ => None,
        };
        if let Some((risk, said, detail)) = finding {
            let detail = Some(text::shorten(&detail, LONGEST_REASON));
            let reason = Reason { rule: "judge".to_owned(), risk, text: said.to_owned(), detail, span: None };
            let reasons = &mut request.body.reasons;
            reasons.insert(reasons.partition_point(|earlier| earlier.risk >= risk), reason);
            if risk == Risk::High {
                request.row.risk = Some(risk);
                request.body.grant_offers.clear();
                request.body.allowed_before = None;
                request.body.no_grant_because = Some(grants::NOT_FOR_HIGH_RISK.to_owned());
            }
        }
        let mut transaction = self.store().begin(Durability::Process).await?;
        if requests::finish_judging(&mut transaction, &request).await? {
            transaction.commit().await?;
            self.announce(&request.row);
        }
        Ok(())
    }

    async fn mention_approval(&self, row: &RequestRow) -> Result<()> {
        let mut latest = self.0.judging.latest_notice.lock().await;
        if let Some(merged) = latest.as_mut().filter(|merged| merged.since.elapsed() < MERGE_WINDOW) {
            merged.approved.push(row.clone());
            let notice = Notice { id: merged.id.clone(), ..approved_notice(&merged.approved) };
            let mut transaction = self.store().begin(Durability::Process).await?;
            if stored_notices::update(&mut transaction, &notice).await? {
                transaction.commit().await?;
                self.publish(Change { topic: Topic::Notices, id: Some(notice.id), session_key: None });
                return Ok(());
            }
        }
        let approved = vec![row.clone()];
        let notice = approved_notice(&approved);
        *latest = Some(Merged { id: notice.id.clone(), since: Instant::now(), approved });
        self.post(notice).await
    }
}

/// A line for each command and agent, with how often.
fn approved_notice(approved: &[RequestRow]) -> Notice {
    if let [only] = approved {
        let title = format!("Approved: {}", text::visible_line(&only.summary));
        return notices::about_request(notices::notice(NoticeKind::Approved, &title, None), only);
    }
    let mut counts: Vec<(String, usize)> = Vec::new();
    for row in approved {
        let line = format!("{} · {}", text::visible_line(&text::shorten(&row.summary, 80)), row.asker);
        match counts.iter_mut().find(|(known, _)| *known == line) {
            Some((_, count)) => *count += 1,
            None => counts.push((line, 1)),
        }
    }
    let lines: Vec<String> = counts.iter().map(|(line, count)| format!("{count} × {line}")).collect();
    let title = format!("Approved {} operations", approved.len());
    let shared = |field: fn(&RequestRow) -> Option<String>| {
        field(&approved[0]).filter(|first| approved.iter().all(|row| field(row).as_ref() == Some(first)))
    };
    Notice {
        source: shared(|row| Some(row.asker.clone())),
        project: shared(|row| row.project.clone()),
        session_key: shared(|row| row.session_key.clone()),
        ..notices::notice(NoticeKind::Approved, &title, Some(&lines.join("\n")))
    }
}
