//! A person's answer: whether it fits the request, and whether it may be given from where it comes.

use sayso_model::{
    Caller, Choice, Error, Kind, NO_GRANTS_FOR_FRIENDS, Question, Request, Response, ResponseKind, Result, Risk,
    ShareLevel, State, Subject, Surface,
};

use super::{is_own, lifecycle::Decision, secrets};
use crate::{Inbox, agent::STOP_VARIANT};

impl Inbox {
    pub(crate) async fn answer(
        &self,
        caller: &Caller,
        id: &str,
        response: Response,
        in_batch: bool,
    ) -> Result<Request> {
        let request = self.find_request(caller, id).await?;
        let id = &request.row.id;
        // A timer does not run while the machine sleeps.
        if request.row.expires_at.is_some_and(|deadline| deadline <= sayso_model::now()) {
            self.expire(&request).await?;
            return Err(self.already_decided(id).await);
        }
        if request.row.state != State::Open {
            return Err(self.already_decided(id).await);
        }
        let response = tidy(response);
        let choice = accepted_choice(&request, &response)?;
        check_content(&request, &response)?;
        check_authority(caller, &request, choice, &response, in_batch)?;
        let grant = self.grant_asked_for(&request, &response)?;

        let (response, unmasked) = match secrets::masked(&request, &response) {
            Some(masked) => (masked, Some(response)),
            None => (response, None),
        };
        let label = choice.variant.as_ref().map(|_| choice.label.clone());
        let words = response.words().map(|words| match response {
            Response::Approve { .. } => format!("Edited to: {words}"),
            _ => words,
        });
        let remembered = grant.as_ref().map(|grant| format!("Don't ask again: {}", grant.offer.description));
        let why = [label, words, remembered].into_iter().flatten().reduce(|all, next| format!("{all}. {next}"));
        let approves = matches!(response, Response::Approve { .. });
        let stops_the_turn = response.variant() == Some(STOP_VARIANT) && request.body.subagent_id.is_none();
        let mut decision = Decision::respond(response, caller.into(), why);
        decision.unmasked = unmasked;

        let mut transaction = self.begin_decision(&decision).await?;
        if let Some(grant) = &grant {
            sayso_store::grants::insert(&mut transaction, grant).await?;
        }
        if !self.settle_in(transaction, &request, &decision).await? {
            return Err(self.already_decided(id).await);
        }
        if let Some(grant) = &grant {
            self.apply_new_grant(grant, &request).await;
        }
        if let Some(key) = request.row.session_key.as_ref().filter(|_| stops_the_turn) {
            self.turn_was_stopped(key).await?;
        }
        if approves && request.row.kind == Kind::Approval {
            self.execute_approved(&request).await?;
        }
        self.request(id).await
    }
}

/// A blank note is no note.
fn tidy(response: Response) -> Response {
    match response {
        Response::Reject { variant, note } => {
            Response::Reject { variant, note: note.filter(|note| !note.trim().is_empty()) }
        }
        other => other,
    }
}

fn accepted_choice<'a>(request: &'a Request, response: &Response) -> Result<&'a Choice> {
    let choices = &request.body.choices;
    choices.iter().find(|choice| choice.accepts(response)).ok_or_else(|| {
        let name = |choice: &Choice| match &choice.variant {
            Some(variant) => format!("{} (variant {variant})", choice.label),
            None => choice.label.clone(),
        };
        let accepted: Vec<String> = choices.iter().map(name).collect();
        Error::invalid(format!("This request does not take that response. It takes: {}", accepted.join(", ")))
    })
}

fn check_content(request: &Request, response: &Response) -> Result<()> {
    match (response, &request.body.subject) {
        (Response::Approve { edited_command: Some(text), .. } | Response::RequestChanges { text }, _)
            if text.trim().is_empty() =>
        {
            Err(Error::invalid("The text is empty"))
        }
        (Response::Answer { answers }, Subject::Questions { questions }) => {
            if answers.len() != questions.len() {
                let (asked, given) = (questions.len(), answers.len());
                return Err(Error::invalid(format!("Give one answer for each question: {asked} asked, {given} given")));
            }
            if answers.iter().all(Vec::is_empty) || answers.iter().flatten().any(|text| text.trim().is_empty()) {
                return Err(Error::invalid("An answer is empty"));
            }
            questions.iter().zip(answers).try_for_each(|(question, answer)| check_answer(question, answer))
        }
        _ => Ok(()),
    }
}

fn check_answer(question: &Question, answer: &[String]) -> Result<()> {
    if !question.multiple && answer.len() > 1 {
        return Err(Error::invalid(format!("“{}” takes one answer", question.text)));
    }
    let labels: Vec<&str> = question.options.iter().map(|option| option.label.as_str()).collect();
    if question.options_only && answer.iter().any(|text| !labels.contains(&text.as_str())) {
        return Err(Error::invalid(format!("“{}” takes only its options: {}", question.text, labels.join(", "))));
    }
    Ok(())
}

fn check_authority(
    caller: &Caller,
    request: &Request,
    choice: &Choice,
    response: &Response,
    in_batch: bool,
) -> Result<()> {
    let row = &request.row;
    // On another of the person's machines, it is the surface over there that counts.
    let is_its_own = |surface: &Surface| is_own(caller, request) || *surface == caller.origin();
    // An agent without a hook looks like the command line, and must not lift its own limit in a room.
    let lifts_a_limit = request.body.brief.is_some() && !matches!(response, Response::Reject { .. });
    let proposed_from =
        row.surface.filter(|surface| (row.kind == Kind::Approval || lifts_a_limit) && *surface != Surface::App);
    if let Some(surface) = proposed_from.filter(is_its_own) {
        return Err(Error::refused(format!(
            "This was proposed from {}, so decide it in the Sayso app",
            surface.label()
        )));
    }
    if let Some(shares) = caller.shares() {
        let level = row.session_key.as_ref().and_then(|key| shares.get(key)).unwrap_or(&ShareLevel::View);
        let remembers = matches!(response, Response::Approve { remember: Some(_), .. });
        let kept = request.kept_from_friend(*level).or_else(|| request.choice_kept_from_friend(choice));
        if let Some(why) = kept.or(remembers.then_some(NO_GRANTS_FOR_FRIENDS)) {
            return Err(Error::refused(why));
        }
    }
    let is_high_risk = row.risk == Some(Risk::High);
    let may_allow =
        matches!(response, Response::Approve { .. }) || (is_high_risk && response.kind() == ResponseKind::Answer);
    if in_batch && is_high_risk && may_allow {
        return Err(Error::refused("A batch never allows high risk. Answer it by itself"));
    }
    let sees_only_a_summary = caller.from_notification || caller.origin() == Surface::Voice;
    let needs_the_whole_request = is_high_risk || !row.summary_shows_all() || choice.confirm;
    if may_allow && sees_only_a_summary && needs_the_whole_request {
        return Err(Error::refused("Open the request to allow it: a summary does not show enough"));
    }
    Ok(())
}
