//! Connecting and disconnecting Codex, on real files in a scratch folder.

use std::{fs, path::PathBuf};

use sayso_agents::{HookCommand, Installer, codex::install::CodexInstaller};
use sayso_model::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;
use toml_edit::DocumentMut;

struct Home {
    folder: TempDir,
    installer: CodexInstaller,
    hooks: PathBuf,
    config: PathBuf,
}

impl Home {
    fn with(config: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        let (hooks, path) = (folder.path().join("hooks.json"), folder.path().join("config.toml"));
        config.into_iter().for_each(|text| fs::write(&path, text).unwrap());
        Self { installer: CodexInstaller::new(folder.path().to_owned()), folder, hooks, config: path }
    }

    fn connect(&self, command: &HookCommand) {
        self.installer.plan_connect(command, true).unwrap().apply().unwrap();
    }

    fn disconnect(&self) {
        self.installer.plan_disconnect().unwrap().apply().unwrap();
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.config).unwrap()
    }

    fn server(&self) -> toml_edit::Item {
        self.text().parse::<DocumentMut>().unwrap()["mcp_servers"]["sayso"].clone()
    }
}

fn sayso() -> HookCommand {
    HookCommand { program: "/opt/my apps/sayso".into(), home: None }
}

fn moved() -> HookCommand {
    HookCommand { program: "/usr/bin/sayso".into(), home: Some("/data/it's \"here\"".into()) }
}

#[test]
fn any_spelling_of_the_configuration_comes_back_byte_for_byte() {
    for before in [
        "",
        "# only a comment",
        "model = 'gpt-5.5'   # mine\n\n\n",
        "\u{FEFF}model = \"gpt-5.5\"\r\n\r\n[mcp_servers.docs]\r\ncommand = \"docs\"\r\n",
        "[mcp_servers]\ndocs = { command = \"docs\" }",
        "mcp_servers.docs.command = \"docs\"\n",
        "mcp_servers = { docs = { command = \"docs\" } }\n",
        "mcp_servers = {}\n",
    ] {
        let home = Home::with(Some(before));
        for command in [sayso(), moved(), sayso(), moved()] {
            home.connect(&command);
            let server = home.server();
            assert_eq!(server["command"].as_str(), command.program.to_str(), "{before:?}");
            let data = server.get("env").and_then(|env| env.get("SAYSO_HOME")?.as_str());
            assert_eq!(data, command.home.as_deref().and_then(|home| home.to_str()), "{before:?}");
            assert!(home.installer.plan_connect(&command, true).unwrap().is_empty(), "{before:?}");
        }
        if before.contains('\r') {
            assert!(!home.text().replace("\r\n", "").contains('\n'));
        }
        home.disconnect();
        assert_eq!(home.text(), before);
    }
}

#[test]
fn files_that_sayso_made_are_removed_again() {
    let home = Home::with(None);
    home.connect(&moved());
    assert!(home.installer.status(&moved()).mcp_registered);
    assert_eq!(home.installer.status(&sayso()).connection, Connection::Stale);
    home.disconnect();
    assert!(!home.hooks.exists() && !home.config.exists());
}

#[test]
fn what_codex_added_later_stays_unless_it_is_about_our_server() {
    let home = Home::with(Some("model = \"a\"\n"));
    home.connect(&sayso());
    let theirs = "\n# trusted\n[projects.\"/code\"]\ntrust_level = \"trusted\"\n";
    let always = "\n[mcp_servers.sayso.tools.user_ask]\napproval_mode = \"approve\"\n";
    fs::write(&home.config, home.text() + theirs + always).unwrap();
    home.disconnect();
    assert_eq!(home.text(), format!("model = \"a\"\n{theirs}"));
}

#[test]
fn a_preview_shows_our_lines_and_none_of_the_users() {
    for before in ["token = \"hunter2\" # hunter2\n", "mcp_servers = { a = { env = { KEY = \"hunter2\" } } }\n"] {
        let preview = Home::with(Some(before)).installer.plan_connect(&sayso(), true).unwrap().preview();
        let shown = serde_json::to_string(&preview).unwrap();
        assert!(!shown.contains("hunter2"), "{shown}");
        assert_eq!(shown.contains("[mcp_servers.sayso]"), before.starts_with("token"));
    }
}

#[test]
fn a_configuration_that_cannot_take_the_server_is_left_alone_with_the_reason() {
    for (before, reason) in [
        ("a = 1\nkey = hunter2\n", "not valid TOML on line 2"),
        ("a = 1\nmcp_servers = 5\n", "line 2: “mcp_servers” should be a table"),
        ("[mcp_servers.sayso]\ncommand = \"other\"\n", "starts another program"),
    ] {
        let home = Home::with(Some(before));
        let error = home.installer.plan_connect(&sayso(), true).err().unwrap().message;
        assert!(error.contains(reason) && !error.contains("hunter2"), "{error}");
        home.disconnect();
        assert_eq!(home.text(), before);
    }
}

#[test]
fn our_hooks_come_after_the_users_so_that_theirs_stay_trusted() {
    let home = Home::with(None);
    let theirs = json!({ "hooks": [{ "type": "command", "command": "lint" }] });
    fs::write(&home.hooks, json!({ "hooks": { "PreToolUse": [theirs] } }).to_string()).unwrap();
    home.connect(&sayso());

    let mut file: Value = serde_json::from_str(&fs::read_to_string(&home.hooks).unwrap()).unwrap();
    assert_eq!(file["hooks"]["PreToolUse"][0], theirs);
    // Any other entry would have every user review the hooks again.
    let line = "'/opt/my apps/sayso' hook codex 2>/dev/null || true";
    let ours = json!({ "type": "command", "command": line, "timeout": 86400, "statusMessage": "Asking in Sayso" });
    assert_eq!(file["hooks"]["PermissionRequest"], json!([{ "hooks": [ours] }]));

    let warns = || home.installer.plan_disconnect().unwrap().preview().steps.concat().contains("review them again");
    assert!(!warns());
    file["hooks"]["Stop"].as_array_mut().unwrap().push(theirs);
    fs::write(&home.hooks, file.to_string()).unwrap();
    assert!(warns());
}

#[test]
fn the_status_says_what_keeps_the_hooks_from_running() {
    let home = Home::with(Some("[features]\nhooks = false\n"));
    fs::write(home.folder.path().join("hooks.json"), "{ // mine\n}").unwrap();
    home.connect(&sayso());
    let status = home.installer.status(&sayso());
    let problem = status.problem.unwrap();
    assert_eq!(status.connection, Connection::Connected);
    assert!(["comment", "features.hooks", "does not trust"].iter().all(|cause| problem.contains(cause)), "{problem}");
}
