//! Random arrivals, answers, disconnects, expiries and restarts, compared after each step with a plain model.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use sayso_inbox::{
    ActionSpec, Config, Inbox, ManagedFiles, Receipt, Wait,
    agent::{Agent, AgentEvent, Ask, Delivery, Happening, SessionFacts, ToolCall},
};
use sayso_model::{
    Caller, Choice, Error, ErrorCode, HookOutput, Outcome, Policy, Question, Report, Request, RequestDetail, Response,
    ResponseKind, Result, Session, Shell, State, Steered, Subject, Surface, TranscriptPage,
};
use sayso_store::Store;
use serde_json::{Value, json};

const SEEDS: u64 = 8;
const STEPS: usize = 90;
const NEVER: Duration = Duration::from_secs(3600);

/// Everything that left the inbox, by request: what an agent was told, and each run of an action.
type Effects = Arc<Mutex<HashMap<String, Vec<ResponseKind>>>>;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Sort {
    Safe,
    Command,
    Dangerous,
    Question,
    /// A command whose answer the adapter carries, with no hook waiting.
    Carried,
    Approval,
}

struct Scripted(Effects);

#[async_trait]
impl Agent for Scripted {
    fn id(&self) -> &'static str {
        "scripted"
    }

    fn name(&self) -> &'static str {
        "Scripted"
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        let input: Value = serde_json::from_str(report.event.get())?;
        let text = |key: &str| input[key].as_str().map(str::to_owned);
        let (subject, yes) = match text("command") {
            Some(command) => (Subject::Command { command, shell: Shell::Posix }, ResponseKind::Approve),
            None => (Subject::Questions { questions: vec![Question::default()] }, ResponseKind::Answer),
        };
        let choices = [yes, ResponseKind::Reject, ResponseKind::HandBack].map(|kind| Choice::new(kind, kind.as_str()));
        let mut ask =
            Ask::new(ToolCall { id: None, tool: "Bash".into(), input: input.clone() }, subject, choices.into());
        if input["carried"] == true {
            ask.delivery = Delivery::Adapter { address: json!({}), repeat_key: None };
        }
        let session = SessionFacts { session_id: text("session").unwrap(), cwd: text("cwd"), ..Default::default() };
        Ok(AgentEvent { session, subagent: None, happening: Happening::Asks(Box::new(ask)) })
    }

    fn reply(&self, _: &Request, response: &Response) -> Option<HookOutput> {
        (*response != Response::HandBack).then(|| HookOutput::Reply(response.kind().to_string()))
    }

    async fn deliver(&self, _: &Session, request: &Request, response: &Response) -> Result<()> {
        self.0.lock().unwrap().entry(request.row.id.clone()).or_default().push(response.kind());
        Ok(())
    }

    fn transcript(&self, _: &Session, _: Option<u64>, _: usize) -> Result<TranscriptPage> {
        Ok(TranscriptPage::default())
    }

    fn resume_command(&self, _: &Session) -> Option<Vec<String>> {
        None
    }

    async fn interrupt(&self, _: &Session) -> Result<Steered> {
        Err(Error::unavailable("No route"))
    }

    async fn send(&self, _: &Session, _: &str) -> Result<Steered> {
        Err(Error::unavailable("No route"))
    }
}

/// The reference: what should be true of one request.
#[derive(Debug)]
struct Expected {
    sort: Sort,
    state: State,
    decision: Option<ResponseKind>,
    delivered: bool,
    event: Value,
}

impl Expected {
    fn decide(&mut self, decision: ResponseKind) {
        self.decision = Some(decision);
        self.state = match decision {
            ResponseKind::Approve if self.sort == Sort::Approval => State::Executed,
            ResponseKind::Approve | ResponseKind::Answer => State::Approved,
            ResponseKind::Reject => State::Rejected,
            _ => State::Canceled,
        };
        if self.sort == Sort::Carried {
            self.deliver();
        }
    }

    fn deliver(&mut self) {
        self.delivered = self.decision.is_some_and(|decision| decision != ResponseKind::HandBack);
        if self.state == State::Approved && self.sort == Sort::Question {
            self.state = State::Executed;
        }
    }

    fn lose_hook(&mut self) {
        self.state = match self.state {
            State::Open => State::Canceled,
            State::Approved => State::Failed,
            settled => settled,
        };
    }

    fn effects(&self) -> Vec<ResponseKind> {
        self.decision.filter(|_| self.delivered || self.state == State::Executed).into_iter().collect()
    }
}

struct World {
    folder: tempfile::TempDir,
    inbox: Inbox,
    effects: Effects,
    model: BTreeMap<String, Expected>,
    /// In order of arrival, since Sayso makes some of the ids.
    ids: Vec<String>,
    hooks: BTreeMap<String, Wait>,
    random: fastrand::Rng,
}

