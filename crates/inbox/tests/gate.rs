//! The gate and the approval queue, with an action that counts its runs in a file.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use sayso_inbox::{ActionSpec, Config, Inbox, ManagedFiles, NoInput};
use sayso_model::{ActionInfo, Caller, ErrorCode, InboxView, Outcome, Policy, Preview, Request, State, Surface, Topic};
use sayso_store::Store;
use serde_json::{Value, json};

const CRASH_AT: &str = "SAYSO_TEST_CRASH_AT";
const CRASH_IN: &str = "SAYSO_TEST_CRASH_IN";

/// Ends the process with no unwinding and no flushing, as `kill -9` would.
fn step(name: &str) {
    if std::env::var(CRASH_AT).is_ok_and(|step| step == name) {
        std::process::abort();
    }
}

fn runs(folder: &Path) -> usize {
    fs::read(folder.join("runs")).map_or(0, |marks| marks.len())
}

async fn open(folder: &Path) -> Inbox {
    let (previewed, counted) = (folder.to_owned(), folder.to_owned());
    let count = ActionSpec::writes("test.count", "Count")
        .for_agents(Policy::Ask)
        .preview(move |call, _: NoInput| {
            step(if call.approved_preview().is_some() { "checking the target" } else { "previewing" });
            std::future::ready(Ok(Preview { steps: vec![format!("After {}", runs(&previewed))], ..Preview::default() }))
        })
        .run(move |_, _| {
            step("about to run");
            fs::File::options().create(true).append(true).open(counted.join("runs")).unwrap().write_all(b"x").unwrap();
            step("has run");
            std::future::ready(Ok(runs(&counted)))
        });
    let destroy = ActionSpec::destroys("test.destroy", "Destroy")
        .for_agents(Policy::Ask)
        .run(|_, _: NoInput| async { Ok(Vec::<u8>::new()[0]) });
    let config = Config {
        mirrors: None,
        store: Store::open(&folder.join("sayso.db")).await.unwrap(),
        data_folder: folder.to_owned(),
        user_home: folder.to_owned(),
        agents: Vec::new(),
        judge: None,
        actions: vec![count, destroy],
        managed_files: ManagedFiles::default(),
        grace: Duration::ZERO,
    };
    Inbox::open(config).await.unwrap()
}

async fn propose(inbox: &Inbox, caller: &Caller, action: &str) -> String {
    match inbox.invoke(caller, action, json!({})).await.unwrap() {
        Outcome::Queued { id } => id,
        other => panic!("{other:?}"),
    }
}

async fn approve(inbox: &Inbox, caller: &Caller, id: &str) -> sayso_model::Result<Request> {
    inbox.call(caller, "request.answer", json!({ "id": id, "response": { "type": "approve" } })).await
}

fn host() -> Caller {
    Caller::mcp_host("Draftboard")
}

