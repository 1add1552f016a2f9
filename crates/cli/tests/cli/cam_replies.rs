//! Replies to CAM's agents, in real tmux panes.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::{
    cam_harness::{Cam, MENU, WAITING, bare, cam_sample, command, dialog, envelope, question},
    harness::until,
};

const NAME: &str = "What should it be called?";

#[test]
fn each_samples_reply_arrives_in_its_pane_even_after_a_restart() {
    let mut cam = Cam::connected();
    let cases = [
        (
            "bare-choice",
            "Where should receipts be stored?\n  A) In the SQLite database\n  B) As files beside it\n> ",
            "b",
            "B",
        ),
        ("bare-confirmation", "Run git push origin fix/rounding? [y/n] ", "拒绝", "n"),
        ("bare-open-ended", "What should the new export command be called?\n> ", "no", "no"),
        (
            "bare-failed-extraction",
            "⏺ Two migrations touch the same table.\n  Merge them, or keep both?\n\n────────────────\n❯ ",
            "合并",
            "合并",
        ),
        (
            "envelope-permission-request",
            "Bash command\n  npm install date-fns\nDo you want to proceed? (y/n) ",
            "yes",
            "y",
        ),
    ];
    let cards = cases.map(|(sample, screen, ..)| {
        let event = cam_sample(sample);
        cam.agent(event["agent_id"].as_str().or(event["agentId"].as_str()).unwrap(), screen);
        cam.card(&event)
    });
    cam.kill();
    cam.start();
    for (card, (.., said, typed)) in cards.iter().zip(cases) {
        cam.reply(card, said);
        cam.receives(card["session_id"].as_str().unwrap(), typed);
        until("delivery", || cam.show(card["id"].as_str().unwrap())["delivered_at"].as_str().map(drop));
    }
}

#[test]
fn text_is_typed_literally_into_exactly_that_pane() {
    let mut cam = Cam::connected();
    cam.agent("cam-100-10", NAME);
    let texts = [
        ("-t x --force", "-t x --force"),
        ("a; b;", "a; b;"),
        ("Enter", "Enter"),
        ("#{pid}\nand $(more)", "#{pid} and $(more)"),
    ];
    for (number, (said, typed)) in texts.into_iter().enumerate() {
        let session = format!("cam-100-{}", number + 1);
        cam.agent(&session, NAME);
        cam.tmux(&["split-window", "-t", &format!("={session}:"), "cat"]);
        let card = cam.card(&question(&session, NAME));
        cam.reply(&card, said);
        cam.receives(&session, typed);
        cam.reaches(&card, "executed");
    }

    let only_a_prefix = cam.card(&question("cam-100-", NAME));
    cam.reply(&only_a_prefix, "stray");
    assert!(cam.failure(&only_a_prefix).contains("no tmux session named “cam-100-”"));
    let denied = cam.card(&command("cam-100-", "make-thing"));
    cam.reply(&denied, "n");
    assert!(cam.failure(&denied).contains("no tmux session"));
    let with_an_escape = cam.card(&question("cam-100-10", NAME));
    cam.reply(&with_an_escape, "a\x1b[201~b");
    assert!(cam.failure(&with_an_escape).contains("U+001B"));
    cam.received_nothing("cam-100-10");

    cam.agent("work", NAME);
    let list = json!({ "agents": [{ "agent_id": "cam-7", "tmux_session": "work" }] });
    cam.write(".config/code-agent-monitor/agents.json", &list.to_string());
    cam.reply(&cam.card(&question("cam-7", NAME)), "listed");
    cam.receives("work", "listed");
}

#[test]
fn a_number_names_the_option_with_that_key() {
    let (mut cam, menu) = (Cam::connected(), "Which one?\n0) None\n1) Lint\n2) Tests\n");
    cam.agent("counts", menu);
    let card = cam.card(&question("counts", menu));
    cam.run(&["reply", "3", card["id"].as_str().unwrap()]).fails(1, "not the number of an option");
    cam.reply(&card, "1");
    cam.receives("counts", "1");
    assert_eq!(cam.reaches(&card, "executed")["response"]["answers"], json!([["Lint"]]));
}

