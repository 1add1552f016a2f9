//! Connecting and disconnecting Claude Code, on real files in a scratch home.

use std::{fs, path::PathBuf};

use sayso_agents::{HookCommand, Installer, claude_code::install::ClaudeCodeInstaller};
use sayso_model::{Connection, ErrorCode};
use serde_json::{Value, json};
use tempfile::TempDir;

struct Home {
    folder: TempDir,
    installer: ClaudeCodeInstaller,
    settings: PathBuf,
    state: PathBuf,
}

impl Home {
    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let installer = ClaudeCodeInstaller::new(folder.path(), None);
        let (settings, state) = (folder.path().join(".claude/settings.json"), folder.path().join(".claude.json"));
        Self { folder, installer, settings, state }
    }

    fn with(settings: impl AsRef<[u8]>) -> Self {
        let home = Self::empty();
        fs::create_dir(home.settings.parent().unwrap()).unwrap();
        fs::write(&home.settings, settings).unwrap();
        home
    }

    fn connect(&self, command: &HookCommand) -> Vec<PathBuf> {
        self.installer.plan_connect(command, true).unwrap().apply().unwrap()
    }

    fn disconnect(&self) {
        self.installer.plan_disconnect().unwrap().apply().unwrap();
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.settings).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    fn connection(&self, command: &HookCommand) -> Connection {
        self.installer.status(command).connection
    }
}

fn sayso() -> HookCommand {
    HookCommand { program: "/opt/my apps/sayso".into(), home: None }
}

fn moved() -> HookCommand {
    HookCommand { program: "/usr/bin/sayso".into(), home: Some("/data/inbox".into()) }
}

const THEIRS: &str = r#"{
  "hooks": {
    "Stop": [
      { "hooks": [{ "type": "command", "command": "/usr/bin/atuin", "args": ["hook", "claude-code"] }] }
    ]
  },
  "model": "opus"
}
"#;

const AS_PEOPLE_SAVE_THEM: [&str; 20] = [
    THEIRS,
    "",
    "\u{FEFF}",
    " \n",
    "{}",
    "{ }\n",
    "{\n}\n",
    r#"{"model":"opus"}"#,
    r#"{ "model": "opus", "hooks": { "Stop": [ ] } }"#,
    "\u{FEFF}{\r\n\t\"model\": \"opus\"\r\n}\r\n",
    "{\n    \"hooks\": {}\n}",
    "{\n  \"hooks\": {\n\n  },\n  \"mcpServers\": {}\n}\n\n",
    "{\n  \"hooks\": {\n    \"Stop\": [],\n    \"PreCompact\": []\n  }\n}\n",
    "// mine\n{\n  \"model\": \"opus\" // the big one, \"really\"  \n  // the end\n}\n",
    "{\n  \"hooks\": { /* none, yet */ },\n}\n",
    "{\r\n  \"hooks\": { // none\r\n  } // yet\r\n}",
    "{\"hooks\":{\"Stop\":[{\"hooks\":[]},],},}",
    "// nothing yet",
    r#"{"cut": "half an emoji \ud83d"}"#,
    "{ \"a\": \"\\u00e9 好\", \"n\": 1.50e3\n, \"b\": 2\n}",
];

#[test]
fn disconnecting_gives_back_the_bytes_of_any_file() {
    for original in AS_PEOPLE_SAVE_THEM {
        let home = Home::with(original);
        fs::write(&home.state, original).unwrap();
        home.connect(&sayso());
        assert_eq!(home.connection(&sayso()), Connection::Connected, "{original:?}");
        assert!(home.installer.plan_connect(&sayso(), true).unwrap().is_empty(), "{original:?}");
        home.connect(&moved());
        home.disconnect();
        assert_eq!(home.text(), original);
        assert_eq!(fs::read_to_string(&home.state).unwrap(), original);
        assert!(home.installer.plan_disconnect().unwrap().is_empty());
    }
}

#[test]
fn files_that_did_not_exist_are_removed_again() {
    let home = Home::empty();
    assert!(!home.installer.status(&sayso()).installed);
    assert_eq!(home.connect(&sayso()), [] as [PathBuf; 0]);
    assert!(home.installer.status(&sayso()).mcp_registered);
    home.disconnect();
    assert!(!home.settings.exists() && !home.state.exists());
}

