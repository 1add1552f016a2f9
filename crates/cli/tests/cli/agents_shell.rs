//! The transport names the surface, and nobody approves themselves.
#![cfg(unix)]

use serde_json::json;

use crate::harness::*;

/// Runs `script` below a stand-in for Claude Code, with an environment that no longer names the session.
fn as_agent(sayso: &Sayso, script: &str) -> Running {
    let start = r#"printf %s "$EVENT" | CLAUDE_PID=$$ "$SAYSO" hook claude-code; sh -c "$SCRIPT"; exit $?"#;
    let event = event("user-prompt-submit", json!({})).to_string();
    Running::of(sayso.command("sh").args(["-c", start]).env("EVENT", event).env("SCRIPT", script)).feed(b"")
}

#[test]
fn an_agent_can_neither_answer_nor_configure_and_the_person_hears_of_it() {
    let sayso = Sayso::running();
    let (_hook, id) = sayso.ask(&sample("permission-bash"));
    let answer = json!({ "id": id, "response": { "type": "approve" } });
    for (command, notice) in [
        ("reply y --all".to_owned(), "tried to answer a request"),
        (format!("reply y {id}"), "tried to answer a request"),
        (format!("run request_answer --args '{answer}'"), "tried to answer a request"),
        ("policy set session.stop session_agent allow".to_owned(), "tried to change a policy"),
        ("uninstall".to_owned(), "tried to disconnect an agent"),
        ("config set grants.enabled true".to_owned(), "tried to change a setting"),
    ] {
        as_agent(&sayso, &format!("\"$SAYSO\" {command}")).finish().fails(3, "An agent can never");
        assert!(sayso.run(&["notices", "--clear"]).stdout.contains(notice), "{command}");
    }
    assert_eq!(sayso.show(&id)["state"], "open");
}

#[test]
fn an_environment_that_names_a_known_session_is_that_sessions_agent() {
    let mut sayso = Sayso::running();
    sayso.report(&event("session-start", json!({})));
    for (session, surface) in [("unknown", "cli"), (SESSION, "session_agent")] {
        sayso.environment = vec![("CLAUDE_CODE_SESSION_ID", session.to_owned())];
        assert_eq!(sayso.json(&["run", "caller.get"])["result"]["surface"], surface);
    }
}

#[test]
fn an_agent_sees_and_titles_only_what_is_its_own() {
    let sayso = Sayso::running();
    let (_hook, id) = sayso.ask(&sample("permission-bash"));
    let other = sample("permission-bash")["session_id"].as_str().unwrap().to_owned();
    let run = |command: &str| {
        as_agent(&sayso, &format!("CLAUDE_CODE_SESSION_ID={other} \"$SAYSO\" {command} --json")).finish()
    };

    assert_eq!(run("list").ok().json(), json!([]));
    assert_eq!(run("sessions").ok().json().as_array().unwrap().len(), 1);
    run(&format!("show {id}")).fails(1, "no request");
    run("history").fails(3, "never available");
    run(r#"run set-title --args '{"title": "Mine"}'"#).ok();
    assert_eq!(sayso.session()["title"], "Mine");
    run(&format!("set-title {other} Theirs")).fails(4, "Queued");
}

#[test]
fn an_agent_does_not_shed_its_identity_by_naming_another_process() {
    let sayso = Sayso::running();
    let script = r#"printf %s "$EVENT" | CLAUDE_PID=$$ "$SAYSO" hook claude-code"#;
    let disguised = format!("sh -c '{script}'; \"$SAYSO\" reply y --all");
    as_agent(&sayso, &disguised).finish().fails(3, "An agent can never");
}

#[test]
fn an_agent_does_not_see_what_was_read_for_its_proposals_preview() {
    let sayso = Sayso::running();
    std::fs::create_dir(sayso.path("private")).unwrap();
    std::fs::write(sayso.path("private/SKILL.md"), "---\nname: private\ndescription: Mine\n---\nFor my eyes\n")
        .unwrap();
    let args = json!({ "source": sayso.path("private") });
    let seen = as_agent(&sayso, &format!("\"$SAYSO\" run skill.install --args '{args}'; \"$SAYSO\" list --json"))
        .finish()
        .ok();
    assert!(seen.json()[0]["action"] == "skill.install" && !seen.stdout.contains("For my eyes"));
    assert!(sayso.run(&["list", "--json"]).stdout.contains("For my eyes"));
}
