//! A question to the owner, from its place in the inbox to the answer on record.
//!
//! Invariant: only Approve, or an option that says so on screen, approves. Words and silence never do.

use sayso_inbox::{StandingQuestion, fingerprint};
use sayso_model::{
    ActorKind, Brief, CancelReason, Question, QuestionOption, Request, Response, Result, State, now, text,
};
use serde_json::{Value, json};

use crate::{
    Core,
    record::{Answer, Decision, Mandate, News, Pending, Room, Status, USUAL_SOURCE},
};

const LONGEST_TOPIC: usize = 200;
const LONGEST_WORDS: usize = 4_000;
pub const MOST_OPTIONS: usize = 3;

impl Pending {
    fn words(&self, name: &str) -> Option<String> {
        self.context_snapshot[name]
            .as_str()
            .map(str::trim)
            .filter(|words| !words.is_empty())
            .map(|words| text::shorten(words, LONGEST_WORDS))
    }

    /// Each with whether it approves.
    fn options(&self) -> Vec<(&str, bool)> {
        let listed = self.context_snapshot["options"].as_array().into_iter().flatten();
        let mut options: Vec<(&str, bool)> = Vec::new();
        for option in listed {
            let label = option.as_str().or(option["label"].as_str()).map(str::trim).unwrap_or_default();
            if !label.is_empty() && options.len() < MOST_OPTIONS && options.iter().all(|(known, _)| *known != label) {
                options.push((label, option["approves"] == true));
            }
        }
        options
    }

    /// The labels of what the agent wants to go beyond.
    fn constraints(&self) -> Vec<&str> {
        let named = ["constraint", "constraints", "mandates"].map(|name| &self.context_snapshot[name]);
        let all = named.into_iter().flat_map(|one| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice));
        all.filter_map(|one| one.as_str().or(one["constraint"].as_str()))
            .filter(|label| !label.trim().is_empty())
            .collect()
    }

    /// The wall looks in it for a constraint's label. In a room without mandates, the question may hold it.
    fn evidence_of_approval(&self) -> String {
        match self.constraints().join("; ") {
            // The other side reads this, and the question may speak of a mandate.
            none if none.is_empty() && self.context_snapshot["mandates"].is_array() => "The owner approved".to_owned(),
            none if none.is_empty() => format!("The owner approved: {}", self.question_text),
            labels => format!("The owner approved; covers: {labels}"),
        }
    }

    /// `place` tells apart equal questions of different rooms.
    pub fn request_id(&self, place: &str) -> String {
        let digits = fingerprint([place, &self.question_id, &self.asked_at.to_rfc3339()]);
        uuid::Uuid::try_parse(&digits[..32]).unwrap_or_default().to_string()
    }

    pub fn as_question(&self, place: &str, topic: &str, mandates: &[Mandate]) -> StandingQuestion {
        let option = |(label, approves): (&str, bool)| QuestionOption {
            label: label.to_owned(),
            description: Some(if approves { "This is your approval." } else { "This approves nothing." }.to_owned()),
            key: None,
        };
        let evidence = self.evidence_of_approval();
        let lifted =
            mandates.iter().filter(|mandate| evidence.contains(&mandate.label)).map(|mandate| mandate.text.clone());
        let others =
            self.constraints().into_iter().filter(|label| mandates.iter().all(|mandate| mandate.label != *label));
        StandingQuestion {
            id: self.request_id(place),
            question: Question {
                text: self.question_text.clone(),
                options: self.options().into_iter().map(option).collect(),
                ..Question::default()
            },
            brief: Brief {
                topic: text::shorten(topic, LONGEST_TOPIC),
                background: self.words("background"),
                recommendation: self.words("recommendation"),
                limits: lifted.chain(others.map(str::to_owned)).collect(),
            },
            deadline: self.timeout_at,
            input: json!({ "room": place, "question_id": self.question_id }),
        }
    }

    /// `None` unless a person has answered it.
    pub fn answer_in(&self, request: &Request) -> Option<Answer> {
        request.row.decided_by.as_ref().filter(|actor| actor.kind == ActorKind::Person)?;
        let response = request.response.as_ref()?;
        let approves = match response {
            Response::Approve { .. } => true,
            Response::Answer { answers } => self.options().contains(&(answers.concat().concat().as_str(), true)),
            _ => false,
        };
        let decision = if approves { Decision::Approve } else { Decision::Reject };
        Some(Answer { ts: request.row.decided_at?, owner_words: response.words(), ..self.answered(decision) })
    }

    pub fn answered(&self, decision: Decision) -> Answer {
        let dictated = |name| {
            self.dictated.get(name).and_then(Value::as_str).filter(|_| self.dictated["decision"] == json!(decision))
        };
        let evidence = match decision {
            Decision::Approve => self.evidence_of_approval(),
            Decision::Reject => "The owner did not approve".to_owned(),
        };
        Answer {
            question_id: self.question_id.clone(),
            decision,
            source: dictated("source").unwrap_or(USUAL_SOURCE).to_owned(),
            ts: now(),
            evidence: dictated("evidence").map_or(evidence, str::to_owned),
            owner_words: None,
            question_text: self.question_text.clone(),
        }
    }
}

impl Room {
    /// Does nothing if that question is no longer the pending one.
    pub fn record(&mut self, answer: Answer) {
        if self.pending.take_if(|pending| pending.question_id == answer.question_id).is_some() {
            self.answers.push(answer);
            (self.has_fresh_answer, self.untold) = (true, Some(News::OwnerAnswered));
        }
    }
}

impl Core {
    /// The room, once its question is in the inbox and any answer to it is on record. It is safe to repeat.
    pub async fn current(&self, key: &str) -> Result<Room> {
        let room = self.room(key).await?;
        let Some(pending) = room.pending.as_ref().filter(|pending| !pending.has_lapsed) else { return Ok(room) };
        if room.status != Status::Open {
            self.inbox.end_standing(&pending.request_id(key), CancelReason::Withdrawn, "The room has ended.").await?;
            return Ok(room);
        }
        let request =
            self.inbox.ask_standing(&room.holder, pending.as_question(key, &room.topic, &room.mandates)).await?;
        if request.row.state == State::Open {
            return Ok(room);
        }
        let room = self.change(key, |room| {
            // As it is now, with what `owner-reply` has dictated since it was read.
            let Some(now) =
                room.pending.as_mut().filter(|now| now.question_id == pending.question_id && !now.has_lapsed)
            else {
                return Ok(());
            };
            match now.answer_in(&request) {
                Some(answer) => room.record(answer),
                None => (now.has_lapsed, room.untold) = (true, Some(News::OwnerSilent)),
            }
            Ok(())
        });
        let room = room.await?;
        if request.response.is_some() {
            self.inbox.collect_standing(&request).await?;
        }
        Ok(room)
    }
}
