use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

fn assert_approved_by(sayso: &Sayso, request: &Value, kind: &str) -> Value {
    assert_eq!(sayso.hook(request).decision(), json!({ "behavior": "allow" }), "{request}");
    let latest = sayso.json(&["history"])[0].clone();
    assert_eq!(latest["actor"]["kind"], kind);
    latest
}

fn answer(sayso: &Sayso, request: &Value, words: &[&str]) -> Finished {
    let (hook, id) = sayso.ask(request);
    let said = sayso.run(&[&["reply", words[0], &id], &words[1..]].concat()).ok();
    hook.decision();
    said
}

fn asks_in(folder: &std::path::Path, session: &str, command: &str) -> Value {
    event("permission-bash", json!({ "cwd": folder, "session_id": session, "tool_input": { "command": command } }))
}

#[test]
fn a_safe_command_is_approved_in_silence_and_is_in_history_with_its_rule() {
    let sayso = Sayso::running();
    let entry = assert_approved_by(&sayso, &asks("git status && cargo test"), "rule");
    assert!(entry["actor"]["detail"].as_str().is_some_and(|rule| !rule.is_empty()));
    assert_eq!(sayso.json(&["run", "inbox.get"])["result"], json!({ "requests": [], "your_turn": [], "notices": [] }));
}

