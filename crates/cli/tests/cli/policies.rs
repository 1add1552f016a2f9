use std::fs;

use serde_json::Value;

use crate::harness::*;

fn policy(sayso: &Sayso, action: &str, surface: &str) -> Value {
    sayso.json(&["actions"]).as_array().unwrap().iter().find(|known| known["id"] == action).unwrap()["policies"]
        [surface]
        .clone()
}

fn import(sayso: &Sayso, bytes: &[u8]) -> Finished {
    fs::write(sayso.path("import.toml"), bytes).unwrap();
    sayso.run(&["policy", "import", sayso.path("import.toml").to_str().unwrap()])
}

fn managed_by(text: &str) -> Sayso {
    let mut sayso = Sayso::closed();
    fs::write(sayso.path("managed.toml"), text).unwrap();
    sayso.environment.push(("SAYSO_MANAGED_POLICY", sayso.path("managed.toml").display().to_string()));
    sayso.start();
    sayso
}

#[test]
fn a_policy_survives_a_crash_is_in_history_and_travels_by_export() {
    let mut sayso = Sayso::running();
    sayso.run(&["policy", "set", "set-title", "mcp", "disabled"]).ok();
    sayso.kill();
    sayso.start();
    assert!(sayso.run(&["history"]).stdout.contains("session.title.set from External MCP: Allow becomes Off"));

    let other = Sayso::running();
    other.run(&["policy", "set", "session.stop", "mcp", "allow"]).ok();
    import(&other, sayso.run(&["policy", "export"]).ok().stdout.as_bytes()).ok();
    assert_eq!(
        [policy(&other, "session.title.set", "mcp"), policy(&other, "session.stop", "mcp")],
        ["disabled", "ask"]
    );
}

#[test]
fn the_invariants_cannot_be_configured_away() {
    let sayso = Sayso::running();
    for (action, surface, to, why) in [
        ("request.answer", "mcp", "allow", "An agent can never"),
        ("policy.set", "session_agent", "ask", "An agent can never"),
        ("settings.set", "mcp", "allow", "An agent can never"),
        ("request.answer", "cli", "ask", "cannot ask"),
        ("request.answer", "app", "disabled", "locked out"),
        ("policy.set", "app", "ask", "locked out"),
        ("inbox.get", "app", "disabled", "locked out"),
    ] {
        sayso.run(&["policy", "set", action, surface, to]).fails(3, why);
        import(&sayso, format!("[actions.\"{action}\"]\n{surface} = \"{to}\"").as_bytes()).fails(1, "line 2");
    }
}

#[test]
fn switching_off_policy_set_also_stops_an_import() {
    let sayso = Sayso::running();
    sayso.run(&["policy", "set", "policy.set", "cli", "disabled"]).ok();
    let text = "actions.policy.set.cli = 'disabled'\nactions.session.stop.mcp = 'allow'";
    import(&sayso, text.as_bytes()).fails(3, "policy.set");
}

#[test]
fn a_file_imports_however_it_was_saved() {
    let text = "# mine\n[Actions.Session.Stop]\nMCP = 'Off'\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        let sayso = Sayso::running();
        import(&sayso, &bytes).ok();
        assert_eq!(policy(&sayso, "session.stop", "mcp"), "disabled");
    }
}

#[test]
fn each_mistake_in_a_file_is_named_by_line_and_nothing_is_imported() {
    let sayso = Sayso::running();
    let text = "[actions.\"session.stop\"]\nmcp = \"disabled\"\nphone = \"ask\"\nvoice = \"maybe\"\n[actions.nope]\ncli = \"ask\"\n";
    let said = import(&sayso, text.as_bytes()).fails(1, "Nothing was imported").stderr;
    for problem in ["line 3: “phone”", "line 4: “maybe”", "line 6: There is no action “nope”"] {
        assert!(said.contains(problem), "{said}");
    }
    import(&sayso, b"\n\n[actions").fails(1, "line 3");
    import(&sayso, b"").fails(1, "empty");
    assert_eq!(policy(&sayso, "session.stop", "mcp"), "ask");
}

#[test]
fn an_administrator_can_only_tighten() {
    let sayso = managed_by(
        "[actions]\nreply.cli = 'disabled'\nsession.stop.mcp = 'allow'\nset-title.mcp = 'ask'\n[settings]\ngrants.enabled = false",
    );
    let (_hook, id) = sayso.ask(&asks("touch a"));
    sayso.run(&["reply", "y", &id]).fails(3, "Your administrator");
    assert_eq!(sayso.show(&id)["grant_offers"], serde_json::json!([]));
    sayso.run(&["config", "set", "grants.enabled", "true"]).fails(3, "Your administrator");
    assert_eq!(policy(&sayso, "session.stop", "mcp"), "ask");
    sayso.run(&["policy", "set", "set-title", "mcp", "allow"]).fails(3, "Your administrator");
    sayso.run(&["policy", "set", "set-title", "mcp", "disabled"]).ok();
}

#[test]
fn while_an_administrators_file_cannot_be_read_every_write_asks_and_its_floors_stay() {
    let sayso = managed_by("actions.reply.cli = 'disabled'");
    assert_eq!(policy(&sayso, "session.title.set", "app"), "allow");

    fs::write(sayso.path("managed.toml"), "\nactions.reply.cli = disabled").unwrap();
    let now =
        [("session.title.set", "app"), ("session.list", "cli"), ("request.answer", "cli"), ("request.answer", "app")];
    assert_eq!(now.map(|(action, surface)| policy(&sayso, action, surface)), ["ask", "allow", "disabled", "allow"]);
    assert!(sayso.run(&["doctor"]).stdout.contains("managed.toml: line 2"));

    fs::remove_file(sayso.path("managed.toml")).unwrap();
    assert_eq!(policy(&sayso, "session.title.set", "cli"), "ask");
    fs::write(sayso.path("managed.toml"), "").unwrap();
    assert_eq!(policy(&sayso, "session.title.set", "cli"), "allow");
}
