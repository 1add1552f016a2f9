//! Connecting and disconnecting OpenCode, on real files in a scratch folder.

use std::{fs, path::PathBuf};

use sayso_agents::{HookCommand, Installer, opencode::install::OpenCodeInstaller};
use sayso_model::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

const PLUGIN: &str = "opencode/plugins/sayso.js";
const CONFIG: &str = "opencode/opencode.json";

struct ConfigHome {
    folder: TempDir,
    installer: OpenCodeInstaller,
}

impl ConfigHome {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let home = Self { installer: OpenCodeInstaller::new(Some(folder.path()), None), folder };
        for (name, text) in files {
            fs::create_dir_all(home.path(name).parent().unwrap()).unwrap();
            fs::write(home.path(name), text).unwrap();
        }
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    fn server(&self) -> Value {
        serde_json::from_str::<Value>(&self.text(CONFIG).unwrap()).unwrap()["mcp"]["sayso"].take()
    }

    fn connect(&self, command: &HookCommand, mcp: bool) {
        self.installer.plan_connect(command, mcp).unwrap().apply().unwrap();
    }

    fn refusal(&self) -> String {
        self.installer.plan_connect(&sayso(), true).err().unwrap().message
    }

    fn disconnect(&self) {
        self.installer.plan_disconnect().unwrap().apply().unwrap();
    }

    fn connection(&self, command: &HookCommand) -> Connection {
        self.installer.status(command).connection
    }
}

fn sayso() -> HookCommand {
    HookCommand { program: "/opt/my apps/sayso".into(), home: Some("/data/in \"box\"".into()) }
}

fn moved() -> HookCommand {
    HookCommand { program: "/usr/bin/sayso".into(), home: Some("/data/other".into()) }
}

#[test]
fn connecting_adds_one_file_and_disconnecting_removes_it() {
    let home = ConfigHome::with(&[]);
    assert_eq!(home.connection(&sayso()), Connection::NotConnected);

    home.connect(&sayso(), false);

    assert_eq!(home.connection(&sayso()), Connection::Connected);
    assert!(home.installer.plan_connect(&sayso(), false).unwrap().is_empty());
    assert_eq!(home.text(CONFIG), None);
    let plugin = home.text(PLUGIN).unwrap();
    assert!(plugin.contains(r#""home": "/data/in \"box\"""#));
    assert!(!plugin.contains("from \"./"), "it must need no other file");
    assert_eq!(plugin.matches("\nexport ").count(), 1, "OpenCode would call any other export as a plugin");

    home.disconnect();
    assert_eq!(home.text(PLUGIN), None);
}

#[test]
fn a_changed_plugin_is_stale_but_other_line_endings_are_no_change() {
    let home = ConfigHome::with(&[]);
    home.connect(&sayso(), false);
    let plugin = home.text(PLUGIN).unwrap();

    fs::write(home.path(PLUGIN), format!("\u{FEFF}{}", plugin.replace('\n', "\r\n"))).unwrap();
    assert_eq!(home.connection(&sayso()), Connection::Connected);
    fs::write(home.path(PLUGIN), plugin.replace("\"once\"", "\"always\"")).unwrap();
    assert_eq!(home.connection(&sayso()), Connection::Stale);

    home.connect(&sayso(), false);
    assert_eq!(home.text(PLUGIN), Some(plugin));
}

#[test]
fn a_plugin_or_server_of_the_same_name_that_is_not_ours_is_left_alone() {
    let config = r#"{"mcp": {"sayso": {"type": "local", "command": ["other", "mcp"]}}}"#;
    for (name, text, cause) in
        [(PLUGIN, "export const Mine = 1;\n", "is not Sayso's plugin"), (CONFIG, config, "starts another program")]
    {
        let home = ConfigHome::with(&[(name, text)]);
        assert!(home.refusal().contains(cause));
        home.disconnect();
        assert_eq!(home.text(name).as_deref(), Some(text));
    }
}

#[test]
fn the_server_goes_into_the_file_that_is_there_and_leaves_no_trace() {
    for (name, text) in [
        (CONFIG, "\u{FEFF}{\r\n\t\"model\": \"a/b\"\r\n}"),
        (CONFIG, "{\"mcp\": {}}\n"),
        (CONFIG, ""),
        (
            "opencode/opencode.jsonc",
            "// Mine\n{\n  \"mcp\": {\n    \"docs\": {\"type\": \"remote\"}, // kept\n  },\n}\n",
        ),
    ] {
        let home = ConfigHome::with(&[(name, text)]);
        home.connect(&sayso(), true);
        assert!(home.text(name).unwrap().contains("/opt/my apps/sayso"));
        assert!(home.installer.status(&sayso()).mcp_registered);
        home.disconnect();
        assert_eq!(home.text(name).as_deref(), Some(text));
    }
}

#[test]
fn a_move_is_repaired_and_keeps_what_the_user_added() {
    let home = ConfigHome::with(&[]);
    home.connect(&sayso(), true);
    let mut server = home.server();
    server["timeout"] = json!(9000);
    fs::write(home.path(CONFIG), json!({ "mcp": { "sayso": server } }).to_string()).unwrap();
    assert_eq!(home.connection(&moved()), Connection::Stale);

    home.connect(&moved(), false);

    assert_eq!(home.connection(&moved()), Connection::Connected);
    let environment = json!({ "SAYSO_HOME": "/data/other" });
    let wanted =
        json!({ "type": "local", "command": ["/usr/bin/sayso", "mcp"], "environment": environment, "timeout": 9000 });
    assert_eq!(home.server(), wanted);
}

#[test]
fn a_broken_configuration_stops_only_the_server() {
    let broken = "{\n  \"model\": \n}";
    let home = ConfigHome::with(&[(CONFIG, broken)]);
    assert!(home.refusal().contains("line 3"));

    home.connect(&sayso(), false);
    home.disconnect();

    assert_eq!((home.text(PLUGIN), home.text(CONFIG).as_deref()), (None, Some(broken)));
}

#[test]
fn a_custom_folder_gets_the_plugin_unless_the_usual_one_has_it() {
    let mut home = ConfigHome::with(&[]);
    home.connect(&sayso(), false);
    home.installer = OpenCodeInstaller::new(Some(home.folder.path()), Some(&home.path("custom")));
    assert!(home.installer.plan_connect(&sayso(), false).unwrap().is_empty());

    home.disconnect();
    home.connect(&sayso(), true);

    assert_eq!(home.text(PLUGIN), None);
    assert!(home.text("custom/plugins/sayso.js").is_some() && home.text("custom/opencode.json").is_some());
}
