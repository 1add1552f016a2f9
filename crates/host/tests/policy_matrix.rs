//! Every action, on every surface, under every policy, through the real gate.
#![cfg(unix)]

use std::{
    fs,
    io::{Read, Write},
    path::Path,
};

use sayso_host::{Host, Options, Role};
use sayso_inbox::Inbox;
use sayso_ipc::Home;
use sayso_model::{ActionInfo, Caller, Effect, ErrorCode, Outcome, Policy, Report, Surface};
use serde_json::{Value, json};

const IN_SCRATCH_HOME: &str = "SAYSO_TEST_IN_SCRATCH_HOME";
/// What no policy may give to an agent. Spelled out here, so that the test does not take the registry's word for it.
const NEVER_FOR_AGENTS: [&str; 8] = [
    "request.answer",
    "device.pair",
    "link.invite",
    "room.owner_reply",
    "policy.set",
    "policy.update",
    "policy.import",
    "settings.set",
];
const ONLY_PROPOSED_BY_AGENTS: [&str; 4] = ["machine.link", "friend.add", "friend.accept", "session.share"];
/// Linking is off in this test, so nothing is dialled.
const LINK_CODE: &str = "sayso-link-yqns477rndotvgarm67z7dovzyhwapgisl6yxrzfkiadbgdi4xcqaaqap4aaaaoe7ubacaaaaaaaaaaaaaaaaaaaaaaaaansvabaeqtpafyzyek2crr5swjxqfgs5ywmiqha5c1c";
const FRIEND_CODE: &str = "sayso-friend-yqns477rndotvgarm67z7dovzyhwapgisl6yxrzfkiadbgdi4xcqaaqap4aaaaoe7ubacaaaaaaaaaaaaaaaaaaaaaaaaansvabaeqtpaa890d";

