//! What a turn of the dialogue does to the inbox, and what is then said. Every call passes the gate as `voice`.

use sayso_inbox::Inbox;
use sayso_model::{Caller, ErrorCode, InboxView, Outcome, Request, Response, Session, State, Surface};
use serde_json::json;

use crate::{
    dialogue::{Dialogue, Errand, Step},
    speakable::{phrase, prose},
};

const LISTED_SESSIONS: u32 = 100;

fn caller() -> Caller {
    Caller::on(Surface::Voice)
}

/// None, if a policy keeps them from a voice.
pub async fn sessions(inbox: &Inbox) -> Vec<Session> {
    inbox.call(&caller(), "session.list", json!({ "limit": LISTED_SESSIONS })).await.unwrap_or_default()
}

/// Gives what is to be said.
pub async fn carry_out(step: Step, dialogue: &mut Dialogue, inbox: &Inbox) -> String {
    match step {
        Step::Say(words) | Step::Show(words) => words,
        Step::ReadNext => read_next(dialogue, inbox).await,
        Step::Send { id, response } => match send(&id, response, dialogue, inbox).await {
            Ok(sent) => format!("{sent} {}", read_next(dialogue, inbox).await),
            Err(why_not) => why_not,
        },
        Step::Run(errand) => run(errand, dialogue, inbox).await,
        Step::End => String::new(),
    }
}

async fn read_next(dialogue: &mut Dialogue, inbox: &Inbox) -> String {
    let wording = dialogue.wording();
    let reading = async {
        let mut waiting = inbox.call::<InboxView>(&caller(), "inbox.get", json!({})).await?.requests;
        waiting.retain(|row| !row.judging);
        let Some(next) = waiting.iter().find(|row| !dialogue.has_skipped(&row.id)) else {
            return Ok(wording
                .say(if waiting.is_empty() { "Nothing is waiting." } else { "Nothing else is waiting." })
                .to_owned());
        };
        let opening = dialogue.present(inbox.call(&caller(), "request.get", json!({ "id": next.id })).await?);
        Ok(match waiting.len() {
            1 => opening,
            count => {
                format!("{} {opening}", wording.say_with("{n} requests are waiting.", &[("n", &count.to_string())]))
            }
        })
    };
    reading
        .await
        .unwrap_or_else(|error: sayso_model::Error| because(dialogue, "I cannot read the inbox. {why}", &error.message))
}

async fn send(id: &str, response: Response, dialogue: &Dialogue, inbox: &Inbox) -> Result<String, String> {
    let wording = dialogue.wording();
    let done = match &response {
        Response::Answer { answers } => {
            let answer = phrase(&answers.last().map(|last| last.join(", ")).unwrap_or_default());
            &wording.say_with("{answer}. Your answer is sent.", &[("answer", &answer)])
        }
        Response::Approve { .. } => wording.say("It is allowed."),
        Response::Reject { .. } => wording.say("It is turned down."),
        Response::RequestChanges { .. } => wording.say("Your changes are sent."),
        Response::HandBack => wording.say("It is left to the terminal."),
    };
    match inbox.call::<Request>(&caller(), "request.answer", json!({ "id": id, "response": response })).await {
        Ok(request) if request.row.state == State::Failed => Err(because(
            dialogue,
            "That failed. {why}",
            &request.error().map(|error| error.message).unwrap_or_default(),
        )),
        Ok(_) => Ok(done.to_owned()),
        // The core's message spells out the request's id.
        Err(error) if error.code == ErrorCode::AlreadyDecided => {
            Err(wording.say("Too late: that request was settled meanwhile. Nothing was sent.").to_owned())
        }
        Err(error) => Err(because(dialogue, "That was refused. {why}", &error.message)),
    }
}

async fn run(Errand { action, args }: Errand, dialogue: &Dialogue, inbox: &Inbox) -> String {
    let wording = dialogue.wording();
    match inbox.invoke(&caller(), action, args).await {
        Ok(Outcome::Executed { result }) => {
            because(dialogue, "That is done. {why}", result["note"].as_str().unwrap_or_default())
        }
        Ok(Outcome::Queued { .. }) => {
            wording.say("That is queued. It waits for your approval on the screen.").to_owned()
        }
        Ok(Outcome::Disabled { reason }) => because(dialogue, "That was refused. {why}", &reason),
        Err(error) => because(dialogue, "That failed. {why}", &error.message),
    }
}

fn because(dialogue: &Dialogue, english: &str, why: &str) -> String {
    let wording = dialogue.wording();
    wording.say_with(english, &[("why", &prose(&wording.of_core(why)))]).trim_end().to_owned()
}
