use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn each_response_reaches_the_hook_as_claude_code_expects_it() {
    let sayso = Sayso::running();
    let cases: [(&str, &[&str], &str); 4] = [
        ("permission-bash", &["y", "ID"], "reply-allow"),
        ("permission-bash-rm", &["拒绝", "ID", "--message", "Keep the build folder."], "reply-deny"),
        ("plan", &["yes", "ID", "--variant", "accept-edits"], "reply-plan-accept-edits"),
        ("question", &["ID", "--answers", r#"[["SQLite"], ["Lint", "Tests"]]"#], "reply-question"),
    ];
    for (request, words, reply) in cases {
        let (hook, id) = sayso.ask(&sample(request));
        let words = words.iter().map(|word| if *word == "ID" { &id[..8] } else { word });
        sayso.run(&["reply"].into_iter().chain(words).collect::<Vec<_>>()).ok();
        assert_eq!(hook.finish().ok().json(), sample(reply), "{request}");
    }
}

#[test]
fn every_kind_of_tool_is_summarised_from_its_input() {
    let sayso = Sayso::running();
    for (request, summary) in [
        (sample("permission-edit"), "Edit hello.py"),
        (sample("permission-write"), "Edit hello.py"),
        (sample("permission-read"), "Read /home/user/other/lib.py"),
        (sample("permission-webfetch"), "Fetch https://example.com/docs"),
        (sample("permission-mcp"), "Use create_issue of tracker"),
        (event("permission-mcp", json!({ "tool_name": "Teleport", "tool_input": [1] })), "Use Teleport"),
    ] {
        let (_hook, id) = sayso.ask(&request);
        let shown = sayso.show(&id);
        assert_eq!((&shown["summary"], &shown["kind"]), (&json!(summary), &json!("permission")));
        assert_eq!((&shown["input"], &shown["session_id"]), (&request["tool_input"], &request["session_id"]));
    }
}

#[test]
fn an_edited_command_keeps_the_rest_of_its_input() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&sample("permission-bash-rm"));
    sayso.run(&["reply", "y", &id, "--edit", "rm -rf build/tmp"]).ok();
    assert_eq!(
        hook.decision()["updatedInput"],
        json!({ "command": "rm -rf build/tmp", "description": "Remove the build folder" })
    );
}

#[test]
fn deny_and_stop_interrupts_and_a_note_on_a_plan_asks_for_changes() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks("touch a"));
    sayso.run(&["reply", "n", &id, "--variant", "stop"]).ok();
    assert_eq!(hook.decision()["interrupt"], true);
    assert_eq!(sayso.session()["status"], "idle");

    let (hook, id) = sayso.ask(&sample("plan"));
    sayso.run(&["reply", "n", &id, "--message", "Add a test"]).ok();
    assert_eq!(hook.decision(), json!({ "behavior": "deny", "message": "Add a test" }));
    assert_eq!(sayso.show(&id)["state"], "rejected");
}

