use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Actor, Brief, Caller, Choice, Error, ErrorCode, GrantOffer, HistoryEntry, Machine, Notice, Preview, Response,
    Session, Subject, SubjectKind, Surface, Timestamp, keyword::keywords, text,
};

keywords!(Kind { Permission = "permission", UserAction = "user_action", Approval = "approval" });

keywords!(State {
    Open = "open",
    Approved = "approved",
    Executed = "executed",
    Failed = "failed",
    Rejected = "rejected",
    Canceled = "canceled",
});

keywords!(CancelReason {
    Expired = "expired",
    Withdrawn = "withdrawn",
    AnsweredElsewhere = "answered_elsewhere",
    HandedBack = "handed_back",
});

keywords!(Risk { Low = "low", Medium = "medium", High = "high" });

/// One finding of triage, in plain words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Reason {
    /// The id of the rule that found it.
    pub rule: String,
    pub risk: Risk,
    pub text: String,
    pub detail: Option<String>,
    /// The part of the command that this is about.
    pub span: Option<Span>,
}

/// A range of Unicode code points, with the end left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// The part of a request that a list shows. It stays small however large the request is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RequestRow {
    pub id: String,
    pub kind: Kind,
    pub state: State,
    pub subject_kind: SubjectKind,
    /// Computed by Sayso from the input. For a command it is the command, shortened around its riskiest part.
    pub summary: String,
    /// The summary leaves something out, so the request must not be allowed from it alone.
    pub summary_is_cut: bool,
    /// Where in the summary, in code points, the riskiest part of a command starts. A narrow row shows it from there.
    pub summary_focus: u32,
    pub question_count: u32,
    pub risk: Option<Risk>,
    /// The judge is still thinking, so it may yet be settled without anyone: it does not notify or count.
    pub judging: bool,
    /// Equal for the same call in the same folder of a project. With `cwd`, it makes one row of several requests.
    pub signature: Option<String>,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub agent: Option<String>,
    /// Who asks, for people: the agent's name, an MCP host's, or "A script".
    pub asker: String,
    /// The agent's own id for the session.
    pub session_id: Option<String>,
    pub session_key: Option<String>,
    pub session_title: Option<String>,
    /// The type of the subagent that asks, if one does.
    pub subagent: Option<String>,
    pub project: Option<String>,
    pub cwd: Option<String>,
    pub branch: Option<String>,
    /// Made by "Send a sample request". Allowing it runs nothing.
    pub sample: bool,
    pub action: Option<String>,
    /// The surface that proposed an approval or asked a question.
    pub surface: Option<Surface>,
    pub cancel_reason: Option<CancelReason>,
    pub decided_at: Option<Timestamp>,
    pub decided_by: Option<Actor>,
    /// Set if it belongs to a linked inbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<Machine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Request {
    #[serde(flatten)]
    pub row: RequestRow,
    #[serde(flatten)]
    pub body: RequestBody,
    /// The agent's id for the tool call, where it could be matched.
    pub call_id: Option<String>,
    pub response: Option<Response>,
    /// When the agent got the response.
    pub delivered_at: Option<Timestamp>,
    /// What an approved action returned. Of anything that failed, it is `{"error": {"code", "message"}}`.
    pub result: Option<Value>,
}