#[derive(serde::Deserialize, schemars::JsonSchema, ts_rs::TS)]
struct Numbered {
    number: usize,
}

async fn open(folder: &Path, effects: &Effects, grace: Duration) -> Inbox {
    let counted = effects.clone();
    let count = ActionSpec::writes("test.count", "Count").for_agents(Policy::Ask).run(move |_, input: Numbered| {
        counted.lock().unwrap().entry(format!("run {}", input.number)).or_default().push(ResponseKind::Approve);
        std::future::ready(Ok(()))
    });
    let config = Config {
        mirrors: None,
        store: Store::open(&folder.join("sayso.db")).await.unwrap(),
        data_folder: folder.join("data"),
        user_home: folder.join("home"),
        agents: vec![Arc::new(Scripted(effects.clone()))],
        judge: None,
        actions: vec![count],
        managed_files: ManagedFiles::default(),
        grace,
    };
    Inbox::open(config).await.unwrap()
}

impl World {
    async fn report(&mut self, id: &str, resumed: bool) {
        let event = serde_json::value::to_raw_value(&self.model[id].event).unwrap();
        let (agent, environment) = ("scripted".to_owned(), BTreeMap::new());
        let report = Report { agent, id: id.into(), resumed, event, environment, awaits_message: false, pid: None };
        if let Receipt::Waiting(wait) = self.inbox.report(report).await.unwrap() {
            self.hooks.insert(id.to_owned(), wait);
        }
    }

    async fn arrive(&mut self) {
        let number = self.ids.len();
        let sorts = [Sort::Safe, Sort::Command, Sort::Dangerous, Sort::Question, Sort::Carried, Sort::Approval];
        let sort = self.random.choice(sorts).unwrap();
        let mut expected = Expected { sort, state: State::Open, decision: None, delivered: false, event: json!({}) };
        if sort == Sort::Approval {
            let expires = self.random.u8(..3) == 0;
            let args = json!({ "number": number, "approval_deadline_secs": expires.then_some(0) });
            let outcome = self.inbox.invoke(&Caller::mcp_host("Host"), "test.count", args).await.unwrap();
            let Outcome::Queued { id } = outcome else { panic!("{outcome:?}") };
            if expires {
                // Whether the timer or this answer comes first, it is too late.
                assert_eq!(
                    self.answer(&Caller::app(), &id, ResponseKind::Approve).await,
                    Err(ErrorCode::AlreadyDecided)
                );
                expected.state = State::Canceled;
            }
            self.ids.push(id.clone());
            self.model.insert(id, expected);
            return;
        }
        let command = match sort {
            Sort::Safe => Some("git status".to_owned()),
            Sort::Dangerous => Some(format!("sudo rm -rf {number}")),
            Sort::Question => None,
            _ => Some(format!("make-thing {number}")),
        };
        let (cwd, session) = (self.folder.path().join("project"), self.random.u8(..3).to_string());
        expected.event =
            json!({ "command": command, "cwd": cwd, "session": session, "carried": sort == Sort::Carried });
        if sort == Sort::Safe {
            expected.decide(ResponseKind::Approve);
        }
        let id = format!("request-{number:04}");
        self.ids.push(id.clone());
        self.model.insert(id.clone(), expected);
        self.report(&id, false).await;
    }

    async fn answer(&self, caller: &Caller, id: &str, kind: ResponseKind) -> Result<(), ErrorCode> {
        let mut response = json!({ "type": kind });
        if kind == ResponseKind::Answer {
            response["answers"] = json!([["Blue"]]);
        }
        let answered = self.inbox.call::<Value>(caller, "request.answer", json!({ "id": id, "response": response }));
        answered.await.map(drop).map_err(|error| error.code)
    }

    /// Two surfaces answer at once.
    async fn race(&mut self, id: &str) {
        let sort = self.model[id].sort;
        let [first, second] = [(); 2].map(|()| {
            let (agent, host) = (Caller::session_agent("scripted:0"), Caller::mcp_host("Host"));
            let callers = [Caller::app(), Caller::on(Surface::Cli), Caller::notification(), agent, host];
            let kind = match self.random.u8(..5) {
                0 if sort != Sort::Approval => ResponseKind::HandBack,
                0 | 1 => ResponseKind::Reject,
                _ if sort == Sort::Question => ResponseKind::Answer,
                _ => ResponseKind::Approve,
            };
            (self.random.choice(callers).unwrap(), kind)
        });
        let outcomes = tokio::join!(self.answer(&first.0, id, first.1), self.answer(&second.0, id, second.1));

        let expected = self.model.get_mut(id).unwrap();
        let (was_open, mut entitled, mut winners) = (expected.state == State::Open, 0, 0);
        for ((caller, kind), outcome) in [(first, outcomes.0), (second, outcomes.1)] {
            let sees_too_little = caller.from_notification && sort == Sort::Dangerous && kind == ResponseKind::Approve;
            if caller.surface.is_agent() || sees_too_little {
                assert!(matches!(outcome, Err(ErrorCode::Refused | ErrorCode::AlreadyDecided)), "{caller:?} {id}");
                continue;
            }
            entitled += 1;
            match outcome {
                Ok(()) => {
                    winners += 1;
                    expected.decide(kind);
                }
                Err(code) => assert_eq!(code, ErrorCode::AlreadyDecided),
            }
        }
        assert_eq!(winners, usize::from(was_open && entitled > 0), "{id}");
    }

