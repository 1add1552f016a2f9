use crate::harness::*;

#[test]
fn a_waiting_hook_finds_its_request_again() {
    for signal in ENDING_SIGNALS {
        let mut sayso = Sayso::running();
        let (hook, id) = sayso.ask(&asks("touch a"));
        let (script, question) = sayso.opening(|| sayso.spawn(&["ask", "Why?"]));
        let (gone, orphan) = sayso.ask(&asks("touch b"));
        sayso.signal(signal);
        until("the inbox to stop", || (sayso.run(&["list"]).code == 1).then_some(()));
        drop(gone);
        sayso.start();

        assert_eq!(sayso.until_state(&orphan, "canceled")["cancel_reason"], "withdrawn");
        sayso.run(&["reply", "y", &id]).ok();
        sayso.run(&["reply", "Because", &question]).ok();
        assert_eq!(hook.decision()["behavior"], "allow");
        assert_eq!(script.finish().ok().stdout, "Because\n");
        assert_eq!(sayso.json(&["list", "--state", "all"]).as_array().unwrap().len(), 3);
    }
}

#[test]
fn a_decision_made_while_the_hook_was_away_reaches_it() {
    let mut sayso = Sayso::running();
    let (mut hook, id) = sayso.ask(&asks("touch a"));
    hook.signal("STOP");
    sayso.kill();
    sayso.start();
    sayso.run(&["reply", "n", &id, "--message", "No"]).ok();
    hook.signal("CONT");
    assert_eq!(hook.decision()["message"], "No");
}

#[test]
fn an_answer_that_never_reached_the_agent_has_failed_and_the_person_is_told() {
    let sayso = Sayso::running();
    let (mut hook, id) = sayso.ask(&asks("touch a"));
    hook.signal("STOP");
    sayso.run(&["reply", "y", &id]).ok();
    drop(hook);
    assert!(sayso.until_state(&id, "failed")["delivered_at"].is_null());
    until("a notice", || sayso.notices().contains("Your answer did not arrive").then_some(()));
}

#[test]
fn a_hook_gives_up_on_an_inbox_that_does_not_come_back() {
    let mut sayso = Sayso::running();
    let (hook, _) = sayso.ask(&asks("touch a"));
    sayso.kill();
    hook.assert_silent();
}

#[test]
fn a_second_serve_is_refused_and_the_first_goes_on() {
    let sayso = Sayso::running();
    sayso.run(&["serve"]).fails(1, "already running");
    sayso.run(&["run", "core.hand_over"]).fails(3, "No desktop app");
    sayso.ask(&asks("touch a"));
}

#[test]
fn purging_waits_for_the_inbox_to_stop_and_spares_other_files() {
    let mut sayso = Sayso::running();
    std::fs::write(sayso.path("data/notes.txt"), "mine").unwrap();
    sayso.run(&["connect", "claude-code"]).fails(1, "--yes");
    sayso.run(&["connect", "claude-code", "--yes"]).ok();
    sayso.run(&["doctor"]).ok();
    sayso.run(&["uninstall", "--purge"]).fails(1, "Sayso is running");

    sayso.kill();
    sayso.run(&["uninstall", "--purge"]).ok();
    assert!(!sayso.path(".claude/settings.json").exists());
    let left: Vec<_> = std::fs::read_dir(sayso.path("data")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.txt"]);
}
