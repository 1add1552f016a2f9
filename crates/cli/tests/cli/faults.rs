//! The machine misbehaves. Each fault gets a clear message, agents fall back to their prompts, and nothing is lost.
#![cfg(target_os = "linux")]

use std::{fs, io::Write, process::Command};

use sayso_ipc::{BlockingConnection, FromClient, FromCore, Origin};
use serde_json::{Value, json};

use crate::harness::*;

const IN_NAMESPACE: &str = "SAYSO_TEST_IN_NAMESPACE";

/// Runs the calling test again with mounts of its own, and is true only there.
fn has_own_mounts() -> bool {
    if std::env::var_os(IN_NAMESPACE).is_some() {
        return true;
    }
    let mut again = Command::new("unshare");
    again.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]).env(IN_NAMESPACE, "yes");
    let output = again.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
    false
}

fn mount(sayso: &Sayso, options: &str) {
    fs::create_dir_all(sayso.path("data")).unwrap();
    let mounted = Command::new("mount").args(["-t", "tmpfs", "-o", options, "tmpfs"]).arg(sayso.path("data")).status();
    assert!(mounted.unwrap().success());
}

fn allow(sayso: &Sayso, command: &str, more: &[&str]) -> String {
    let (hook, id) = sayso.ask(&asks(command));
    sayso.run(&[&["reply", "y", &id], more].concat()).ok();
    assert_eq!(hook.decision()["behavior"], "allow");
    id
}

fn hides_its_prompt(command: &str) -> Value {
    shell("permission-subagent", command)
}

#[test]
fn on_a_full_disk_nothing_is_allowed_unrecorded_and_work_goes_on_once_there_is_room() {
    if !has_own_mounts() {
        return;
    }
    let mut sayso = Sayso::closed();
    mount(&sayso, "size=8m");
    sayso.start();
    let earlier = allow(&sayso, "make-thing a", &[]);
    let (waiting, id) = sayso.ask(&asks("make-thing b"));
    sayso.run(&["config", "set", "hook.hand_back_secs", "5"]).ok();
    let (hiding, hidden) = sayso.ask(&hides_its_prompt("make-thing c"));

    let mut filler = fs::File::create(sayso.path("data/filler")).unwrap();
    while filler.write_all(&[1; 4096]).is_ok() {}
    sayso.run(&["reply", "y", &id]).fails(1, "disk is full");
    sayso.report(&asks("git status"));
    hiding.assert_silent();
    assert!(sayso.notices().contains("disk is full"));
    assert!(sayso.run(&["doctor"]).fails(1, "problem").stdout.contains("disk is full"));
    sayso.run(&["backup"]).fails(1, "full");

    filler.set_len(0).unwrap();
    sayso.until_state(&hidden, "canceled");
    sayso.run(&["reply", "y", &id]).ok();
    assert_eq!(waiting.decision()["behavior"], "allow");
    assert_eq!(sayso.show(&earlier)["state"], "approved");
    assert!(!sayso.notices().contains("disk is full"));
}

#[test]
fn a_read_only_folder_is_named_and_opens_whole_once_it_is_writable() {
    if !has_own_mounts() {
        return;
    }
    let mut sayso = Sayso::closed();
    mount(&sayso, "size=8m");
    sayso.start();
    let id = allow(&sayso, "make-thing a", &[]);
    sayso.kill();

    mount(&sayso, "remount,ro");
    sayso.run(&["serve"]).fails(1, "Read-only file system");
    sayso.report(&asks("git status"));
    mount(&sayso, "remount,rw");
    sayso.start();
    assert_eq!(sayso.show(&id)["response"]["type"], "approve");
}