#[test]
fn the_gate_does_what_each_cell_says() {
    if let Some(home) = std::env::var_os(IN_SCRATCH_HOME) {
        return tokio::runtime::Runtime::new().unwrap().block_on(walk(Path::new(&home)));
    }
    // Allowed actions really run, and some write to the home folder.
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().canonicalize().unwrap();
    let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
    let output = this_test.env_clear().env("HOME", &home).env(IN_SCRATCH_HOME, &home).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

async fn walk(home: &Path) {
    std::fs::write(home.join("sayso"), "").unwrap();
    let options = Options { home: Home::at(home.join("data")), role: Role::Serve, cli: home.join("sayso") };
    let host = Host::start(options).await.unwrap();
    let inbox = host.inbox();
    let things = furnish(inbox, home).await;

    // Allow comes last, since it uses the things up.
    for policy in [Policy::Disabled, Policy::Ask, Policy::Allow] {
        let mut walked = 0;
        for action in as_app(inbox, "action.list", json!({})).await.as_array().unwrap() {
            let action: ActionInfo = serde_json::from_value(action.clone()).unwrap();
            for surface in Surface::ALL {
                walked += usize::from(check_cell(inbox, &action, *surface, policy, &things).await);
            }
        }
        assert!(walked > 100, "only {walked} cells could be set to {policy}");
    }
}

/// True if the cell can have this policy.
async fn check_cell(inbox: &Inbox, action: &ActionInfo, surface: Surface, policy: Policy, things: &Value) -> bool {
    let (id, place) = (action.id.as_str(), format!("{} on {surface} under {policy}", action.id));
    let cell = action.cells.iter().find(|cell| cell.surface == surface).unwrap();
    let set =
        inbox.invoke(&Caller::app(), "policy.set", json!({ "action": id, "surface": surface, "policy": policy })).await;
    assert_eq!(set.is_ok(), cell.options.contains(&policy), "{place}");
    if surface.is_agent() {
        assert!(!NEVER_FOR_AGENTS.contains(&id) || cell.options == [Policy::Disabled], "{place}");
        assert!(!ONLY_PROPOSED_BY_AGENTS.contains(&id) || !cell.options.contains(&Policy::Allow), "{place}");
        assert!(action.effect != Effect::Destroys || cell.default != Policy::Allow, "{place}");
    }
    if set.is_err() {
        return false;
    }
    let caller = match surface {
        Surface::SessionAgent => Caller::session_agent("claude-code:session"),
        Surface::Mcp => Caller::mcp_host("Host"),
        other => Caller::on(other),
    };
    let name = if policy == Policy::Ask { action.aliases.last().unwrap() } else { id };
    let mut args = match id {
        // Any other text would reset the cells walked so far.
        "policy.import" => as_app(inbox, "policy.export", json!({})).await,
        _ => arguments(action, things),
    };
    // A call that would overwrite someone's work asks whatever its policy, unless its preview was shown.
    if policy == Policy::Allow && !action.input_schema["properties"]["fingerprint"].is_null() {
        let preview =
            inbox.call::<Value>(&Caller::app(), "action.preview", json!({ "action": id, "args": args })).await;
        args["fingerprint"] = preview.unwrap_or_default()["fingerprint"].clone();
    }
    let outcome = inbox.invoke(&caller, name, args).await;
    match (policy, &outcome) {
        (Policy::Disabled, Ok(Outcome::Disabled { .. })) | (Policy::Allow, Ok(Outcome::Executed { .. })) => {}
        (Policy::Ask, Ok(Outcome::Queued { id: queued })) => {
            let request = as_app(inbox, "request.get", json!({ "id": queued })).await;
            assert_eq!((&request["action"], &request["surface"]), (&json!(id), &json!(surface)), "{place}");
        }
        // The action ran and found that an earlier surface had used its target up, or that it is not the caller's.
        (Policy::Allow, Err(error)) if !error.message.starts_with("Wrong arguments") => {
            assert!(error.code != ErrorCode::Refused || id == "approval.cancel", "{place}: {error}");
        }
        _ => panic!("{place}: {outcome:?}"),
    }
    true
}

/// Valid arguments, by the names that the action's schema requires.
fn arguments(action: &ActionInfo, things: &Value) -> Value {
    let required = action.input_schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let optional =
        ["session_id", "timeout_secs"].into_iter().filter(|name| !action.input_schema["properties"][name].is_null());
    let mut args: Value =
        required.chain(optional).map(|name| (name, things.get(name).cloned().unwrap_or(json!("some text")))).collect();
    let particular = match action.id.as_str() {
        "prompt.create" => json!({ "name": "another" }),
        "prompt.update" => json!({ "body": "A new text" }),
        "prompt.restore" => json!({ "version": 1 }),
        "skill.remove" | "skill.get" => json!({ "name": "kept" }),
        "grant.revoke" => json!({ "id": things["grant"] }),
        "device.revoke" => json!({ "id": things["device"] }),
        "machine.link" => json!({ "code": LINK_CODE }),
        "friend.add" | "friend.lookup" => json!({ "code": FRIEND_CODE }),
        "machine.unlink" | "friend.accept" | "friend.remove" | "friend.block" => json!({ "id": things["friend"] }),
        "room.create" | "room.probe_limits" => json!({ "relay": things["relay"] }),
        "room.lint" => json!({ "text": "Hello" }),
        "policy.set" => json!({ "policy": "allow" }),
        "voice.talk" => json!({ "held": true }),
        "voice.model.download" => json!({ "running": false }),
        "autostart.set" => json!({ "enabled": false }),
        _ => json!({}),
    };
    args.as_object_mut().unwrap().extend(particular.as_object().unwrap().clone());
    args
}

async fn as_app(inbox: &Inbox, action: &str, args: Value) -> Value {
    inbox.call(&Caller::app(), action, args).await.unwrap_or_else(|error| panic!("{action}: {error}"))
}

/// Something for each action to act on.
async fn furnish(inbox: &Inbox, home: &Path) -> Value {
    let event = json!({
        "hook_event_name": "PermissionRequest", "session_id": "session", "cwd": home.join("project"),
        "tool_name": "Bash", "tool_input": { "command": "touch a" }, "permission_suggestions": [{}],
    });
    let report = Report {
        agent: "claude-code".into(),
        id: "request".into(),
        resumed: false,
        event: serde_json::value::to_raw_value(&event).unwrap(),
        environment: Default::default(),
        awaits_message: false,
        pid: None,
    };
    inbox.report(report).await.unwrap();
    let response = json!({ "type": "approve", "remember": { "reach": "exact", "scope": "session" } });
    as_app(inbox, "request.answer", json!({ "id": "request", "response": response })).await;
    as_app(inbox, "settings.set", json!({ "key": "secrets.store", "value": "file" })).await;
    as_app(inbox, "prompt.create", json!({ "name": "review", "body": "The first text" })).await;
    as_app(inbox, "prompt.update", json!({ "name": "review", "body": "The second text" })).await;
    for (path, name) in [("kept/SKILL.md", "kept"), ("new/SKILL.md", "new"), (".claude/commands/old.md", "old")] {
        fs::create_dir_all(home.join(path).parent().unwrap()).unwrap();
        fs::write(home.join(path), format!("---\nname: {name}\ndescription: A test\n---\nText\n")).unwrap();
    }
    let store = sayso_store::Store::open(&home.join("data/sayso.db")).await.unwrap();
    let mut transaction = store.begin(sayso_store::Durability::Process).await.unwrap();
    for statement in [
        "INSERT INTO devices VALUES ('device', 'Phone', x'00', 0, 0, NULL)",
        r#"INSERT INTO peers VALUES ('peer', 'Ana', '{"direct": []}', NULL, 1, 0, 'friend', NULL)"#,
    ] {
        sqlx::query(statement).execute(&mut *transaction).await.unwrap();
    }
    transaction.commit().await.unwrap();
    as_app(inbox, "skill.install", json!({ "source": home.join("kept") })).await;
    let relay = refusing_relay();
    json!({
        "session_id": "session", "id": "request", "timeout_secs": 0, "days": 1, "since": "2026-01-31T09:00:00Z", "format": "csv", "response": response,
        "grant": as_app(inbox, "grant.list", json!({})).await[0]["id"],
        "action": "session.title.set", "surface": "mcp", "changes": [], "key": "history.days", "value": 30,
        "role": "host", "decision": "reject", "relay": relay, "invite": format!("{relay}/i/room/code"),
        "device": "device", "friend": "Ana", "level": "view", "agent": "claude-code", "name": "review", "source": home.join("new"),
        "path": home.join(".claude/commands/old.md"),
    })
}

fn refusing_relay() -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n");
        }
    });
    url
}