#[test]
fn every_event_is_hooked_and_only_those_that_need_a_person_wait() {
    let home = Home::empty();
    home.connect(&moved());
    let hooks = &home.json()["hooks"];
    assert_eq!(hooks.as_object().unwrap().len(), 12);
    let args = json!(["hook", "claude-code", "--home", "/data/inbox"]);
    let waits = json!({ "type": "command", "command": "/usr/bin/sayso", "args": args, "timeout": 86400 });
    assert_eq!(hooks["PermissionRequest"], json!([{ "hooks": [waits] }]));
    assert_eq!(hooks["Stop"][0]["hooks"][0]["timeout"], 10);
    let waiter = &hooks["Stop"][1]["hooks"][0];
    assert_eq!((&waiter["args"][2], &waiter["asyncRewake"]), (&json!("--await-message"), &json!(true)));

    let state: Value = serde_json::from_slice(&fs::read(&home.state).unwrap()).unwrap();
    let environment = json!({ "SAYSO_HOME": "/data/inbox" });
    let server = json!({ "type": "stdio", "command": "/usr/bin/sayso", "args": ["mcp"], "env": environment });
    assert_eq!(state["mcpServers"]["sayso"], server);
}

#[test]
fn new_lines_are_spelled_like_the_old_ones() {
    let home = Home::with("{\r\n\t\"model\": \"opus\"\r\n}");
    home.connect(&sayso());
    assert!(home.text().starts_with("{\r\n\t\"model\": \"opus\",\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n"));
    assert!(!home.text().replace("\r\n", "").contains('\n'));

    let home = Home::with(r#"{"model":"opus"}"#);
    home.connect(&sayso());
    assert_eq!(home.text(), home.json().to_string());
}

#[test]
fn a_moved_program_is_repaired_in_place() {
    let home = Home::with(THEIRS);
    home.connect(&sayso());
    let expected = home.text().replace("/opt/my apps/sayso", "/bin/sayso");
    let elsewhere = HookCommand { program: "/bin/sayso".into(), home: None };
    assert_eq!(home.connection(&elsewhere), Connection::Stale);
    home.installer.plan_connect(&elsewhere, false).unwrap().apply().unwrap();
    assert_eq!(home.text(), expected);
    assert!(fs::read_to_string(&home.state).unwrap().contains("\"/bin/sayso\""));
}

#[test]
fn a_missing_hook_comes_back_and_a_doubled_one_goes() {
    let home = Home::empty();
    home.connect(&sayso());
    let complete = home.json();
    let mut damaged = complete.clone();
    damaged["hooks"]["SessionEnd"] = json!([]);
    damaged["hooks"]["PreToolUse"].as_array_mut().unwrap().push(complete["hooks"]["PreToolUse"][0].clone());
    fs::write(&home.settings, damaged.to_string()).unwrap();
    assert_eq!(home.connection(&sayso()), Connection::Stale);
    home.connect(&sayso());
    assert_eq!(home.json(), complete);
}

#[test]
fn edits_made_in_between_outlive_the_disconnect() {
    let home = Home::with(THEIRS);
    home.connect(&sayso());
    let edited = |text: &str| text.replace("\"opus\"", "\"haiku\", // cheaper\n  \"theme\": \"dark\"");
    fs::write(&home.settings, edited(&home.text())).unwrap();
    home.disconnect();
    assert_eq!(home.text(), edited(THEIRS));
}

#[test]
fn a_hook_that_the_user_put_beside_ours_stays() {
    let home = Home::empty();
    home.connect(&sayso());
    let (mut settings, mine) = (home.json(), json!({ "type": "command", "command": "say done" }));
    settings["hooks"]["Notification"][0]["hooks"].as_array_mut().unwrap().push(mine.clone());
    fs::write(&home.settings, format!("{settings:#}")).unwrap();
    home.disconnect();
    assert_eq!(home.json(), json!({ "hooks": { "Notification": [{ "hooks": [mine] }] } }));
}

#[test]
fn a_file_that_is_not_understood_is_left_alone_with_line_and_cause() {
    let cases: [(&[u8], &str, &str); 8] = [
        (b"{\n\"a\": 1\n\"b\": 2}", "line 2", "comma"),
        (b"{\n\"a\": \"caf\xE9\"}", "line 2", "not UTF-8"),
        (b"\xFF\xFE{\0}\0", "line 1", "UTF-16"),
        (b"{\"hooks\": {},\n\n\"hooks\": {}}", "line 3", "“hooks” appears twice"),
        (b"{\"hooks\": {\"Stop\": [],\n\"Stop\": []}}", "line 2", "“Stop” appears twice"),
        (b"{\n\"hooks\": []}", "line 2", "“hooks” should be an object"),
        (b"{\"hooks\": {\n\"Stop\": {}}}", "line 2", "“Stop” should be a list"),
        (b"[]", "line 1", "the whole file should be an object"),
    ];
    for (bytes, line, cause) in cases {
        let home = Home::with(bytes);
        let message = home.installer.plan_connect(&sayso(), true).err().unwrap().message;
        assert!(message.contains(line) && message.contains(cause) && message.contains("settings.json"), "{message}");
        assert!(home.installer.plan_disconnect().is_err());
        let status = home.installer.status(&sayso());
        assert_eq!((status.connection, status.problem), (Connection::Unreadable, Some(message)));
    }
}

#[test]
fn the_preview_says_when_claude_code_would_not_run_the_hooks() {
    let steps =
        |text: &str| Home::with(text).installer.plan_connect(&sayso(), false).unwrap().preview().steps.join("\n");
    assert!(steps(r#"{"disableAllHooks": true}"#).contains("“disableAllHooks” is set"));
    assert!(steps("{\n// mine\n}").contains("on line 2. Claude Code ignores the whole file"));
    assert!(steps("{\"a\": 1,}").contains("Claude Code ignores the whole file"));
    assert!(steps(r#"{"hooks":{"Stop":[{"hooks":[{"command":"sayso hook claude-code"}]}]}}"#).contains("twice"));
    assert_eq!(steps("\u{FEFF}{\"disableAllHooks\": false}").lines().count(), 2);
}

#[test]
fn the_preview_shows_our_values_and_nobody_elses() {
    let secrets =
        "{\"env\": {\"KEY\": \"hunter2\", \"PIN\": 424242}, /* hunter2 */ \"apiKeyHelper\": \"echo hunter2\"}";
    let home = Home::with(secrets);
    fs::write(&home.state, "{\n\"mcpServers\": {\n\"db\": {\"args\": [\"hunter2\"]} // hunter2\n}\n}").unwrap();
    let connecting = home.installer.plan_connect(&sayso(), true).unwrap().preview();
    home.connect(&sayso());
    for preview in [connecting, home.installer.plan_disconnect().unwrap().preview()] {
        let lines = preview.files.iter().flat_map(|file| file.hunks.concat());
        let shown: String = lines.map(|line| line.parts.concat()).collect();
        assert!(!shown.contains("hunter2") && !shown.contains("424242"), "{shown}");
        assert!(shown.contains("\"KEY\": \"•••\"") && shown.contains("/opt/my apps/sayso"), "{shown}");
    }
}

#[test]
fn nothing_is_written_if_either_file_changed_after_planning() {
    let home = Home::with(THEIRS);
    let plan = home.installer.plan_connect(&sayso(), true).unwrap();
    fs::write(&home.state, "{}").unwrap();
    assert_eq!(plan.apply().unwrap_err().code, ErrorCode::Changed);
    assert_eq!(home.text(), THEIRS);
    assert_ne!(plan.preview().fingerprint, home.installer.plan_connect(&sayso(), true).unwrap().preview().fingerprint);
}

#[test]
fn another_server_named_sayso_is_not_replaced_or_removed() {
    let home = Home::empty();
    fs::write(&home.state, r#"{"mcpServers": {"sayso": {"command": "npx"}}}"#).unwrap();
    assert!(home.installer.plan_connect(&sayso(), true).err().unwrap().message.contains("another program"));
    assert!(home.installer.plan_disconnect().unwrap().is_empty());
}

#[test]
fn a_configuration_folder_moves_both_files() {
    let home = Home::empty();
    let folder = home.folder.path().join("work");
    let installer = ClaudeCodeInstaller::new(home.folder.path(), Some(&folder));
    installer.plan_connect(&sayso(), true).unwrap().apply().unwrap();
    assert!(folder.join("settings.json").exists() && folder.join(".claude.json").exists());
    assert!(!home.settings.exists() && !home.state.exists());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_file_and_its_backup_keep_the_permissions() {
        let home = Home::with(THEIRS);
        fs::set_permissions(&home.settings, fs::Permissions::from_mode(0o640)).unwrap();
        let backups = home.connect(&sayso());
        assert_eq!(fs::read_to_string(&backups[0]).unwrap(), THEIRS);
        for path in [&home.settings, &backups[0]] {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        }
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let home = Home::with(THEIRS);
        fs::set_permissions(&home.settings, fs::Permissions::from_mode(0o444)).unwrap();
        let error = home.installer.plan_connect(&sayso(), true).unwrap().apply().unwrap_err();
        assert!(error.message.contains("read-only"));
        assert!(home.text() == THEIRS && !home.state.exists());
    }

    #[test]
    fn links_are_followed_even_when_they_dangle() {
        let home = Home::empty();
        let dotfiles = home.folder.path().join("dotfiles");
        symlink("dotfiles/claude", home.folder.path().join(".claude")).unwrap();
        symlink("dotfiles/state.json", &home.state).unwrap();
        home.connect(&sayso());
        assert!(dotfiles.join("claude/settings.json").is_file() && dotfiles.join("state.json").is_file());
        home.disconnect();
        assert!(home.state.is_symlink() && !home.state.exists());
    }

    #[test]
    fn a_loop_of_links_is_named() {
        let home = Home::empty();
        symlink(".claude", home.folder.path().join(".claude")).unwrap();
        assert!(home.installer.status(&sayso()).problem.unwrap().contains("loop"));
    }
}