#[tokio::test]
async fn an_approval_crashed_at_any_step_is_neither_lost_nor_run_twice() {
    if let Some(folder) = std::env::var_os(CRASH_IN) {
        let inbox = open(&PathBuf::from(folder)).await;
        let id = propose(&inbox, &host(), "test.count").await;
        step("queued");
        approve(&inbox, &Caller::app(), &id).await.unwrap();
        return step("recorded");
    }
    for (crash_at, state, runs_before, runs_after) in [
        ("previewing", None, 0, 0),
        ("queued", Some(State::Open), 0, 1),
        ("checking the target", Some(State::Failed), 0, 0),
        ("about to run", Some(State::Failed), 0, 0),
        ("has run", Some(State::Failed), 1, 1),
        ("recorded", Some(State::Executed), 1, 1),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
        this_test.arg("crashed_at_any_step").env(CRASH_AT, crash_at).env(CRASH_IN, folder.path());
        assert!(!this_test.current_dir(&folder).output().unwrap().status.success(), "{crash_at}");

        open(folder.path()).await.close().await;
        let inbox = open(folder.path()).await;
        let found: Vec<Request> = inbox.call(&Caller::app(), "request.list", json!({ "state": "all" })).await.unwrap();
        assert_eq!(
            (found.first().map(|request| request.row.state), runs(folder.path())),
            (state, runs_before),
            "{crash_at}"
        );
        for request in found {
            assert_eq!(
                request.error().is_some_and(|error| error.message.contains("unknown")),
                state == Some(State::Failed)
            );
            assert_eq!(approve(&inbox, &Caller::app(), &request.row.id).await.is_ok(), state == Some(State::Open));
        }
        assert_eq!(runs(folder.path()), runs_after, "{crash_at}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_proposals_join_and_racing_approvals_run_once() {
    let folder = tempfile::tempdir().unwrap();
    let inbox = open(folder.path()).await;
    let racers: tokio::task::JoinSet<_> = std::iter::repeat_n(inbox.clone(), 10)
        .map(|inbox| async move { propose(&inbox, &host(), "test_count").await })
        .collect();
    let ids = racers.join_all().await;
    assert!(ids.iter().all(|id| *id == ids[0]));
    assert_ne!(propose(&inbox, &Caller::mcp_host("Another"), "test.count").await, ids[0]);

    let racers: tokio::task::JoinSet<_> = std::iter::repeat_n(inbox, 10)
        .zip(ids)
        .map(|(inbox, id)| async move { approve(&inbox, &Caller::app(), &id).await })
        .collect();
    let losers: Vec<_> = racers.join_all().await.into_iter().filter_map(Result::err).map(|error| error.code).collect();
    assert_eq!((losers, runs(folder.path())), (vec![ErrorCode::AlreadyDecided; 9], 1));
}

#[tokio::test]
async fn an_approval_whose_target_changed_fails_and_can_be_proposed_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let (inbox, app) = (open(folder.path()).await, Caller::app());
    let id = propose(&inbox, &host(), "test.count").await;
    inbox.call::<Value>(&app, "test.count", json!({})).await.unwrap();
    assert_eq!(approve(&inbox, &app, &id).await.unwrap().error().unwrap().code, ErrorCode::Changed);

    let fresh: Request = inbox.call(&app, "approval.renew", json!({ "id": id })).await.unwrap();
    assert_eq!((fresh.body.requester, fresh.body.preview.unwrap().steps), (Some(host()), vec!["After 1".to_owned()]));
    assert_eq!(approve(&inbox, &app, &fresh.row.id).await.unwrap().result, Some(json!(2)));
}

#[tokio::test]
async fn high_risk_is_approved_only_where_all_of_it_shows_and_a_panic_is_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let inbox = open(folder.path()).await;
    let id = propose(&inbox, &host(), "test.destroy").await;
    for caller in [Caller::notification(), Caller::on(Surface::Voice), host()] {
        assert_eq!(approve(&inbox, &caller, &id).await.unwrap_err().code, ErrorCode::Refused);
    }
    assert_eq!(approve(&inbox, &Caller::app(), &id).await.unwrap().row.state, State::Failed);
}

#[tokio::test]
async fn an_agents_subscription_and_reads_are_cut_to_its_scope() {
    let folder = tempfile::tempdir().unwrap();
    let (inbox, stranger) = (open(folder.path()).await, Caller::mcp_host("Another"));
    let mut changes = inbox.subscribe(&stranger);
    let id = propose(&inbox, &host(), "test.count").await;
    let cell = json!({ "action": "test.count", "surface": "voice", "policy": "allow" });
    inbox.call::<Value>(&Caller::app(), "policy.set", cell).await.unwrap();

    assert_eq!(changes.next().await.topic, Topic::Policies);
    for action in ["approval.get", "approval.wait", "approval.cancel", "request.get"] {
        assert_eq!(inbox.invoke(&stranger, action, json!({ "id": id })).await.unwrap_err().code, ErrorCode::NotFound);
    }
    let view: InboxView = inbox.call(&Caller::app(), "inbox.get", json!({})).await.unwrap();
    assert_eq!(view.requests[0].asker, "Draftboard");
    let actions: Vec<ActionInfo> = inbox.call(&stranger, "action.list", json!({})).await.unwrap();
    assert!(actions.iter().any(|action| action.aliases == ["test_count"]));
}
