//! The terminal and the inbox race, and the first answer wins.

use serde_json::{Value, json};

use crate::harness::*;

fn call(name: &str, command: &str, id: &str) -> Value {
    event(name, json!({ "tool_input": { "command": command }, "tool_use_id": id }))
}

fn batch(command: &str, id: &str) -> Value {
    let calls = json!([{ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": id }]);
    event("post-tool-batch-denied", json!({ "tool_calls": calls }))
}

#[test]
fn each_signal_retires_the_card_and_releases_its_hook() {
    let sayso = Sayso::running();
    let signals = [
        (call("post-tool-use-bash", "touch edited-in-the-terminal", "0"), "answered_elsewhere"),
        (call("post-tool-use-failure", "touch a", "1"), "answered_elsewhere"),
        (batch("touch a", "2"), "answered_elsewhere"),
        (event("stop", json!({})), "answered_elsewhere"),
        (event("session-end", json!({})), "withdrawn"),
    ];
    for (number, (signal, reason)) in signals.iter().enumerate() {
        sayso.report(&call("pre-tool-use-bash", "touch a", &number.to_string()));
        let (hook, id) = sayso.ask(&asks("touch a"));
        sayso.report(signal);
        assert_eq!(sayso.show(&id)["cancel_reason"], *reason, "{signal}");
        hook.assert_silent();
    }
}

#[test]
fn a_hook_that_is_ended_takes_its_card_along() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks("touch a"));
    drop(hook);
    sayso.until_state(&id, "canceled");
    sayso.run(&["reply", "y", &id]).fails(1, "already withdrawn");
}

#[test]
fn handing_back_releases_the_hook_without_a_decision() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks("touch a"));
    sayso.run(&["reply", &id, "--hand-back"]).ok();
    hook.assert_silent();
    assert_eq!(sayso.show(&id)["cancel_reason"], "handed_back");
}

#[test]
fn a_subagents_card_outlasts_the_main_turn_but_not_the_subagent() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&sample("permission-subagent"));
    sayso.report(&sample("stop-background-task"));
    assert_eq!(sayso.show(&id)["state"], "open");
    sayso.report(&sample("subagent-stop"));
    hook.assert_silent();
}

#[test]
fn only_a_hook_that_hides_the_terminals_prompt_hands_back_by_itself() {
    let sayso = Sayso::running();
    sayso.run(&["config", "set", "hook.hand_back_secs", "1"]).ok();
    let (_main, main) = sayso.ask(&asks("touch a"));
    sayso.report(&sample("permission-subagent"));
    assert_eq!(sayso.json(&["list", "--state", "canceled"])[0]["cancel_reason"], "handed_back");
    assert_eq!(sayso.show(&main)["state"], "open");
}

#[test]
fn an_allowed_call_ends_as_the_agent_reports_it() {
    let sayso = Sayso::running();
    for (report, state) in [("post-tool-use-bash", "executed"), ("post-tool-use-failure", "failed")] {
        let command = &format!("touch {state}");
        sayso.report(&call("pre-tool-use-bash", command, state));
        let (hook, id) = sayso.ask(&asks(command));
        sayso.run(&["reply", "y", &id]).ok();
        hook.decision();
        assert_eq!(sayso.show(&id)["state"], "approved");
        sayso.report(&call(report, command, state));
        assert_eq!(sayso.show(&id)["state"], state);
    }
}

#[test]
fn a_call_whose_start_was_missed_is_matched_by_what_it_asked() {
    let sayso = Sayso::running();
    let (_other, other) = sayso.ask(&asks("touch b"));
    let (hook, _) = sayso.ask(&asks("touch a"));
    let (question, _) = sayso.ask(&event("question", json!({})));
    sayso.report(&call("post-tool-use-bash", "touch a", "1"));
    sayso.report(&event("post-tool-use-question", json!({})));
    hook.assert_silent();
    question.assert_silent();
    assert_eq!(sayso.show(&other)["state"], "open");
}

#[test]
fn between_identical_twins_nothing_is_guessed() {
    let sayso = Sayso::running();
    ["1", "2"].iter().for_each(|id| sayso.report(&call("pre-tool-use-bash", "touch a", id)));
    let twins = [sayso.ask(&asks("touch a")), sayso.ask(&asks("touch a"))];
    sayso.report(&call("post-tool-use-bash", "touch a", "2"));
    assert_eq!(sayso.open().len(), 2);
    sayso.run(&["reply", &twins[0].1, "--hand-back"]).ok();
    sayso.report(&call("post-tool-use-bash", "touch a", "1"));
    assert_eq!(sayso.open().len(), 1);
    sayso.report(&batch("touch a", "2"));
    twins.into_iter().for_each(|(hook, _)| hook.assert_silent());
}

#[test]
fn a_result_for_a_denied_call_means_that_the_terminal_answered_first() {
    let sayso = Sayso::running();
    let deny = |call_id: &str| {
        sayso.report(&call("pre-tool-use-bash", "touch a", call_id));
        let (hook, id) = sayso.ask(&asks("touch a"));
        sayso.run(&["reply", "n", &id]).ok();
        hook.decision();
        id
    };
    deny("1");
    sayso.report(&batch("touch a", "1"));
    assert_eq!(sayso.json(&["notices"]), json!([]));

    let id = deny("2");
    sayso.report(&call("post-tool-use-bash", "touch a", "2"));
    assert!(sayso.notices().contains("The terminal answered first"));
    assert!(sayso.run(&["show", &id]).stdout.contains("The terminal answered first"));
}

#[test]
fn a_skipped_mode_change_is_reported_and_a_made_one_is_not() {
    let sayso = Sayso::running();
    for (variant, next_mode, notices) in [("accept-edits", "acceptEdits", 0), ("bypass", "default", 1)] {
        let (hook, id) = sayso.ask(&event("plan", json!({})));
        sayso.run(&["reply", "y", &id, "--variant", variant]).ok();
        hook.decision();
        sayso.until_state(&id, "executed");
        sayso.report(&event("post-tool-use-plan", json!({ "permission_mode": next_mode })));
        assert_eq!(sayso.notices().matches("skipped the mode change").count(), notices);
        assert_eq!(sayso.session()["mode"], next_mode);
    }
}

#[test]
fn the_status_file_shows_a_yes_in_the_terminal_while_the_tool_still_runs() {
    let sayso = Sayso::running();
    let mut agent = Running::of(&mut sayso.command(WAITS_FOR_INPUT));
    let pid = agent.child().id().to_string();
    std::fs::create_dir_all(sayso.path(".claude/sessions")).unwrap();
    let write_status = |status: &str| {
        let file =
            json!({ "sessionId": SESSION, "status": status, "statusUpdatedAt": chrono::Utc::now().timestamp_millis() });
        std::fs::write(sayso.path(&format!(".claude/sessions/{pid}.json")), file.to_string()).unwrap();
    };
    let asking = |name| {
        let request = event(name, json!({ "transcript_path": sayso.path(".claude/projects/p/s.jsonl") }));
        sayso.opening(|| sayso.hook_with(&request, &[("CLAUDE_PID", &pid)]))
    };
    write_status("waiting");
    let (main, _) = asking("permission-bash");
    let (subagent, subagents) = asking("permission-subagent");

    write_status("busy");
    main.assert_silent();
    assert_eq!(sayso.show(&subagents)["state"], "open");

    drop(agent);
    subagent.assert_silent();
    until("the session to end", || (sayso.session()["status"] == "ended").then_some(()));
    assert!(sayso.notices().contains("Stopped unexpectedly"));
}
