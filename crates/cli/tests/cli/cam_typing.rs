//! Enter follows a text only while the same prompt is up.
#![cfg(unix)]

use serde_json::json;

use crate::{
    cam_harness::{Cam, bare, dialog, question},
    harness::until,
};

const REST: &str = "exec cat >>\"$1.typed\"";

fn start(cam: &mut Cam, agent: &str, screen: &str, modes: &str, script: &str) {
    cam.agent_running(agent, screen, &format!("stty {modes}; touch \"$1.armed\"; {script}; {REST}"));
    until("the prompt", || cam.path(&format!("{agent}.armed")).exists().then_some(()));
}

#[test]
fn a_prompt_that_takes_one_key_gets_no_enter() {
    let (mut cam, asked) = (Cam::connected(), "Install the hooks? [y/n] ");
    for (agent, modes, afterwards) in [
        ("menu", "-icanon -echo", "printf '\\nDelete it all?\\n> 1. Yes\\n  2. No\\n'"),
        ("new-line", "-icanon", "echo"),
        ("silent", "-icanon", "stty icanon"),
    ] {
        start(&mut cam, agent, asked, modes, &format!("head -c 1 >\"$1.key\"; {afterwards}"));
        let card = cam.card(&question(agent, asked));
        cam.reply(&card, "y");
        cam.reaches(&card, "executed");
        assert_eq!(cam.read(&format!("{agent}.key")), "y");
        cam.received_nothing(agent);
    }
}

#[test]
fn a_password_that_is_not_echoed_gets_its_enter() {
    let mut cam = Cam::connected();
    start(&mut cam, "login", "Password: ", "-echo", ":");
    cam.reply(&cam.card(&question("login", "Password:")), "correct horse");
    cam.receives("login", "correct horse");
}

#[test]
fn a_follow_up_is_refused_in_a_turn_and_gives_no_enter_to_a_dialog() {
    let (mut cam, rule) = (Cam::connected(), "─".repeat(40));
    let input_box = format!("{rule}\n❯ \n{rule}\n");
    cam.write("next", &dialog("rm -rf build"));
    let then_asks = "head -c 4 >/dev/null; printf '\\033[H\\033[2J'; cat \"${1%/*}/next\"";
    for (agent, screen, script, cause) in [
        ("works", format!("✻ Thinking… (3s)\n{input_box}"), ":", "is busy"),
        ("runs", format!("{input_box}  esc to interrupt\n"), ":", "is busy"),
        ("asks", format!("● Done.\n{input_box}"), then_asks, "moved on"),
    ] {
        start(&mut cam, agent, &screen, "-icanon -echo", script);
        cam.post(&bare(agent, "notification", json!({ "notification_type": "idle_prompt" }), json!({})));
        let message = json!({ "session_id": agent, "text": "docs" }).to_string();
        cam.run(&["run", "session.message.send", "--args", &message]).fails(1, cause);
        cam.received_nothing(agent);
    }
}
