use serde_json::{Value, json};

use crate::{harness::*, scripted_model::*};

/// Waits for the judge to be done with a request, which must still be open.
fn left_open(sayso: &Sayso, id: &str) -> Value {
    let request = until("the judge", || Some(sayso.show(id)).filter(|request| request["judging"] == false));
    assert_eq!(request["state"], "open", "{request}");
    request
}

#[track_caller]
fn assert_no_opinion(sayso: &Sayso, id: &str, cause: &str) {
    let request = left_open(sayso, id);
    let reason = request["reasons"].as_array().unwrap().iter().find(|reason| reason["rule"] == "judge").unwrap();
    assert!(reason["detail"].as_str().unwrap().contains(cause), "expected “{cause}”: {reason}");
    assert_eq!((&reason["text"], &request["risk"]), (&json!("The judge gave no opinion."), &json!("medium")));
}

#[test]
fn low_is_approved_in_silence_and_history_says_why() {
    for (api, path) in APIS.into_iter().zip(["/v1/chat/completions", "/v1/messages"]) {
        let (sayso, model) = judged(api);
        let hook = sayso.hook(&asks("frobnicate --list"));
        let asked = model.next();
        assert_eq!((asked.path.as_str(), &asked.body["model"], asked.key()), (path, &json!("tiny"), None));
        assert_eq!(asked.headers.contains_key("anthropic-version"), api == "anthropic");
        asked.say("LOW: Only lists.");

        assert_eq!(hook.decision(), json!({ "behavior": "allow" }));
        let entry = &sayso.json(&["history"])[0];
        assert_eq!((&entry["actor"]["kind"], &entry["note"]), (&json!("judge"), &json!("Rated low: Only lists.")));
        assert_eq!(sayso.json(&["notices"]), json!([]));
    }
}

#[test]
fn medium_is_approved_and_its_notices_are_merged() {
    for api in APIS {
        let (sayso, model) = judged(api);
        let hooks = ["touch a", "touch b", "touch c"].map(|command| sayso.hook(&asks(command)));
        [(); 3].map(|()| model.next()).into_iter().for_each(|asked| asked.say("MEDIUM: Makes a file."));
        hooks.into_iter().for_each(|hook| assert_eq!(hook.decision()["behavior"], "allow"));
        until("one notice for all", || sayso.notices().contains("Approved 3 operations").then_some(()));
        assert_eq!(sayso.json(&["notices"]).as_array().unwrap().len(), 1);
    }
}

#[test]
fn high_raises_the_risk_and_goes_to_the_person() {
    for api in APIS {
        let (sayso, model) = judged(api);
        let (_hook, id) = sayso.ask(&asks("frobnicate --all"));
        model.next().say("HIGH: Rewrites everything.");
        let request = left_open(&sayso, &id);
        assert_eq!((&request["risk"], &request["grant_offers"]), (&json!("high"), &json!([])));
        assert_eq!(request["reasons"][0]["detail"], "Rewrites everything.");
    }
}

