use std::fs;

use sayso_model::Outcome;
use serde_json::{Value, json};

use crate::harness::*;

const RULES: &str = "# My own rules\n";

fn body_of_the_prompt(sayso: &Sayso) -> Value {
    sayso.json(&["run", "prompt.get", "--args", r#"{"name": "review"}"#])["result"]["body"].clone()
}

fn with_a_backup() -> (Sayso, String) {
    let sayso = Sayso::running();
    sayso.run(&["run", "prompt.create", "--args", r#"{"name": "review", "body": "Before"}"#]).ok();
    fs::write(sayso.path("data/rules.toml"), RULES).unwrap();
    let backup = sayso.json(&["backup"])["path"].as_str().unwrap().to_owned();
    (sayso, backup)
}

#[test]
fn a_backup_made_while_running_comes_back_and_what_it_replaced_is_kept() {
    let (mut sayso, backup) = with_a_backup();
    assert_private(backup.as_ref());
    sayso.run(&["backup", &backup]).fails(1, "exists already");
    sayso.run(&["run", "prompt.update", "--args", r#"{"name": "review", "body": "After"}"#]).ok();
    fs::write(sayso.path("data/rules.toml"), "# Changed\n").unwrap();
    sayso.run(&["restore", &backup, "--yes"]).fails(1, "Sayso is running");
    sayso.kill();
    sayso.run(&["restore", &backup]).fails(1, "--yes");

    let replaced = sayso.json(&["restore", &backup, "--yes"])["replaced"].as_str().unwrap().to_owned();
    sayso.start();
    assert_eq!(body_of_the_prompt(&sayso), "Before");
    assert_eq!(fs::read_to_string(sayso.path("data/rules.toml")).unwrap(), RULES);

    sayso.kill();
    sayso.run(&["restore", &replaced, "--yes"]).ok();
    sayso.run(&["backup", sayso.scratch.path().to_str().unwrap()]).ok();
    sayso.start();
    assert_eq!(body_of_the_prompt(&sayso), "After");

    sayso.kill();
    sayso.run(&["uninstall", "--purge"]).ok();
    assert!(!sayso.path("data").exists());
}

#[test]
fn an_approval_that_was_open_in_a_backup_cannot_run_a_second_time() {
    let mut sayso = Sayso::running();
    let proposed = invoke(&sayso.home(), Some("Host"), "prompt.create", json!({ "name": "new", "body": "Text" }));
    let Some(Ok(Outcome::Queued { id })) = proposed else { panic!("{proposed:?}") };
    let backup = sayso.json(&["backup"])["path"].as_str().unwrap().to_owned();
    sayso.run(&["reply", "y", &id]).ok();
    sayso.kill();
    sayso.run(&["restore", &backup, "--yes"]).ok();
    sayso.start();
    sayso.run(&["reply", "y", &id]).fails(1, "withdrawn");
}

#[test]
fn what_is_no_backup_replaces_nothing() {
    let (mut sayso, backup) = with_a_backup();
    sayso.kill();
    let whole = fs::read(&backup).unwrap();
    for (name, content) in [("text", &b"Notes, and no database at all"[..]), ("empty", b""), ("cut", &whole[..9000])] {
        fs::write(sayso.path(name), content).unwrap();
        sayso.run(&["restore", sayso.path(name).to_str().unwrap(), "--yes"]).fails(1, "no backup of Sayso's");
    }
    sayso.run(&["restore", "/missing.db", "--yes"]).fails(1, "no such file");
    sayso.start();
    assert_eq!(body_of_the_prompt(&sayso), "Before");
}

#[test]
fn a_damaged_database_is_left_as_it_is_until_it_is_replaced() {
    let (mut sayso, backup) = with_a_backup();
    sayso.kill();
    let whole = fs::read(&backup).unwrap();
    let mut scribbled = whole.clone();
    scribbled[100..8192].fill(0xA5);
    for damaged in [vec![0xA5; 8192], scribbled, whole[..whole.len() / 2].to_vec()] {
        sayso.run(&["restore", "--empty", "--yes"]).ok();
        fs::write(sayso.path("data/sayso.db"), &damaged).unwrap();
        sayso.run(&["serve"]).fails(1, "damaged").fails(1, "sayso restore");
        sayso.report(&asks("git status"));
        let replaced = sayso.json(&["restore", &backup, "--yes"])["replaced"].as_str().unwrap().to_owned();
        assert!(fs::read(replaced).unwrap() == damaged);
    }
    sayso.start();
    assert_eq!(body_of_the_prompt(&sayso), "Before");
}

#[test]
fn keys_in_commands_are_masked_in_exports_and_never_logged() {
    let sayso = Sayso::running();
    let key = format!("ghp_{}", "a1B2".repeat(9));
    sayso.report(&event("user-prompt-submit", json!({ "prompt": format!("Deploy with {key}") })));
    let (hook, id) = sayso.ask(&asks(&format!("make-thing --token {key}")));
    sayso.run(&["reply", "n", &id, "--message", &format!("Not with {key}")]).ok();
    hook.decision();
    for format in ["csv", "jsonl"] {
        let exported = sayso.run(&["history", "--export", format]).ok().stdout;
        assert!(exported.contains("make-thing --token [REDACTED]") && !exported.contains(&key), "{exported}");
    }
    for log in fs::read_dir(sayso.path("data/logs")).unwrap() {
        assert!(!fs::read_to_string(log.unwrap().path()).unwrap().contains(&key));
    }
}