#[test]
fn a_response_that_does_not_fit_leaves_the_request_open() {
    let sayso = Sayso::running();
    let (_shell, shell) = sayso.ask(&asks("touch a"));
    let (_question, question) = sayso.ask(&sample("question"));
    sayso.run(&["reply", "yse", &shell]).fails(1, "takes y or n");
    sayso.run(&["reply", "y", &shell, "--variant", "bypass"]).fails(1, "does not take that response");
    sayso.run(&["reply", "y", &shell, "--message", "careful"]).fails(2, "--message goes with n");
    sayso.run(&["reply", "1", &question]).fails(1, "2 questions");
    sayso.run(&["reply", &question, "--answers", r#"[["a"]]"#]).fails(1, "2 asked, 1 given");
    sayso.run(&["reply", &question, "--answers", r#"[["a", "b"], []]"#]).fails(1, "takes one answer");
    sayso.run(&["reply", "y", "zzzz"]).fails(1, "no request “zzzz”");
    let listed = sayso.run(&["reply", "y"]).fails(1, "Several requests are open");
    assert!(listed.stderr.contains(&shell[..8]) && listed.stderr.contains(&question[..8]));
    assert_eq!(sayso.open().len(), 2);
}

#[test]
fn of_racing_answers_one_wins_and_the_others_are_told_what_happened() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks("touch a"));
    let words = ["y", "n"].repeat(6);
    let racers: Vec<Running> = words.iter().map(|word| sayso.spawn(&["reply", word, &id])).collect();
    let (won, lost): (Vec<_>, Vec<_>) =
        words.iter().zip(racers.into_iter().map(Running::finish)).partition(|(_, reply)| reply.code == 0);

    assert_eq!(won.len(), 1);
    let (behavior, fate) = if *won[0].0 == "y" { ("allow", "already allowed") } else { ("deny", "already denied") };
    assert_eq!(hook.decision()["behavior"], behavior);
    lost.into_iter().for_each(|(_, reply)| drop(reply.fails(1, fate)));
    assert_eq!(sayso.json(&["history"]).as_array().unwrap().len(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "under Wine, 200 processes take more than 20 GiB")]
fn two_hundred_hooks_of_fifty_sessions_each_get_their_own_answer() {
    let sayso = Sayso::running();
    let start = |number: usize| {
        let input = json!({ "command": format!("touch file-{number}") });
        sayso.hook(&event(
            "permission-bash",
            json!({ "session_id": format!("session-{}", number % 50), "tool_input": input }),
        ))
    };
    let hooks: Vec<Running> = (0..200).map(start).collect();
    let mut open = until("200 requests", || Some(sayso.open()).filter(|open| open.len() == 200));
    fastrand::Rng::with_seed(7).shuffle(&mut open);

    for request in &open {
        let (id, command) = (request["id"].as_str().unwrap(), request["summary"].as_str().unwrap());
        match command.ends_with(['0', '3', '6']) {
            true => sayso.run(&["reply", "y", id, "--edit", &format!("{command}.edited")]).ok(),
            false => sayso.run(&["reply", "n", id, "--message", &format!("not {command}")]).ok(),
        };
    }
    for (number, hook) in hooks.into_iter().enumerate() {
        let expected = match number % 10 {
            0 | 3 | 6 => {
                json!({ "behavior": "allow", "updatedInput": { "command": format!("touch file-{number}.edited") } })
            }
            _ => json!({ "behavior": "deny", "message": format!("not touch file-{number}") }),
        };
        assert_eq!(hook.decision(), expected);
    }
}

#[test]
fn a_batch_never_allows_high_risk() {
    let sayso = Sayso::running();
    let (harmless, _) = sayso.ask(&asks("touch a"));
    let (deleting, high) = sayso.ask(&asks("rm -rf build"));
    let (_elsewhere, other) = sayso.ask(&sample("permission-bash"));

    let said = sayso.run(&["reply", "y", "--agent", "1111*"]).ok().stdout;
    assert!(said.contains("never allows high risk"), "{said}");
    assert_eq!(harmless.decision()["behavior"], "allow");
    assert_eq!(sayso.open().iter().map(|request| request["id"].clone()).collect::<Vec<Value>>(), [high, other]);

    sayso.run(&["reply", "n", "--risk", "high"]).ok();
    assert_eq!(deleting.decision()["behavior"], "deny");
    assert_eq!(sayso.open().len(), 1);
}

#[test]
fn a_script_gets_its_answer_a_refusal_or_a_timeout() {
    let sayso = Sayso::running();
    let question = ["ask", "Where to?", "--option", "staging", "--option", "production"];
    let (script, id) = sayso.opening(|| sayso.spawn(&question));
    until("the request to be old enough", || (sayso.run(&["reply", "b"]).code == 0).then_some(()));
    assert_eq!(script.finish().ok().stdout, "production\n");
    assert_eq!(sayso.show(&id)["state"], "executed");

    let (script, id) = sayso.opening(|| sayso.spawn(&question));
    sayso.run(&["reply", "n", &id, "--message", "Not today"]).ok();
    script.finish().fails(3, "Not today");

    let (script, id) = sayso.opening(|| sayso.spawn(&question));
    drop(script);
    assert_eq!(sayso.until_state(&id, "canceled")["cancel_reason"], "withdrawn");

    sayso.run(&["ask", "Anyone?", "--timeout", "1"]).fails(4, "Nobody answered");
    assert_eq!(sayso.json(&["list", "--state", "all", "--limit", "1"])[0]["cancel_reason"], "expired");
}

#[test]
fn an_agents_text_cannot_steer_the_terminal() {
    let sayso = Sayso::running();
    let command = "touch a\u{1b}[2K\r\u{202E}\u{9b}\nrm b";
    let (_hook, id) = sayso.ask(&asks(command));
    for arguments in [&["list"][..], &["show", &id], &["list", "--json"]] {
        let printed = sayso.run(arguments).ok().stdout;
        assert!(printed.contains("rm b") && !printed.contains(['\u{1b}', '\r', '\u{202E}', '\u{9b}']), "{printed}");
    }
    assert_eq!(sayso.show(&id)["input"]["command"], command);
}

#[test]
fn history_is_searched_by_any_part_of_the_request_or_the_note() {
    let sayso = Sayso::running();
    for (command, note) in [("touch Alpha.txt", "太早了"), ("touch \"beta\" 100%", "later")] {
        let (_hook, id) = sayso.ask(&asks(command));
        sayso.run(&["reply", "n", &id, "--message", note]).ok();
    }
    let found = |words: &str| sayso.json(&["history", words]).as_array().unwrap().len();
    assert_eq!(
        [found("ALPHA"), found("太早"), found("\"beta\" %"), found("touch project"), found("gamma OR *")],
        [1, 1, 1, 2, 0]
    );
    assert_eq!(sayso.json(&["history"])[0]["actor"], json!({ "kind": "person", "surface": "cli", "detail": null }));
}

#[test]
fn a_slip_of_the_hand_does_not_send_a_plan_back() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&sample("plan"));
    sayso.run(&["reply", "approve", &id]).fails(1, "takes y or n");
    until("the plan to be old enough", || {
        sayso.run(&["reply", &id[..8]]).stderr.contains("answer comes first").then_some(())
    });
    sayso.run(&["reply", "Add a test first", &id]).ok();
    assert_eq!(hook.decision()["message"], "Add a test first");
}

#[test]
fn an_old_answer_is_never_given_to_a_new_question() {
    let sayso = Sayso::running();
    let ask = |question| {
        sayso.spawn(&["run", "user.ask", "--args", &json!({ "question": question, "id": SESSION }).to_string()])
    };
    let (first, id) = sayso.opening(|| ask("Use tabs?"));
    sayso.run(&["reply", "y", &id]).ok();
    first.finish().ok();
    ask("Drop the table?").finish().fails(1, "belongs to another request");
}
