//! What a release stored opens whole in every later one. Each folder in `fixtures` holds a database that a release
//! made, and what that release read from it. Never change one; `docs/development.md` says how to add the next.

use std::{fs, path::PathBuf};

use sayso_model::Outcome;
use serde_json::{Value, json};

use crate::harness::*;

fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/cli/fixtures")
}

fn call(sayso: &Sayso, action: &str, args: Value) -> Value {
    match invoke(&sayso.home(), None, action, args) {
        Some(Ok(Outcome::Executed { result })) => result,
        other => panic!("{action}: {other:?}"),
    }
}

/// A later release may add fields, and must keep each of these.
fn assert_holds(found: &Value, stored: &Value, place: &str) {
    match (found, stored) {
        (Value::Object(found), Value::Object(stored)) => {
            for (key, stored) in stored {
                let place = format!("{place}.{key}");
                assert_holds(found.get(key).unwrap_or_else(|| panic!("{place} is gone")), stored, &place);
            }
        }
        (Value::Array(found), Value::Array(stored)) => {
            assert_eq!(found.len(), stored.len(), "{place}");
            for (index, (found, stored)) in found.iter().zip(stored).enumerate() {
                assert_holds(found, stored, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(found, stored, "{place}"),
    }
}

#[test]
fn every_kept_database_opens_whole() {
    if let Some(name) = std::env::var_os("NEW_FIXTURE") {
        keep_as(fixtures().join(name));
    }
    let folders: Vec<PathBuf> = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let mut sayso = Sayso::closed();
        fs::create_dir(sayso.path("data")).unwrap();
        fs::copy(folder.join("sayso.db"), sayso.path("data/sayso.db")).unwrap();
        sayso.start();
        for line in fs::read_to_string(folder.join("readings.jsonl")).unwrap().lines() {
            let (action, args, stored): (String, Value, Value) = serde_json::from_str(line).unwrap();
            assert_holds(&call(&sayso, &action, args), &stored, &format!("{}: {action}", folder.display()));
        }

        // These come from tests/restoring.test.ts, and hold only devices, peers and rooms.
        if folder.to_string_lossy().ends_with("-connections") {
            continue;
        }
        // It also still works: its approval runs, and its grant allows.
        let waiting = sayso.open()[0]["id"].as_str().unwrap().to_owned();
        sayso.run(&["reply", "y", &waiting]).ok();
        assert_eq!(sayso.show(&waiting)["state"], "executed");
        // The grant holds a digest of its folder as Unix spells it.
        if cfg!(unix) {
            assert_eq!(sayso.hook(&asks("make-thing granted")).decision()["behavior"], "allow");
        }
    }
}

fn furnish(sayso: &Sayso) {
    for (key, value) in
        [("history.days", "65535"), ("appearance.theme", "dark"), ("notifications.quiet_hours", "22:00-07:00")]
    {
        sayso.run(&["config", "set", key, value]).ok();
    }
    sayso.run(&["policy", "set", "session.stop", "cli", "ask"]).ok();
    call(sayso, "prompt.create", json!({ "name": "review", "body": "Review this" }));
    call(sayso, "prompt.update", json!({ "name": "review", "body": "请审查 this" }));
    call(sayso, "user.notify", json!({ "title": "The build is done", "body": "It took a while" }));

    sayso.report(&event("user-prompt-submit", json!({})));
    sayso.hook(&asks("git status")).decision();
    let for_ever = json!({ "reach": "exact", "scope": "project", "for_secs": u32::MAX });
    for (asked, response) in [
        (asks("make-thing granted"), json!({ "type": "approve", "remember": for_ever })),
        (asks("make-thing a"), json!({ "type": "approve", "edited_command": "make-thing b" })),
        (event("permission-bash-rm", json!({})), json!({ "type": "reject", "note": "Keep it" })),
        (event("permission-edit", json!({})), json!({ "type": "approve" })),
        (event("permission-mcp", json!({})), json!({ "type": "hand_back" })),
        (event("permission-webfetch", json!({})), json!({ "type": "reject" })),
        (event("question", json!({})), json!({ "type": "answer", "answers": [["One"], ["Two", "Three"]] })),
        (event("plan", json!({})), json!({ "type": "request_changes", "text": "Add tests" })),
    ] {
        let (hook, id) = sayso.ask(&asked);
        call(sayso, "request.answer", json!({ "id": id, "response": response }));
        hook.finish().ok();
        until("its delivery", || {
            (response["type"] == "hand_back" || !sayso.show(&id)["delivered_at"].is_null()).then_some(())
        });
    }
    sayso.report(&event("stop", json!({})));
    for name in ["approved", "waiting"] {
        invoke(&sayso.home(), Some("Draftboard"), "prompt.create", json!({ "name": name, "body": "Text" }));
    }
    sayso.run(&["reply", "y", sayso.open()[0]["id"].as_str().unwrap()]).ok();
}

fn keep_as(folder: PathBuf) {
    let sayso = Sayso::running();
    furnish(&sayso);
    let lists = ["session.list", "notice.list", "grant.list", "history.list", "prompt.list", "policy.export"];
    let mut calls: Vec<(&str, Value)> = lists.map(|action| (action, json!({}))).into();
    calls.extend([("settings.get", json!({})), ("prompt.history", json!({ "name": "review" }))]);
    let requests = call(&sayso, "request.list", json!({ "state": "all" }));
    calls.extend(requests.as_array().unwrap().iter().map(|request| ("request.get", json!({ "id": request["id"] }))));
    let readings = calls.into_iter().map(|(action, args)| {
        let mut result = call(&sayso, action, args.clone());
        // The home folder is the machine's, and is not stored.
        result.as_object_mut().map(|fields| fields.shift_remove("home"));
        format!("{}\n", json!([action, args, result]))
    });

    fs::create_dir(&folder).expect("a kept database is never made again");
    fs::write(folder.join("readings.jsonl"), readings.collect::<String>()).unwrap();
    sayso.run(&["backup", folder.join("sayso.db").to_str().unwrap()]).ok();
}
