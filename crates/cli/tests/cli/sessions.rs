use serde_json::{Value, json};

use crate::harness::*;

fn your_turn(sayso: &Sayso) -> Value {
    sayso.json(&["run", "inbox.get"])["result"]["your_turn"].clone()
}

fn steer(sayso: &Sayso, action: &str, text: Option<&str>) -> Finished {
    let args = text.map_or(json!({ "session_id": SESSION }), |text| json!({ "session_id": SESSION, "text": text }));
    sayso.run(&["run", action, "--args", &args.to_string(), "--json"])
}

#[test]
fn a_session_goes_from_idle_through_working_and_waiting_to_ended() {
    let sayso = Sayso::running();
    let status_after = |name| {
        sayso.report(&event(name, json!({})));
        sayso.session()["status"].clone()
    };
    assert_eq!([status_after("session-start"), status_after("user-prompt-submit")], ["idle", "working"]);
    let (hook, id) = sayso.ask(&asks("touch a"));
    assert_eq!(status_after("notification-permission"), "waiting");
    sayso.run(&["reply", "y", &id]).ok();
    hook.decision();
    assert_eq!(sayso.session()["status"], "working");
    let later = ["notification-permission", "stop-background-task", "stop", "session-end"].map(status_after);
    assert_eq!(later, ["waiting", "working", "idle", "ended"]);
    assert_eq!(sayso.session()["title"], "Set up the build folder");
}

#[test]
fn a_finished_turn_is_yours_until_the_next_prompt() {
    let sayso = Sayso::running();
    sayso.report(&event("stop-background-task", json!({})));
    sayso.hook_with(&sample("stop"), &[("CLAUDE_CODE_SESSION_ATTENDED", "0")]).assert_silent();
    assert_eq!(your_turn(&sayso), json!([]));

    sayso.report(&event("stop", json!({})));
    assert_eq!(your_turn(&sayso)[0]["last_message"], "All tests pass. Shall I open a pull request?");
    sayso.report(&event("user-prompt-submit", json!({ "prompt": "<task-notification>done" })));
    assert_eq!((your_turn(&sayso), sayso.session()["title"].clone()), (json!([]), Value::Null));
}

#[test]
fn a_stop_denies_the_open_request_or_halts_the_next_call() {
    let sayso = Sayso::running();
    let (hook, _) = sayso.ask(&asks("touch a"));
    assert_eq!(steer(&sayso, "session.stop", None).ok().json()["result"]["route"], "request");
    assert_eq!(hook.decision()["interrupt"], true);
    steer(&sayso, "session.stop", None).fails(1, "no turn to stop");

    sayso.report(&event("user-prompt-submit", json!({})));
    sayso.report(&shell("pre-tool-use-bash", "touch a"));
    assert_eq!(steer(&sayso, "session.stop", None).ok().json()["result"]["route"], "hook");
    sayso.report(&event("user-prompt-submit", json!({ "prompt": "<task-notification>done" })));
    let halt = sayso.hook(&shell("pre-tool-use-bash", "touch b")).finish().ok().json();
    assert_eq!((&halt["continue"], &halt["hookSpecificOutput"]["permissionDecision"]), (&json!(false), &json!("deny")));
}

#[test]
fn a_message_wakes_the_hook_left_behind_eight_times_in_a_row() {
    let sayso = Sayso::running();
    sayso.report(&event("stop", json!({})));
    steer(&sayso, "session.message.send", Some("Hello")).fails(1, "no hook is waiting");

    let leave_behind = || {
        sayso.spawn(&["hook", "claude-code", "--await-message"]).feed(event("stop", json!({})).to_string().as_bytes())
    };
    for _ in 0..8 {
        let hook = leave_behind();
        until("the hook to wait", || {
            (steer(&sayso, "session.message.send", Some("Go on\u{1b}")).code == 0).then_some(())
        });
        hook.finish().fails(2, "Go on⟨U+001B⟩");
    }
    let _ninth = leave_behind();
    steer(&sayso, "session.message.send", Some("Go on")).fails(1, "until someone types");
}

#[test]
fn the_sample_takes_the_real_path_and_is_marked() {
    let sayso = Sayso::running();
    sayso.run(&["run", "request.sample"]).ok();
    let request = until("the sample", || sayso.open().pop());
    assert_eq!(request["sample"], true);
    sayso.run(&["reply", "y", request["id"].as_str().unwrap()]).ok();
    until("its session to end", || (sayso.json(&["sessions"])[0]["status"] == "ended").then_some(()));
    assert_eq!(sayso.json(&["run", "history.stats", "--args", r#"{"days": 2}"#])["result"], json!([]));
}

#[test]
fn an_agent_that_is_switched_off_asks_only_in_its_terminal() {
    let sayso = Sayso::running();
    sayso.run(&["config", "set", "agents.disabled", "Claude-Code, codex"]).ok();
    sayso.report(&asks("git status"));
    sayso.report(&asks("make-thing"));
    assert_eq!(sayso.session()["status"], "waiting");
    sayso.report(&event("stop", json!({})));
    assert_eq!(sayso.json(&["list", "--state", "all"]), json!([]));
    assert_eq!(sayso.json(&["run", "inbox.get"])["result"]["your_turn"], json!([]));

    sayso.run(&["config", "set", "agents.disabled", "codex"]).ok();
    sayso.ask(&asks("make-thing"));
}

#[cfg(unix)]
#[test]
fn doctor_runs_the_hook_that_agents_run() {
    let mut sayso = Sayso::closed();
    let copy = sayso.path("sayso").display().to_string();
    assert!(sayso.command("cp").args([env!("CARGO_BIN_EXE_sayso"), &copy]).status().unwrap().success());
    sayso.start_as(Running::of(sayso.command(&copy).arg("serve")));
    let by_the_copy = |arguments: &[&str]| Running::of(sayso.command(&copy).args(arguments)).feed(b"").finish();
    by_the_copy(&["connect", "claude-code", "--yes"]).ok();
    assert!(by_the_copy(&["doctor"]).ok().stdout.contains("its reply came back"));

    std::fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
    assert!(sayso.run(&["doctor"]).fails(1, "problem").stdout.contains("Permission denied"));
    assert_eq!(sayso.json(&["sessions"]), json!([]));
}
