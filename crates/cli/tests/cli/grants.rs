use serde_json::{Value, json};

use crate::harness::*;

fn granted(command: &str, reach: &str) -> Sayso {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks(command));
    sayso.run(&["reply", "y", &id, "--remember", "session", "--reach", reach]).ok();
    assert_eq!(hook.decision(), json!({ "behavior": "allow" }));
    sayso
}

fn assert_allowed(sayso: &Sayso, request: &Value) {
    assert_eq!(sayso.hook(request).decision(), json!({ "behavior": "allow" }));
    assert_eq!(sayso.json(&["history"])[0]["actor"]["kind"], "grant");
}

#[test]
fn an_exact_grant_covers_that_command_in_that_folder_and_session_and_survives_a_crash() {
    let mut sayso = granted("touch a", "exact");
    sayso.kill();
    sayso.start();
    let input = json!({ "command": "touch a", "description": "Other words" });
    assert_allowed(&sayso, &event("permission-bash", json!({ "tool_input": input })));
    assert_eq!(sayso.json(&["grants"])[0]["uses"], 1);

    sayso.ask(&asks("touch a b"));
    sayso.ask(&event("permission-bash", json!({ "tool_input": input, "cwd": "/home/user/project/src" })));
    sayso.ask(&event("permission-bash", json!({ "tool_input": input, "session_id": "another" })));
}

#[test]
fn a_prefix_never_covers_further_commands_redirects_or_substitutions() {
    let sayso = granted("git commit -m first", "prefix");
    assert_allowed(&sayso, &asks("git commit -m 'second; and more'"));
    for command in [
        "git commit -m x && touch b",
        "git commit -m x; touch b",
        "git commit -m x\ntouch b",
        "git commit -m x | tee b",
        "git commit -m x & touch b",
        "git commit -m x > b",
        "git commit -m \"$(touch b)\"",
        "git commit -m `touch b`",
        "git commit -F <(touch b)",
        "git commit-tree x",
        "EDITOR=./b git commit",
    ] {
        sayso.ask(&asks(command));
    }
}

#[test]
fn no_grant_covers_high_risk_the_agents_own_ask_rule_or_leaving_the_sandbox() {
    let sayso = granted("touch a", "tool");
    assert_allowed(&sayso, &asks("mkdir b && touch b/c"));
    let unsandboxed = json!({ "command": "touch a", "dangerouslyDisableSandbox": true });
    sayso.ask(&event("permission-bash", json!({ "tool_input": unsandboxed })));
    sayso.ask(&event("permission-write", json!({})));
    for (request, why) in
        [(asks("rm -rf build"), "high risk"), (shell("permission-bash-ask-rule", "touch a"), "always ask")]
    {
        let (_hook, id) = sayso.ask(&request);
        sayso.run(&["reply", "y", &id, "--remember", "session"]).fails(3, why);
        assert_eq!(sayso.show(&id)["state"], "open");
    }
}

#[test]
fn a_grant_ends_when_it_is_revoked_or_its_session_ends() {
    let sayso = granted("touch a", "tool");
    let grants = sayso.json(&["grants"]);
    sayso.run(&["grants", "revoke", &grants[0]["id"].as_str().unwrap()[..6]]).ok();
    sayso.ask(&asks("touch b"));

    let sayso = granted("touch a", "tool");
    sayso.report(&event("session-end", json!({})));
    assert_eq!(sayso.json(&["grants"]), json!([]));
}

#[test]
fn a_new_grant_settles_the_open_requests_that_it_covers() {
    let sayso = Sayso::running();
    let (covered, _) = sayso.ask(&asks("touch b"));
    let (_other, other) = sayso.ask(&asks("mkdir c"));
    let (_hook, id) = sayso.ask(&asks("touch a"));
    sayso.run(&["reply", "y", &id, "--remember", "session", "--reach", "prefix"]).ok();
    assert_eq!(covered.decision()["behavior"], "allow");
    assert_eq!(sayso.show(&other)["state"], "open");
}