    async fn hook_reads(&mut self, id: &str) {
        let expected = self.model.get_mut(id).unwrap();
        let Some(mut hook) = (expected.state != State::Open).then(|| self.hooks.remove(id)).flatten() else { return };
        if let Some(HookOutput::Reply(kind)) = hook.output().await.unwrap() {
            self.effects.lock().unwrap().entry(id.to_owned()).or_default().push(kind.parse().unwrap());
            hook.delivered().await.unwrap();
        }
        expected.deliver();
    }

    async fn hook_leaves(&mut self, id: &str) {
        if let Some(hook) = self.hooks.remove(id) {
            hook.hung_up().await.unwrap();
            self.model.get_mut(id).unwrap().lose_hook();
        }
    }

    async fn restart(&mut self) {
        let hooks_return = self.random.bool();
        let waiting: Vec<String> = std::mem::take(&mut self.hooks).into_keys().collect();
        self.inbox.close().await;
        self.inbox = open(self.folder.path(), &self.effects, if hooks_return { NEVER } else { Duration::ZERO }).await;
        for id in waiting {
            if hooks_return {
                self.report(&id, true).await;
            } else {
                self.model.get_mut(&id).unwrap().lose_hook();
            }
        }
    }

    /// Deliveries and the end of the grace period happen in the background.
    async fn until_it_matches(&self, place: &str) {
        let deadline = tokio::time::Instant::now() + Duration::from_secs(60);
        while let Some(difference) = self.difference().await {
            assert!(tokio::time::Instant::now() < deadline, "{place}: {difference}");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    async fn difference(&self) -> Option<String> {
        let all = self.inbox.call(&Caller::app(), "request.list", json!({ "state": "all" })).await;
        let stored: Vec<Request> = all.unwrap();
        assert!(stored.iter().map(|request| &request.row.id).eq(&self.ids));
        let effects = self.effects.lock().unwrap();
        stored.iter().enumerate().find_map(|(number, request)| {
            let (id, expected) = (&request.row.id, &self.model[&request.row.id]);
            let effects = effects.get(id).or(effects.get(&format!("run {number}"))).cloned().unwrap_or_default();
            let decision = request.response.as_ref().map(Response::kind);
            let found = (request.row.state, decision, request.delivered_at.is_some(), effects);
            let wanted = (expected.state, expected.decision, expected.delivered, expected.effects());
            (found != wanted).then(|| format!("{id} is {found:?}, not {expected:?}"))
        })
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_decision_is_lost_or_invented() {
    let mut reached = std::collections::BTreeSet::new();
    for seed in 0..SEEDS {
        let (folder, effects) = (tempfile::tempdir().unwrap(), Effects::default());
        let inbox = open(folder.path(), &effects, NEVER).await;
        let (model, ids, hooks) = Default::default();
        let mut world = World { folder, inbox, effects, model, ids, hooks, random: fastrand::Rng::with_seed(seed) };
        world.arrive().await;
        for step in 0..STEPS {
            let recent = world.ids.len().saturating_sub(5);
            let id = world.ids[world.random.usize(recent..world.ids.len())].clone();
            match world.random.u8(..20) {
                0..6 => world.arrive().await,
                6..12 => world.race(&id).await,
                12..16 => world.hook_reads(&id).await,
                16..18 => world.hook_leaves(&id).await,
                _ => world.restart().await,
            }
            world.until_it_matches(&format!("seed {seed}, step {step}")).await;
        }
        for (id, expected) in &world.model {
            let detail: RequestDetail =
                world.inbox.call(&Caller::app(), "request.get", json!({ "id": id })).await.unwrap();
            let is_decision = |event: &str| matches!(event, "approved" | "rejected" | "canceled");
            let decisions = detail.history.iter().filter(|entry| is_decision(entry.event.as_str())).count();
            assert_eq!(decisions, usize::from(expected.state != State::Open), "seed {seed}: {detail:?}");
            reached.insert(expected.state);
        }
        world.inbox.close().await;
    }
    assert!(reached.iter().eq(State::ALL), "only {reached:?} came up");
}
