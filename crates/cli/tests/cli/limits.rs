//! The stated limits, with the core under a cap on its memory and processor time.
#![cfg(target_os = "linux")]

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
};

use sayso_ipc::FromCore;
use sayso_model::{Outcome, limits};
use serde_json::json;

use crate::harness::*;

/// 512 MiB of heap and stacks. A core that goes past either cap is killed, and the test's next call fails.
fn capped(seconds: u32) -> Sayso {
    let mut sayso = Sayso::closed();
    sayso.start_after(&format!("ulimit -d 524288; ulimit -t {seconds}"));
    sayso
}

/// The core's last word to a client that sends this, whether or not it reads all of it.
fn reply_to(sayso: &Sayso, message: impl Iterator<Item = Vec<u8>>) -> String {
    let mut socket = UnixStream::connect(sayso.path("data/sayso.sock")).unwrap();
    let _ = message.into_iter().try_for_each(|part| socket.write_all(&part));
    BufReader::new(socket).lines().map_while(Result::ok).last().unwrap()
}

#[test]
fn a_message_past_the_size_or_depth_is_refused_by_name_and_one_at_the_size_is_taken() {
    let sayso = capped(90);
    let endless = std::iter::repeat(vec![b'x'; 1 << 20]);
    assert!(reply_to(&sayso, endless).contains("limit of 16 MiB"));
    let deep = [vec![b'['; 1 << 20], b"\n".to_vec()];
    assert!(reply_to(&sayso, deep.into_iter()).contains("limit of 64"));

    let largest =
        event("permission-mcp", json!({ "tool_input": { "text": "x".repeat(limits::MESSAGE_BYTES - 4096) } }));
    let (_hook, word) = report_directly(&sayso.home(), "largest", &largest).unwrap();
    assert!(matches!(word, FromCore::Accepted), "{word:?}");
    let view = sayso.json(&["run", "inbox.get"]);
    assert_eq!(view["result"]["requests"][0]["id"], "largest");
    assert!(view.to_string().len() < 8192);
}

#[test]
fn a_command_past_what_triage_reads_is_asked_about_and_the_limit_is_named() {
    let sayso = capped(60);
    let of_length = |bytes: usize| asks(&format!("echo {}", "x".repeat(bytes - 5)));
    let (_, word) = report_directly(&sayso.home(), "at", &of_length(limits::COMMAND_BYTES)).unwrap();
    assert!(matches!(word, FromCore::Release(Some(_))), "{word:?}");
    let (_hook, word) = report_directly(&sayso.home(), "past", &of_length(limits::COMMAND_BYTES + 1)).unwrap();
    assert!(matches!(word, FromCore::Accepted), "{word:?}");
    assert!(sayso.show("past")["reasons"].to_string().contains("256 KiB"));
}

#[test]
fn a_session_at_its_limit_gets_no_decision_and_others_still_ask() {
    let sayso = capped(90);
    // This process holds a socket for each waiting hook too, and listening raises its own limit on them.
    let _raises_the_limit = tokio::runtime::Runtime::new()
        .unwrap()
        .block_on(async { sayso_ipc::Listener::bind(&sayso_ipc::Home::at(sayso.scratch.path())).map(drop) });
    let report = |number| report_directly(&sayso.home(), &format!("id-{number}"), &asks("make-thing")).unwrap();
    let waiting: Vec<_> = (0..limits::OPEN_REQUESTS_PER_SESSION).map(report).collect();
    assert!(waiting.iter().all(|(_, word)| matches!(word, FromCore::Accepted)));

    let (_, word) = report(limits::OPEN_REQUESTS_PER_SESSION);
    assert!(matches!(&word, FromCore::Error(error) if error.message.contains("limit of 1000")), "{word:?}");
    sayso.report(&asks("make-thing"));
    let other = event("permission-bash-rm", json!({ "session_id": "another" }));
    assert!(matches!(report_directly(&sayso.home(), "other", &other), Some((_, FromCore::Accepted))));
}

#[test]
#[ignore = "takes a minute or two; `scripts/test --full` runs it"]
fn an_inbox_at_its_limit_takes_no_more_until_one_is_answered() {
    let sayso = capped(600);
    sayso.run(&["policy", "set", "user.notify", "mcp", "ask"]).ok();
    let propose =
        |number| invoke(&sayso.home(), Some(&format!("Host {number}")), "user.notify", json!({ "title": "Hi" }));
    let queued: Vec<Outcome> = (0..limits::OPEN_REQUESTS).map(|number| propose(number).unwrap().unwrap()).collect();
    assert!(propose(limits::OPEN_REQUESTS).unwrap().unwrap_err().message.contains("limit of 10000"));
    sayso.report(&asks("make-thing"));

    let Outcome::Queued { id } = &queued[0] else { panic!("{:?}", queued[0]) };
    sayso.run(&["reply", "n", id]).ok();
    assert!(matches!(propose(limits::OPEN_REQUESTS), Some(Ok(Outcome::Queued { .. }))));
}