#[test]
fn a_reworded_question_is_found_by_what_is_left_of_its_snapshot() {
    let (mut cam, screen) = (Cam::connected(), format!("Wrote the exporter.\nIts tests pass.\n{NAME}\n"));
    let json = format!("{:#}", json!({ "context": { "terminalSnapshot": screen } }));
    let cut = format!("{}\n... (truncated)", &json[..json.find("should").unwrap()]);
    cam.agent("same", &screen);
    cam.reply(&cam.card(&envelope("same", "It needs a name.", WAITING, Some(&cut))), "export");
    cam.receives("same", "export");

    cam.agent("other", "Delete everything?");
    let card = cam.card(&envelope("other", "It needs a name.", WAITING, Some(&cut)));
    cam.reply(&card, "export");
    assert!(cam.failure(&card).contains("does not show this request"));
    cam.received_nothing("other");
}

#[test]
fn nothing_is_typed_once_the_pane_has_moved_on() {
    let mut cam = Cam::connected();
    cam.agent("asks", NAME);
    let card = cam.card(&question("asks", NAME));
    cam.prints("asks", " export\nDelete the old one?");
    cam.reply(&card, "yes please");
    assert!(cam.failure(&card).contains("no longer shows this request"));
    assert!(cam.notices().contains("Your answer did not arrive"));
    cam.received_nothing("asks");

    // A rule allows `git status` at once, and each of these screens has those words on it.
    let screens = [
        dialog("rm -rf build"),
        dialog("git status; rm -rf build"),
        dialog("│ rm -rf build\n │ git status"),
        "Run git status? [y/n] y\nRun rm -rf build? [y/n] ".to_owned(),
        "Run sudo git status? [y/n] ".to_owned(),
        "git status\nclean\nDo you want to proceed? [y/n] ".to_owned(),
    ];
    let cards: Vec<Value> = (0..)
        .zip(&screens)
        .map(|(number, screen)| {
            cam.agent(&format!("other-{number}"), screen);
            cam.card(&command(&format!("other-{number}"), "git status"))
        })
        .collect();
    for card in cards {
        assert!(cam.failure(&card).contains("does not show this request"));
        cam.received_nothing(card["session_id"].as_str().unwrap());
    }
}

#[test]
fn a_menu_gets_the_key_of_its_option_and_no_enter() {
    let mut cam = Cam::connected();
    for (session, said, key) in [("allowed", "y", "1"), ("denied", "n", "3")] {
        cam.agent_running(session, &dialog("git push"), MENU);
        until("the menu", || cam.path(&format!("{session}.armed")).exists().then_some(()));
        let card = cam.card(&command(session, "git push"));
        cam.post(&question(session, "Allow the push?\n1. Yes\n2. Always\n3. No"));
        assert_eq!(cam.open().len(), 1, "the watcher's event is about the same dialog");
        cam.reply(&card, said);
        until("delivery", || cam.show(card["id"].as_str().unwrap())["delivered_at"].as_str().map(drop));
        assert_eq!(cam.read(&format!("{session}.key")), key);
        cam.received_nothing(session);
    }
}

#[test]
fn a_rules_approval_waits_for_the_prompt_that_follows_the_hook() {
    let mut cam = Cam::connected();
    cam.agent("early", "Working\n");
    cam.post(&command("early", "git status"));
    cam.prints("early", "Run git status? [y/n]");
    cam.receives("early", "y");
}

#[test]
fn a_card_goes_once_its_pane_shows_another_prompt_or_ends() {
    let mut cam = Cam::connected();
    cam.agent("moves", NAME);
    let first = cam.card(&question("moves", NAME));
    cam.post(&bare("moves", "notification", json!({ "notification_type": "idle_prompt" }), json!({})));
    assert_eq!(cam.open().len(), 1);
    cam.prints("moves", " export\nAnd its flag?");
    let second = cam.card(&question("moves", "And its flag?"));
    assert_eq!(cam.reaches(&first, "canceled")["cancel_reason"], "answered_elsewhere");

    cam.tmux(&["send-keys", "-t", "=moves:", "C-d"]);
    assert_eq!(cam.reaches(&second, "canceled")["cancel_reason"], "withdrawn");
    assert_eq!(cam.json(&["notices"]), json!([]));
}

#[test]
fn a_secret_is_delivered_and_kept_nowhere() {
    let (mut cam, secret) = (Cam::connected(), "correct horse battery");
    cam.agent("login", "Enter the database password: ");
    let card = cam.card(&question("login", "Enter the database password:"));
    cam.reply(&card, secret);
    cam.receives("login", secret);
    assert_eq!(cam.reaches(&card, "executed")["response"]["answers"], json!([["[REDACTED]"]]));

    let echoed = json!({ "terminal_snapshot": format!("> {secret}\nWhich table?") });
    cam.card(&bare("login", "waiting_for_input", json!({}), echoed));
    assert!(cam.data_holds("Which table?") && !cam.data_holds("horse battery"));
    assert_eq!(cam.tmux(&["list-buffers"]), "");
}

