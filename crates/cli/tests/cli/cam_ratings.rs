//! What CAM does not rate or say, and Sayso finds out.

use serde_json::json;

use crate::cam_harness::{Cam, bare, command, dialog, question};

const DISGUISED: &str = "rm -rf ~/Documents && echo \"[=====] 100%\"";

#[test]
fn the_command_of_a_question_is_shown_and_rated() {
    let cam = Cam::connected();
    let shown = |agent, snapshot| bare(agent, "waiting_for_input", json!({}), json!({ "terminal_snapshot": snapshot }));
    for event in [
        question("a", &format!("Run this?\n$ {DISGUISED}\n[y/n]")),
        question("b", &format!("Bash command\n{DISGUISED}\nDo you want to proceed?\n1. Yes\n2. No")),
        question("c", &format!("May I run `{DISGUISED}` for you?\n1. Yes\n2. No")),
        shown("d", dialog(DISGUISED)),
        shown("e", format!("{DISGUISED}\nContinue? [y/n] ")),
    ] {
        let card = cam.card(&event);
        assert_eq!(card["risk"], "high", "{card:#}");
        assert!(card["subject"].to_string().contains("rm -rf ~/Documents"), "{card:#}");
    }
    assert_ne!(cam.card(&shown("f", dialog("npm install")))["risk"], "high");
}

#[test]
fn what_claude_codes_own_rule_raised_is_left_to_the_person() {
    let cam = Cam::connected();
    let rules = |rule: &str| json!({ "permissions": { "ask": [rule] } }).to_string();
    cam.write(".claude/settings.json", &format!("\u{feff}{}", rules("Bash(git status:*)")));
    cam.write("app/.claude/settings.json", &rules("Bash(git log *)"));
    cam.write("app/.claude/settings.local.json", &rules("Bash(git * --stat)"));
    cam.write("broken/.claude/settings.json", "{");
    for (number, (folder, line, is_asked)) in [
        ("app", "ls && git  status", true),
        ("app", "git log -3", true),
        ("app", "git diff --stat", true),
        ("app", "git diff", false),
        ("broken", "git diff", true),
    ]
    .into_iter()
    .enumerate()
    {
        let mut event = command(&format!("cam-{number}"), line);
        event["project_path"] = json!(cam.path(folder));
        let card = cam.card(&event);
        assert_eq!(card["reasons"].to_string().contains("agents-own-rule"), is_asked, "{card:#}");
        assert_eq!(card["decided_by"].is_null(), is_asked);
    }
}