#[test]
fn history_can_be_narrowed_to_what_was_automatic_or_to_the_rest() {
    let sayso = Sayso::running();
    assert_approved_by(&sayso, &asks("git status"), "rule");
    answer(&sayso, &asks("git push"), &["y"]);
    let summaries =
        |items: &Value| items.as_array().unwrap().iter().map(|item| item["summary"].clone()).collect::<Vec<_>>();
    assert_eq!(summaries(&sayso.json(&["history", "--automatic"])), ["git status"]);
    assert_eq!(summaries(&sayso.json(&["history", "--automatic", "push"])).len(), 0);
    assert_eq!(sayso.run(&["history", "--automatic", "--export", "jsonl"]).ok().stdout.lines().count(), 1);
    let rest = sayso.json(&["run", "history.list", "--args", r#"{"automatic":false}"#]);
    assert_eq!(summaries(&rest["result"]), ["git push"]);
}

#[test]
fn the_risky_part_of_a_chain_is_marked() {
    let sayso = Sayso::running();
    let request = sayso.show(&sayso.ask(&asks("cargo test && git push --force")).1);
    assert_eq!(
        (&request["risk"], &request["reasons"][0]["span"]),
        (&json!("high"), &json!({ "start": 14, "end": 30 }))
    );

    let long = sayso.show(&sayso.ask(&asks(&format!("echo {} && rm -rf build", "a".repeat(300)))).1);
    assert_eq!((&long["summary"], &long["summary_is_cut"]), (&json!("… rm -rf build"), &json!(true)));
}

#[test]
fn a_safe_command_is_asked_under_the_agents_own_rule_outside_the_sandbox_or_while_paused() {
    let sayso = Sayso::running();
    sayso.ask(&shell("permission-bash-ask-rule", "git status"));
    sayso.ask(&event(
        "permission-bash",
        json!({ "tool_input": { "command": "git status", "dangerouslyDisableSandbox": true } }),
    ));
    sayso.run(&["config", "set", "triage.paused", "true"]).ok();
    sayso.ask(&asks("git status"));
}

#[test]
fn the_profile_decides_how_much_is_approved() {
    let sayso = Sayso::running();
    sayso.run(&["config", "set", "triage.profile", "strict"]).ok();
    assert_approved_by(&sayso, &asks("git status"), "rule");
    sayso.ask(&asks("git status | head"));
    assert_eq!(sayso.json(&["check", "git status | head"])["verdict"], "ask");

    sayso.run(&["config", "set", "triage.profile", "off"]).ok();
    answer(&sayso, &asks("git status"), &["y"]);
    assert_eq!(sayso.show(&sayso.ask(&asks("git status")).1)["risk"], "low");
}

#[test]
fn only_a_plain_allow_of_a_plain_command_repeats_and_only_in_its_session_and_folder() {
    let sayso = Sayso::running();
    answer(&sayso, &asks("touch a"), &["y"]);
    assert_eq!(assert_approved_by(&sayso, &asks("touch a"), "rule")["actor"]["detail"], "repeat");
    sayso.ask(&asks_in("/home/user/project".as_ref(), "another", "touch a"));
    sayso.ask(&asks_in("/home/user/project/src".as_ref(), SESSION, "touch a"));
    sayso.ask(&shell("permission-bash-ask-rule", "touch a"));

    for (command, words) in [
        ("touch b && touch c", &["y"][..]),
        ("rm -rf build", &["y"]),
        ("touch d", &["n"]),
        ("touch e", &["y", "--edit", "touch f"]),
    ] {
        answer(&sayso, &asks(command), words);
        sayso.ask(&asks(command));
    }
}

#[test]
fn a_grant_is_suggested_after_three_allows_in_a_row() {
    let sayso = Sayso::running();
    let request = asks("touch a && touch b");
    let suggestion = || sayso.show(&sayso.ask(&request).1)["allowed_before"].clone();
    (0..2).for_each(|_| drop(answer(&sayso, &request, &["y"])));
    assert_eq!(suggestion(), Value::Null);
    answer(&sayso, &request, &["y"]);
    assert_eq!(suggestion(), 3);
    answer(&sayso, &request, &["n"]);
    assert_eq!(suggestion(), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_projects_grant_covers_its_worktrees_warns_of_denials_and_expires() {
    let sayso = Sayso::running();
    let script = "git init -q app && cd app && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m a \
                  && git worktree add -q ../tree && git init -q ../app-two";
    Running::of(sayso.command("sh").current_dir(sayso.path("")).args(["-c", script])).finish().ok();
    let [app, tree, other] = ["app", "tree", "app-two"].map(|name| sayso.path(name).canonicalize().unwrap());

    answer(&sayso, &asks_in(&app, "one", "touch unwanted"), &["n"]);
    let said = answer(&sayso, &asks_in(&app, "one", "touch a"), &["y", "--remember", "project", "--reach", "prefix"]);
    assert!(said.stderr.contains("you denied one of them") && said.stderr.contains("touch unwanted"), "{said:?}");
    assert_approved_by(&sayso, &asks_in(&tree, "two", "touch b"), "grant");
    sayso.ask(&asks_in(&other, "one", "touch b"));

    answer(&sayso, &asks_in(&app, "one", "mkdir c"), &["y", "--remember", "project", "--for", "1"]);
    until("the grant to expire", || (sayso.json(&["grants"]).as_array().unwrap().len() == 1).then_some(()));
    sayso.ask(&asks_in(&app, "one", "mkdir c"));
}

#[test]
fn always_ask_takes_effect_at_once_and_so_does_a_broken_rules_file() {
    let sayso = Sayso::running();
    let entry = assert_approved_by(&sayso, &asks("git status"), "rule");
    sayso.run(&["run", "rule.always_ask", "--args", &json!({ "id": entry["request_id"] }).to_string()]).ok();
    sayso.ask(&asks("git status"));
    assert_approved_by(&sayso, &asks("git log"), "rule");

    fs::write(sayso.path("data/rules.toml"), "[[rule").unwrap();
    assert!(sayso.run(&["show", &sayso.ask(&asks("git log")).1]).stdout.contains("rules.toml, line 1"));
}

#[test]
fn check_needs_no_inbox_runs_nothing_and_keeps_its_lines_in_step() {
    let sayso = Sayso::closed();
    fs::create_dir(sayso.path("app")).unwrap();
    let folder = sayso.path("app").display().to_string();
    assert_eq!(sayso.json(&["check", "touch made", "--cwd", &folder])["risk"], "medium");
    assert!(!sayso.path("app/made").exists());

    let input = "\u{FEFF}{\"command\": \"ls\"}\r\n\nnot json\n{\"command\": \"rm -rf /\", \"more\": 1}";
    let checked = sayso
        .spawn(&["check", "--batch", "--cwd", "/home/user/project"])
        .feed(input.as_bytes())
        .finish()
        .fails(1, "Line 3");
    let verdicts: Vec<Value> =
        checked.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["verdict"].clone()).collect();
    assert_eq!(verdicts, ["auto", "ask", "ask"]);
}

#[test]
fn history_is_summed_up_and_exported() {
    let sayso = Sayso::running();
    let long = format!("ls{}", " src".repeat(100));
    assert_approved_by(&sayso, &asks(&long), "rule");
    answer(&sayso, &asks("touch \"a,b\""), &["n", "--message", "=1+1"]);

    let days = sayso.json(&["run", "history.stats", "--args", r#"{"days": 2}"#])["result"].clone();
    let sum = |field| days.as_array().unwrap().iter().map(|day| day[field].as_u64().unwrap()).sum::<u64>();
    assert_eq!((sum("automatic"), sum("asked")), (1, 1));

    let csv = sayso.run(&["history", "--export", "csv"]).ok().stdout;
    assert!(csv.lines().count() == 3 && csv.contains(&long) && csv.contains(r#","touch ""a,b""",'=1+1"#), "{csv}");
    let printed = sayso.run(&["history", "--export", "jsonl"]).ok().stdout;
    let saved = sayso.json(&["run", "history.export", "--args", r#"{"format": "jsonl"}"#])["result"].clone();
    assert_eq!(fs::read_to_string(saved["path"].as_str().unwrap()).unwrap(), printed);
}
