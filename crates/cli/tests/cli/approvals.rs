use serde_json::json;

use crate::harness::*;

/// An inbox in which the session's agent must ask before it renames its session.
fn asking_inbox() -> Sayso {
    let sayso = Sayso::running();
    sayso.report(&event("session-start", json!({})));
    sayso.run(&["policy", "set", "session_title_set", "session_agent", "ask"]).ok();
    sayso
}

fn agent(sayso: &Sayso, arguments: &[&str]) -> Running {
    Running::of(
        sayso.command(env!("CARGO_BIN_EXE_sayso")).env("CLAUDE_CODE_SESSION_ID", SESSION).args(arguments).arg("--json"),
    )
}

fn propose(sayso: &Sayso, title: &str) -> String {
    let queued = agent(sayso, &["set-title", SESSION, title]).finish().fails(4, "Queued").json();
    assert_eq!(queued["status"], "queued");
    queued["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_waiting_requester_gets_the_result_even_across_a_crash() {
    let mut sayso = asking_inbox();
    let (waiting, id) = sayso.opening(|| agent(&sayso, &["set-title", SESSION, "Later", "--wait"]));
    assert_eq!(propose(&sayso, "Later"), id);
    sayso.kill();
    sayso.start();

    let request = sayso.show(&id);
    assert_eq!(
        [&request["kind"], &request["action"], &request["surface"]],
        ["approval", "session.title.set", "session_agent"]
    );
    assert_eq!(request["subject"]["why_it_asks"], "Your policy for Session agent sets session.title.set to Ask.");
    assert!(sayso.session()["title"].is_null());
    sayso.run(&["reply", "y", &id]).ok();
    assert_eq!(
        waiting.finish().ok().json(),
        json!({ "status": "executed", "result": { "session_id": SESSION, "title": "Later" } })
    );
    assert_eq!(sayso.session()["title"], "Later");
}

#[test]
fn a_requester_learns_of_a_rejection_with_its_note() {
    let sayso = asking_inbox();
    let (waiting, id) = sayso.opening(|| agent(&sayso, &["set-title", SESSION, "No", "--wait"]));
    sayso.run(&["reply", "n", &id, "--message", "Too short"]).ok();
    assert_eq!(waiting.finish().fails(3, "Too short").json()["status"], "rejected");
}

#[test]
fn only_the_requester_withdraws_and_only_its_deadline_expires() {
    let sayso = asking_inbox();
    let id = propose(&sayso, "Kept");
    agent(&sayso, &["set-title", SESSION, "Hurried", "--wait", "--deadline", "1"]).finish().fails(4, "in time");
    agent(&sayso, &["set-title", SESSION, "Kept", "--wait", "--timeout", "0"]).finish().fails(4, "Still open");

    let cancel = ["run", "approval.cancel", "--args", &json!({ "id": id }).to_string()];
    sayso.run(&cancel).fails(3, "Only whoever proposed");
    agent(&sayso, &cancel).finish().ok();
    assert_eq!(sayso.show(&id)["cancel_reason"], "withdrawn");
}

#[test]
fn nothing_runs_if_the_target_changed_or_the_action_was_switched_off() {
    let sayso = asking_inbox();
    let stale = propose(&sayso, "Stale");
    sayso.run(&["set-title", SESSION, "Newer"]).ok();
    sayso.run(&["reply", "y", &stale]).fails(1, "has changed since the preview");
    assert_eq!(sayso.show(&stale)["result"]["error"]["code"], "changed");

    let forbidden = propose(&sayso, "Forbidden");
    sayso.run(&["policy", "set", "set-title", "session_agent", "off"]).ok();
    sayso.run(&["reply", "y", &forbidden]).fails(1, "switched off");
    assert_eq!(sayso.session()["title"], "Newer");
}

#[test]
fn a_call_that_could_not_run_is_not_queued() {
    let sayso = asking_inbox();
    agent(&sayso, &["set-title", SESSION, " "]).finish().fails(1, "title is empty");
    agent(&sayso, &["run", "set-title", "--args", r#"{"title": 7}"#]).finish().fails(1, "title: invalid type");
    agent(&sayso, &["run", "set-title", "--args", r#"{"titel": "x"}"#]).finish().fails(1, "unknown field `titel`");
    agent(&sayso, &["run", "set-title", "--args", "[]"]).finish().fails(2, "JSON object");
    agent(&sayso, &["run", "set-titel"]).finish().fails(1, "no action “set-titel”");
    assert_eq!(sayso.open().len(), 0);
}

#[test]
fn the_cli_neither_loosens_its_own_policies_nor_decides_its_own_proposals() {
    let sayso = Sayso::running();
    sayso.run(&["policy", "set", "set-title", "cli", "ask"]).ok();
    std::fs::write(sayso.path("empty.toml"), "# All defaults").unwrap();
    let file = sayso.path("empty.toml").display().to_string();
    for loosening in [&["set", "set-title", "cli", "allow"][..], &["reset", "set-title", "cli"], &["import", &file]] {
        let queued = sayso.run(&[&["policy", "--json"], loosening].concat()).fails(4, "Queued").json();
        sayso.run(&["reply", "y", queued["id"].as_str().unwrap()]).fails(3, "decide it in the Sayso app");
    }
    sayso.run(&["policy", "set", "set-title", "cli", "disabled"]).ok();
    assert_eq!(sayso.run(&["set-title", "any", "x", "--json"]).fails(3, "Off").json()["status"], "disabled");
}