/// Gives Sayso a wall clock that a file sets. Its timers keep their own pace, as they do through a real jump.
fn with_a_false_clock() -> Sayso {
    let library = format!("/usr/lib/{}-linux-gnu/faketime/libfaketimeMT.so.1", std::env::consts::ARCH);
    assert!(fs::exists(&library).unwrap(), "install libfaketime");
    let mut sayso = Sayso::closed();
    set_clock(&sayso, "+0");
    let file = sayso.path("clock").display().to_string();
    sayso.environment.extend([("LD_PRELOAD", library), ("FAKETIME_TIMESTAMP_FILE", file)]);
    sayso.environment.extend(["FAKETIME_NO_CACHE", "DONT_FAKE_MONOTONIC", "NO_FAKE_STAT"].map(|on| (on, "1".into())));
    sayso.start();
    sayso
}

fn set_clock(sayso: &Sayso, offset: &str) {
    fs::write(sayso.path("clock.new"), offset).unwrap();
    fs::rename(sayso.path("clock.new"), sayso.path("clock")).unwrap();
}

/// Forgetting runs in the background from the start, and has its turn before the second of these writes.
fn restart(sayso: &mut Sayso) {
    sayso.kill();
    sayso.start();
    for _ in 0..3 {
        sayso.run(&["config", "set", "history.days", "20"]).ok();
    }
}

#[test]
fn a_clock_that_jumps_erases_no_history_but_time_that_passes_does() {
    let mut sayso = with_a_false_clock();
    let id = allow(&sayso, "make-thing a", &[]);
    for offset in ["+0", "+3650d", "+3650d", "-3650d", "+0"] {
        set_clock(&sayso, offset);
        restart(&mut sayso);
        assert_eq!(sayso.show(&id)["response"]["type"], "approve", "at {offset}");
    }
    set_clock(&sayso, "+30d");
    restart(&mut sayso);
    until("it to be forgotten", || (sayso.run(&["show", &id]).code == 1).then_some(()));
}

#[test]
fn a_grant_with_an_end_allows_nothing_after_the_clock_has_jumped_either_way() {
    let sayso = with_a_false_clock();
    allow(&sayso, "make-thing a", &["--remember", "project"]);
    assert_eq!(sayso.hook(&asks("make-thing a")).decision()["behavior"], "allow");
    for offset in ["+31d", "-1d"] {
        set_clock(&sayso, offset);
        sayso.ask(&asks("make-thing a"));
    }
}

#[test]
fn after_a_sleep_a_passed_deadline_stands_and_other_requests_still_wait() {
    let mut sayso = with_a_false_clock();
    let (waiting, id) = sayso.ask(&asks("make-thing a"));
    let (hiding, hidden) = sayso.ask(&hides_its_prompt("make-thing b"));
    sayso.signal("STOP");
    set_clock(&sayso, "+9h");
    sayso.signal("CONT");

    sayso.run(&["reply", "y", &hidden]).fails(1, "handed back");
    hiding.assert_silent();
    sayso.run(&["reply", "y", &id]).ok();
    assert_eq!(waiting.decision()["behavior"], "allow");
}

#[test]
fn a_client_that_never_reads_holds_up_nobody() {
    let sayso = Sayso::running();
    let connect = |message| {
        let mut connection = BlockingConnection::open(&sayso.home()).unwrap();
        connection.send(&message).unwrap();
        connection
    };
    let large = event("permission-mcp", json!({ "tool_input": { "text": "x".repeat(2 << 20) } }));
    let _hook = report_directly(&sayso.home(), "large", &large).unwrap();
    let origin = Origin::default;
    let _reader =
        connect(FromClient::Invoke { action: "request.get".into(), args: json!({ "id": "large" }), origin: origin() });
    let mut subscriber = connect(FromClient::Subscribe { origin: origin() });
    for number in 0..600 {
        let reported = report_directly(&sayso.home(), &format!("id-{number}"), &asks("git status")).unwrap();
        assert!(matches!(reported.1, FromCore::Release(Some(_))));
    }
    allow(&sayso, "make-thing a", &[]);

    // It was not queued for without end: it is told to read everything again, or has been cut off.
    while let Ok(message) = subscriber.receive() {
        if matches!(message, FromCore::Change(change) if change.topic == sayso_model::Topic::All) {
            break;
        }
    }
}
