use std::fs;

use serde_json::{Value, json};

use crate::{harness::*, scripted_model::*};

const KEY: &str = "k3y-0f-the-judge-5b1e";

fn set_key(sayso: &Sayso, typed: &str) -> Finished {
    sayso.spawn(&["judge", "key"]).feed(typed.as_bytes()).finish()
}

fn with_key_in_file(api: &'static str) -> (Sayso, Model) {
    let (sayso, model) = judged(api);
    sayso.run(&["config", "set", "secrets.store", "file"]).ok();
    set_key(&sayso, &format!("\u{FEFF}{KEY}\r\n")).ok();
    (sayso, model)
}

fn key_sent(sayso: &Sayso, model: &Model) -> Option<String> {
    let testing = sayso.spawn(&["judge", "test"]);
    let asked = model.next();
    let key = asked.key().map(str::to_owned);
    asked.say("LOW: Fine.");
    testing.finish().ok();
    key
}

#[test]
fn the_key_goes_only_to_the_address_that_it_was_entered_for() {
    for api in APIS {
        let (sayso, model) = with_key_in_file(api);
        assert_eq!(key_sent(&sayso, &model).as_deref(), Some(KEY));

        let other = Model::judging_for(&sayso, api);
        assert_eq!(key_sent(&sayso, &other), None);
        assert_eq!(sayso.json(&["judge", "status"])["key"], json!({ "origin": model.url(), "store": "file" }));

        sayso.run(&["config", "set", "judge.url", &model.url()]).ok();
        sayso.run(&["judge", "key", "--clear"]).ok();
        assert_eq!(key_sent(&sayso, &model), None);
        assert!(files_holding(&sayso.path("data"), KEY).is_empty());
    }
}

#[test]
fn the_key_is_only_in_its_private_file_even_if_the_server_repeats_it_and_a_purge_deletes_that() {
    let (mut sayso, model) = with_key_in_file("openai");
    let telling_part = &KEY[..12];
    for response in [
        http("400 Bad", &json!({ "error": { "message": format!("Unknown: {telling_part}***") } }).to_string()),
        http("200 OK", &Model::reply("openai", &format!("Your key is {KEY}"), true)),
        http("200 OK", &Model::reply("openai", &format!("HIGH: Uses ({KEY})."), true)),
    ] {
        let (_hook, id) = sayso.ask(&asks("touch a"));
        model.next().send(&response);
        until("the judge's words", || sayso.show(&id).to_string().contains("[REDACTED]").then_some(()));
    }
    assert!(sayso.run(&["history"]).ok().stdout.contains("Set the judge's key"));
    sayso.kill();
    assert_eq!(files_holding(&sayso.path("data"), telling_part), ["secrets.json"]);
    assert_private(&sayso.path("data/secrets.json"));

    sayso.run(&["uninstall"]).ok();
    assert!(sayso.path("data/secrets.json").exists());
    sayso.run(&["uninstall", "--purge"]).ok();
    assert!(!sayso.path("data").exists());
}

#[test]
fn setting_a_key_is_never_queued_and_never_open_to_agents() {
    let (sayso, _model) = with_key_in_file("openai");
    let actions = sayso.json(&["actions"]);
    let is_the_judges = |action: &&Value| action["id"].as_str().unwrap().starts_with("judge.");
    let cells: Vec<&Value> = actions
        .as_array()
        .unwrap()
        .iter()
        .filter(is_the_judges)
        .flat_map(|one| one["cells"].as_array().unwrap())
        .collect();
    assert_eq!(cells.len(), 4 * 6);
    for cell in cells {
        let is_for_people = cell["surface"] == "app" || cell["surface"] == "cli";
        assert!(!cell["options"].as_array().unwrap().contains(&json!("ask")), "{cell}");
        assert!(is_for_people || cell["options"] == json!(["disabled"]), "{cell}");
    }
}

#[test]
fn a_wrong_key_or_a_damaged_file_is_explained_without_the_key() {
    let (sayso, _model) = with_key_in_file("openai");
    set_key(&sayso, "\n").fails(1, "empty");
    assert!(!set_key(&sayso, &format!("Bearer {KEY}")).fails(1, "one word").stderr.contains(KEY));

    fs::write(sayso.path("data/secrets.json"), json!({ "secrets": KEY }).to_string()).unwrap();
    assert!(!sayso.run(&["judge", "test"]).fails(1, "secrets.json: line 1").stderr.contains(KEY));
}

#[test]
fn no_key_is_taken_for_plain_http_to_another_computer() {
    let (sayso, _model) = with_key_in_file("openai");
    sayso.run(&["config", "set", "judge.url", "http://judge.invalid"]).ok();
    set_key(&sayso, KEY).fails(1, "unencrypted");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_keyring_the_file_is_offered_and_a_local_judge_still_works() {
    let mut sayso = Sayso::closed();
    sayso.environment.push(("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", sayso.path("no-bus").display())));
    sayso.start();
    let model = Model::judging_for(&sayso, "openai");
    set_key(&sayso, KEY).fails(1, "no keyring").fails(1, "sayso config set secrets.store file");
    assert!(files_holding(&sayso.path("data"), KEY).is_empty());
    assert_eq!(key_sent(&sayso, &model), None);
}

#[test]
fn an_address_with_a_password_is_refused_and_kept_nowhere() {
    let (mut sayso, _model) = judged("openai");
    for typed in ["https://me:hunter2@judge.invalid", "me:hunter2@judge.invalid", "http://me:hunter2#x@judge.invalid"] {
        for key in ["judge.url", "rooms.relay"] {
            let refused = sayso.run(&["config", "set", key, typed]).stderr;
            assert!(refused.contains("Set a key instead") && !refused.contains("hunter2"), "{key} {typed}");
        }
        let refused = sayso.run(&["config", "set", "updates.feed", typed]).stderr;
        assert!(refused.contains("must not hold") && !refused.contains("hunter2"), "{typed}");
    }
    sayso.run(&["config", "set", "judge.url", "https://judge.invalid/@team/v1"]).ok();
    sayso.kill();
    assert!(files_holding(&sayso.path("data"), "hunter2").is_empty());
}