/// What was asked. After the request arrives, only the judge's opinion is added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RequestBody {
    pub subject: Subject,
    pub tool: Option<String>,
    /// The tool's input or the action's arguments, as received.
    pub input: Value,
    /// What the requester says about it. Sayso has not checked this.
    pub requester_words: Option<String>,
    pub requester: Option<Caller>,
    pub subagent_id: Option<String>,
    /// The agent asks to run this outside its own sandbox.
    pub leaves_sandbox: bool,
    /// The project's main checkout.
    pub repository: Option<String>,
    /// How often the person has allowed this very call in this project, if that is often enough to suggest a grant.
    pub allowed_before: Option<u32>,
    pub reasons: Vec<Reason>,
    pub preview: Option<Preview>,
    /// The responses that this request accepts, the primary one first.
    pub choices: Vec<Choice>,
    /// The ways in which an approval can also mean "don't ask again".
    pub grant_offers: Vec<GrantOffer>,
    /// Why a permission request has no grant offers.
    pub no_grant_because: Option<String>,
    /// Where the agent's adapter takes the answer, if no hook waits for it.
    pub reply_to: Option<Value>,
    /// While this is open, a request of the same session with the same key joins it.
    pub repeat_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub brief: Option<Brief>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RequestDetail {
    #[serde(flatten)]
    pub request: Request,
    pub history: Vec<HistoryEntry>,
}

/// All that needs the person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct InboxView {
    /// Open requests of every kind, oldest first.
    pub requests: Vec<RequestRow>,
    /// Sessions that finished a turn and await a prompt, oldest first.
    pub your_turn: Vec<Session>,
    /// Newest first.
    pub notices: Vec<Notice>,
}

impl RequestRow {
    /// Nothing is cut from the summary, or masked where it is shown outside the window.
    pub fn summary_shows_all(&self) -> bool {
        !self.summary_is_cut && crate::redaction::redact(&self.summary).value == self.summary
    }

    /// What an answer is told that comes after the request has left `open`.
    pub fn too_late(&self) -> Error {
        let by = self.decided_by.as_ref().and_then(Actor::phrase).map(|by| format!(" {by}")).unwrap_or_default();
        let message = format!("Too late: request {} was already {}{by}", text::short_id(&self.id), self.fate());
        Error::new(ErrorCode::AlreadyDecided, message)
    }

    /// The state as a phrase that completes "It was …".
    pub fn fate(&self) -> &'static str {
        match (self.state, self.kind, self.cancel_reason) {
            (State::Open, ..) => "left open",
            (State::Approved | State::Executed, Kind::Permission, _) => "allowed",
            (State::Approved | State::Executed, ..) if self.subject_kind == SubjectKind::Questions => "answered",
            (State::Approved | State::Executed, ..) => "approved",
            (State::Failed, ..) => "decided, and then failed",
            (State::Rejected, Kind::Permission, _) => "denied",
            (State::Rejected, ..) => "rejected",
            (State::Canceled, _, Some(CancelReason::Expired)) => "left until it expired",
            (State::Canceled, _, Some(CancelReason::AnsweredElsewhere)) => "answered in the terminal",
            (State::Canceled, _, Some(CancelReason::HandedBack)) => "handed back to the terminal",
            (State::Canceled, ..) => "withdrawn",
        }
    }
}

/// What a requester learns about its own request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Progress {
    pub id: String,
    pub state: State,
    pub summary: String,
    /// What the action returned.
    pub result: Option<Value>,
    pub error: Option<Error>,
    /// One list for each question.
    pub answers: Option<Vec<Vec<String>>>,
    /// What the person said when they rejected it.
    pub note: Option<String>,
    pub cancel_reason: Option<CancelReason>,
}

impl Request {
    /// Why it failed, if it did.
    pub fn error(&self) -> Option<Error> {
        let result = self.result.as_ref().filter(|_| self.row.state == State::Failed)?;
        serde_json::from_value(result.get("error")?.clone()).ok()
    }
}

impl From<Request> for Progress {
    fn from(request: Request) -> Self {
        let error = request.error();
        let Request { row, response, result, .. } = request;
        Self {
            result: result.filter(|_| error.is_none()),
            error,
            note: response.as_ref().filter(|_| row.state == State::Rejected).and_then(Response::words),
            answers: if let Some(Response::Answer { answers }) = response { Some(answers) } else { None },
            id: row.id,
            state: row.state,
            summary: row.summary,
            cancel_reason: row.cancel_reason,
        }
    }
}
