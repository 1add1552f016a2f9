//! Failure is neither yes nor no.

use serde_json::json;

use crate::harness::*;

#[test]
fn with_no_inbox_the_hook_is_silent_and_the_cli_says_what_to_do() {
    let sayso = Sayso::closed();
    sayso.report(&asks("touch a"));
    sayso.run(&["list"]).fails(1, "sayso serve");
    assert!(!sayso.path("data").exists());
}

#[test]
fn bad_input_gets_no_decision_and_opens_no_request() {
    let sayso = Sayso::running();
    let with_input = |input: &str| asks("touch a").to_string().replace(r#"{"command":"touch a"}"#, input).into_bytes();
    let mut not_utf8 = asks("touch a").to_string().into_bytes();
    let letter = not_utf8.windows(7).position(|window| window == b"touch a").unwrap();
    not_utf8[letter] = 0xFF;
    for input in [
        b"".to_vec(),
        b"{\"hook_event_name\": \"Permission".to_vec(),
        b"[1, 2]".to_vec(),
        b"{\"hook_event_name\": \"PermissionRequest\", \"session_id\": 7}".to_vec(),
        not_utf8,
        with_input(&format!("{}{}", "[".repeat(64), "]".repeat(64))),
        "[".repeat(1_000_000).into_bytes(),
        with_input(&format!("\"{}\"", "x".repeat(16 << 20))),
    ] {
        sayso.spawn(&["hook", "claude-code"]).feed(&input).assert_silent();
    }
    assert_eq!(sayso.json(&["list", "--state", "all"]), json!([]));

    let at_the_limit = with_input(&format!("{}{}", "[".repeat(63), "]".repeat(63)));
    sayso.opening(|| sayso.spawn(&["hook", "claude-code"]).feed(&at_the_limit));
}

#[test]
fn bad_usage_never_exits_2() {
    let sayso = Sayso::running();
    for arguments in [&["hook"][..], &["hook", "emacs"], &["hook", "claude-code", "--home"], &["hook", "--what"]] {
        sayso.spawn(arguments).feed(asks("touch a").to_string().as_bytes()).assert_silent();
    }
}

#[test]
fn a_frozen_inbox_or_an_open_stdin_does_not_hold_the_agent() {
    let mut sayso = Sayso::running();
    sayso.spawn(&["hook", "claude-code"]).assert_silent();

    sayso.signal("STOP");
    sayso.report(&asks("touch a"));
    sayso.signal("CONT");
    until("the late request to be canceled", || {
        let requests = sayso.json(&["list", "--state", "all"]);
        // Windows discards what a process was still writing to a pipe when it exited.
        (requests[0]["state"] == "canceled" || (cfg!(windows) && requests == json!([]))).then_some(())
    });
}

#[test]
fn nothing_outside_the_allowlist_is_kept_and_no_command_is_logged() {
    let mut sayso = Sayso::running();
    let environment = [("ANTHROPIC_API_KEY", "key-in-the-environment"), ("TMUX_PANE", "%3")];
    let (hook, id) = sayso.opening(|| sayso.hook_with(&asks("touch token-in-the-command"), &environment));
    sayso.run(&["reply", "y", &id]).ok();
    hook.decision();
    sayso.report(&event("stop", json!({ "cwd": ["token-in-a-broken-event"] })));
    let kept = sayso.session()["environment"].clone();
    assert_eq!(kept, json!({ "PATH": kept["PATH"], "TMUX_PANE": "%3" }));
    sayso.kill();

    let read_all = |folder| {
        let files = std::fs::read_dir(sayso.path(folder))
            .unwrap()
            .filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
        String::from_utf8_lossy(&files.flatten().collect::<Vec<u8>>()).into_owned()
    };
    let (log, data) = (read_all("data/logs"), read_all("data"));
    assert!(log.contains(&id) && log.contains("no decision") && !log.contains("-in-"), "{log}");
    assert!(data.contains("token-in-the-command") && !data.contains("key-in-the-environment"));
}

#[cfg(unix)]
#[test]
fn the_socket_is_private_even_where_the_data_folders_path_is_too_long_for_it() {
    use std::os::unix::fs::PermissionsExt;
    let sayso = Sayso::running();
    let mode = |name| std::fs::metadata(sayso.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        ["data", "data/sayso.sock", "data/sayso.db", "data/sayso.db-wal"].map(mode),
        [0o700, 0o600, 0o600, 0o600]
    );

    let mut deep = Sayso::closed();
    deep.environment.push(("SAYSO_HOME", deep.path(&"long-".repeat(30)).display().to_string()));
    deep.start();
    deep.ask(&asks("touch a"));
}
