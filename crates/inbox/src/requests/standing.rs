//! Questions for which nobody waits. They stay open through restarts, and a feature collects the answer.

use sayso_model::{
    Actor, Brief, Caller, CancelReason, Choice, ChoiceInput, Question, Request, ResponseKind, Result, Subject,
    Timestamp,
};
use sayso_store::requests;
use serde_json::Value;

use super::{draft, lifecycle::Decision};
use crate::Inbox;

pub struct StandingQuestion {
    /// Asking again with the same one changes nothing.
    pub id: String,
    pub question: Question,
    pub brief: Brief,
    pub deadline: Timestamp,
    /// What the feature knows it by.
    pub input: Value,
}

impl Inbox {
    /// Gives the request as it is now.
    pub async fn ask_standing(&self, asker: &Caller, asked: StandingQuestion) -> Result<Request> {
        let StandingQuestion { id, question, brief, deadline, input } = asked;
        if let Some(request) = requests::get(self.store().reader(), &id).await? {
            // A timer does not run while the machine sleeps.
            if request.row.expires_at.is_some_and(|deadline| deadline <= sayso_model::now()) {
                self.expire(&request).await?;
            }
            return self.request(&id).await;
        }
        let (name, session) = self.requester(asker).await?;
        let has_options = !question.options.is_empty();
        let subject = Subject::Questions { questions: vec![question] };
        let mut request = draft::from_caller(id, subject, input, asker, name, session.as_ref());
        // The brief is not in the summary, so no notification can approve.
        (request.row.summary_is_cut, request.row.expires_at, request.body.brief) = (true, Some(deadline), Some(brief));
        request.body.choices = vec![
            Choice::new(ResponseKind::Approve, "Approve"),
            Choice::new(ResponseKind::Reject, "Reject"),
            Choice::new(ResponseKind::Reject, "Reject with a note").taking(ChoiceInput::Note),
        ];
        let answer = Choice::new(ResponseKind::Answer, "Send answer")
            .consequence("Words of your own go to your agent, and approve nothing.");
        request.body.choices.insert(if has_options { 0 } else { 2 }, answer);
        match self.admit(&request).await {
            Ok(_) => Ok(request),
            // Another task may have asked it in the meantime.
            Err(error) => requests::get(self.store().reader(), &request.row.id).await?.ok_or(error),
        }
    }

    /// The feature has taken the answer over.
    pub async fn collect_standing(&self, request: &Request) -> Result<()> {
        self.record_delivery(&request.row).await
    }

    /// Does nothing if it is not open.
    pub async fn end_standing(&self, id: &str, reason: CancelReason, why: &str) -> Result<()> {
        if let Some(request) = requests::get(self.store().reader(), id).await? {
            self.settle(&request, &Decision::cancel(reason, Actor::SYSTEM, why)).await?;
        }
        Ok(())
    }
}