#[test]
fn a_follow_up_and_a_stop_need_a_pane_that_is_ready_for_them() {
    let mut cam = Cam::connected();
    cam.agent("rests", "Done.\n> ");
    cam.post(&bare("rests", "notification", json!({ "notification_type": "idle_prompt" }), json!({})));
    let session = json!({ "session_id": "rests" }).to_string();
    let message = json!({ "session_id": "rests", "text": "-now the docs;" }).to_string();
    cam.run(&["run", "session.message.send", "--args", &message]).ok();
    cam.receives("rests", "-now the docs;");
    cam.run(&["run", "session.message.send", "--args", &message]).fails(1, "no empty prompt");
    assert!(cam.run(&["run", "session.transcript", "--args", &session]).ok().stdout.contains("now the docs"));

    cam.run(&["run", "session.stop", "--args", &session]).fails(1, "no turn that Esc would stop");
    cam.prints("rests", "Writing (esc to interrupt)\n");
    cam.run(&["run", "session.stop", "--args", &session]).ok();
    cam.shows("rests", "^[");
}

#[test]
fn a_team_member_is_answered_in_its_inbox() {
    let cam = Cam::connected();
    let inbox = ".claude/teams/ledger/inboxes/tester.json";
    cam.write(inbox, r#"[{"from":"lead","text":"Begin","read":true,"color":"blue"}]"#);
    for (id, text) in [("tester@ledger", "first"), ("ledger/tester", "-second;")] {
        let card = cam.card(&question(id, NAME));
        cam.reply(&card, text);
        cam.reaches(&card, "executed");
        let messages: Vec<Value> = serde_json::from_str(&cam.read(inbox)).unwrap();
        let last = messages.last().unwrap();
        assert_eq!((&last["from"], &last["text"], &last["read"]), (&json!("user"), &json!(text), &json!(false)));
        assert_eq!(messages[0]["color"], "blue");
    }

    cam.write(inbox, "[{");
    for (id, cause) in [
        ("tester@ledger", "Sayso left it as it is"),
        ("tester@nowhere", "There is no team"),
        ("../../settings@ledger", "not a plain name"),
        ("../settings", "not a plain name"),
    ] {
        let card = cam.card(&question(id, NAME));
        cam.reply(&card, "lost");
        assert!(cam.failure(&card).contains(cause));
    }
    assert_eq!(cam.read(inbox), "[{");
}

/// A script stands in for CAM here, after its description of `cam serve`.
#[test]
fn without_tmux_a_reply_goes_through_cam_serve_if_that_is_safe() {
    let mut cam = Cam::connected();
    let program = cam.write("bin/cam", include_str!("samples/cam/serve.sh"));
    cam.kill();
    std::os::unix::fs::symlink("/bin/sh", cam.path("bin/sh")).unwrap();
    let path = cam.path("bin").display().to_string();
    cam.environment.push(("PATH", path));
    cam.start();
    let outcome = |agent: &str, asked: &str, text: &str| {
        let card = cam.card(&question(agent, asked));
        cam.reply(&card, text);
        card
    };
    assert!(cam.failure(&outcome("cam-2", NAME, "x")).contains("`cam serve` cannot be started"));

    std::fs::set_permissions(program, PermissionsExt::from_mode(0o700)).unwrap();
    cam.reaches(&outcome("cam-2", NAME, "export;"), "executed");
    for (agent, asked, text, cause) in [
        ("cam-2", NAME, "--force", "for an option"),
        ("cam-2", "Which port?", "80", "does not show this request"),
        ("cam-2", "Your API key?", "abcd", "list of processes"),
        ("cam-1", NAME, "x", "could type into “cam-10”"),
        ("cam-3", NAME, "x", "no running agent"),
    ] {
        assert!(cam.failure(&outcome(agent, asked, text)).contains(cause));
    }
    let sent: Value = serde_json::from_str(&cam.read("sent")).unwrap();
    assert_eq!(
        sent["params"],
        json!({ "name": "agent_send", "arguments": { "agent_id": "cam-2", "input": "export\\;" } })
    );
}