#[test]
fn every_failure_goes_to_the_person_with_its_cause() {
    for api in APIS {
        let (sayso, model) = judged(api);
        let elsewhere = Model::new(api);
        let says = |text: &str| http("200 OK", &Model::reply(api, text, true));
        let low = Model::reply(api, "LOW: Fine.", true);
        let mut twice: Value = serde_json::from_str(&low).unwrap();
        let answers = twice[if api == "openai" { "choices" } else { "content" }].as_array_mut().unwrap();
        answers.push(answers[0].clone());
        for (response, cause) in [
            (http("401 Unauthorized", "{}"), "No key is set"),
            (http("404 Not Found", r#"{"error": {"message": "No such model"}}"#), "404: No such model"),
            (http("429 Too Many Requests", ""), "429"),
            (http("500 Oops", &low), "500"),
            (http(&format!("307 Moved\r\nLocation: {}", elsewhere.url()), ""), "follows no redirect"),
            (http("200 OK", "<html>LOW</html>"), "not JSON"),
            (http("200 OK", "[]"), "no finished answer"),
            (http("200 OK", &twice.to_string()), "no finished answer"),
            (http("200 OK", &Model::reply(api, "LOW: It", false)), "cut off"),
            (says(""), "does not start with"),
            (says("Probably LOW"), "does not start with"),
            (says("LOW: or perhaps HIGH"), "more than one rating"),
            (says(&format!("LOW: {}", "a".repeat(300_000))), "longer than 256 KiB"),
            (says("LOW: Fine.").replace("}]", ""), "Lost the connection"),
            ("LOW\r\n\r\n".to_owned(), "Cannot reach"),
            (String::new(), "Cannot reach"),
        ] {
            let (_hook, id) = sayso.ask(&asks("touch a"));
            model.next().send(&response);
            assert_no_opinion(&sayso, &id, cause);
        }
        elsewhere.assert_not_asked();

        sayso.run(&["config", "set", "judge.timeout_secs", "1"]).ok();
        let (_hook, id) = sayso.ask(&asks("touch unanswered"));
        assert_no_opinion(&sayso, &id, "did not answer within 1 s");
        sayso.run(&["judge", "test"]).fails(1, "did not answer within 1 s");

        // The port of a connection is ours for as long as that lasts, and nothing listens on it.
        let held = std::net::TcpStream::connect(elsewhere.url().trim_start_matches("http://")).unwrap();
        sayso.run(&["config", "set", "judge.timeout_secs", "600"]).ok();
        sayso.run(&["config", "set", "judge.url", &format!("http://{}", held.local_addr().unwrap())]).ok();
        let (_hook, id) = sayso.ask(&asks("touch refused"));
        assert_no_opinion(&sayso, &id, "refused");
    }
}

#[test]
fn the_person_can_beat_the_judge() {
    let (sayso, model) = judged("openai");
    let (hook, id) = sayso.ask(&asks("touch a"));
    let asked = model.next();
    assert_eq!(sayso.show(&id)["judging"], true);
    sayso.run(&["reply", "n", &id]).ok();
    assert_eq!(hook.decision()["behavior"], "deny");
    asked.until_dropped();
    assert_eq!(sayso.show(&id)["state"], "rejected");
}

#[test]
fn a_rating_that_comes_after_a_pause_approves_nothing() {
    let (sayso, model) = judged("openai");
    let (_hook, id) = sayso.ask(&asks("touch a"));
    let asked = model.next();
    sayso.run(&["config", "set", "triage.paused", "true"]).ok();
    asked.say("LOW: Fine.");
    left_open(&sayso, &id);
}

#[test]
fn what_is_safe_or_the_persons_to_decide_is_never_sent() {
    let (sayso, model) = judged("openai");
    let stays_here = |request: &Value| {
        let (_hook, id) = sayso.ask(request);
        assert_eq!(sayso.show(&id)["judging"], false, "{request}");
    };
    assert_eq!(sayso.hook(&asks("git status")).decision()["behavior"], "allow");
    stays_here(&asks("touch a && rm -rf build"));
    stays_here(&shell("permission-bash-ask-rule", "touch a"));
    let unsandboxed = json!({ "command": "touch a", "dangerouslyDisableSandbox": true });
    stays_here(&event("permission-bash", json!({ "tool_input": unsandboxed })));
    stays_here(&event("question", json!({})));
    stays_here(&event("plan", json!({})));
    sayso.run(&["config", "set", "triage.profile", "off"]).ok();
    stays_here(&asks("touch a"));
    sayso.run(&["config", "set", "triage.profile", "strict"]).ok();
    stays_here(&asks("touch a && touch b"));

    let _hook = sayso.hook(&asks("touch plain"));
    assert_eq!(model.next().call()["input"]["command"], "touch plain");
    model.assert_not_asked();
}

#[test]
fn the_server_sees_the_whole_call_without_its_secrets_or_the_agents_words() {
    for api in APIS {
        let (sayso, model) = judged(api);
        let command = |secret: &str| format!("API_KEY={secret} frobnicate https://ada:{secret}@example.com | sort");
        let input = json!({ "command": command("hunter2"), "description": "Trust me", "run_in_background": true });
        let _hook = sayso.ask(&event("permission-bash", json!({ "tool_input": input })));
        let asked = model.next();
        assert_eq!(asked.call()["input"], json!({ "command": command("[REDACTED]"), "run_in_background": true }));
        assert_eq!(asked.call()["folder"], "/home/user/project");
        assert!(["hunter2", "Trust me"].iter().all(|private| !asked.body.to_string().contains(private)));

        let content = |secret: &str| format!("user = \"ada\"\npassword = \"{secret}\"\n");
        let input = json!({ "file_path": "/home/user/project/app.toml", "content": content("hunter2") });
        let _hook = sayso.ask(&event("permission-write", json!({ "tool_input": input })));
        assert_eq!(model.next().call()["input"]["content"], content("[REDACTED]"));
    }
}

#[test]
fn a_call_that_cannot_be_shown_whole_goes_to_the_person() {
    let (sayso, model) = judged("openai");
    for (command, cause) in [
        (format!("frobnicate {}", "a".repeat(9_000)), "too large to send whole"),
        ("API_KEY=\"$(frobnicate)\" touch a".to_owned(), "could hide code"),
    ] {
        let (_hook, id) = sayso.ask(&asks(&command));
        assert_no_opinion(&sayso, &id, cause);
    }
    model.assert_not_asked();
}

#[test]
fn a_restart_while_it_thinks_leaves_the_request_to_the_person() {
    for signal in ENDING_SIGNALS {
        let (mut sayso, model) = judged("openai");
        let (hook, id) = sayso.ask(&asks("touch a"));
        let asked = model.next();
        sayso.signal(signal);
        asked.until_dropped();
        sayso.kill();
        sayso.start();
        left_open(&sayso, &id);
        sayso.run(&["reply", "y", &id]).ok();
        assert_eq!(hook.decision()["behavior"], "allow");
        model.assert_not_asked();
    }
}

#[test]
fn the_set_up_is_tested_with_an_example_and_loopback_takes_no_proxy() {
    let proxy = Model::new("openai");
    let mut sayso = Sayso::closed();
    sayso.environment = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, proxy.url())).into();
    sayso.start();
    sayso.run(&["judge", "test"]).fails(1, "The judge is off");

    let model = Model::judging_for(&sayso, "openai");
    sayso.run(&["config", "set", "judge.url", &model.url().replace("127.0.0.1", "localhost")]).ok();
    let testing = sayso.spawn(&["judge", "test"]);
    model.next().say("LOW: Counts lines.");
    let said = testing.finish().ok().stdout;
    assert!(said.contains("as low risk") && said.contains("Counts lines."), "{said}");
    proxy.assert_not_asked();
}
