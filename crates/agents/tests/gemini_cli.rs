//! Gemini CLI's settings, screen and transcript. The real program is in `tests/gemini*.test.ts`.

mod settings {
    use std::{fs, path::PathBuf};

    use sayso_agents::{HookCommand, Installer, gemini_cli::install::GeminiCliInstaller};
    use sayso_model::Connection;
    use serde_json::Value;
    use tempfile::TempDir;

    const THEIRS: &str = "{\r\n\t// mine\r\n\t\"hooks\": {\"BeforeTool\": [{\"hooks\": [{\"command\": \"audit\"}]}]},\r\n\t\"mcpServers\": {}\r\n}";

    fn home(settings: Option<&str>) -> (TempDir, GeminiCliInstaller, PathBuf) {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(".gemini/settings.json");
        fs::create_dir(path.parent().unwrap()).unwrap();
        settings.into_iter().for_each(|text| fs::write(&path, text).unwrap());
        let installer = GeminiCliInstaller::new(folder.path());
        (folder, installer, path)
    }

    fn sayso(program: &str) -> HookCommand {
        HookCommand { program: program.into(), home: Some("/data/it's here".into()) }
    }

    #[test]
    fn a_moved_program_is_repaired_and_disconnecting_gives_back_the_bytes() {
        for before in [None, Some(""), Some("{}"), Some(THEIRS)] {
            let (_folder, installer, path) = home(before);
            let (old, new) = (sayso("/my apps/sayso"), sayso("/usr/bin/sayso"));
            installer.plan_connect(&old, true).unwrap().apply().unwrap();
            let status = installer.status(&old);
            assert_eq!((status.connection, status.mcp_registered, status.problem), (Connection::Connected, true, None));
            assert_eq!(installer.status(&new).connection, Connection::Stale);

            installer.plan_connect(&new, false).unwrap().apply().unwrap();
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!((text.matches("/usr/bin/sayso").count(), text.contains("my apps")), (8, false));

            installer.plan_disconnect().unwrap().apply().unwrap();
            assert_eq!(fs::read_to_string(&path).ok().as_deref(), before);
        }
    }

    #[test]
    fn what_keeps_the_hooks_from_running_is_named() {
        for (settings, words) in [
            (r#"{"hooksConfig": {"enabled": false}}"#, "hooksConfig.enabled"),
            (r#"{"hooksConfig": {"disabled": ["sayso"]}}"#, "hooksConfig.disabled"),
            ("\u{FEFF}{}", "byte order mark"),
            ("{ // fine\n\"a\": 1,\n}", "trailing comma on line 2"),
            (r#"{"hooks": {"AfterTool": [{"hooks": [{"command": "tee x | sayso hook gemini-cli"}]}]}}"#, "twice"),
            (r#"{"hooks": []}"#, "should be an object"),
        ] {
            let problem = home(Some(settings)).1.status(&sayso("/usr/bin/sayso")).problem;
            assert!(problem.as_ref().is_some_and(|problem| problem.contains(words)), "{settings}: {problem:?}");
        }
    }

    /// Gemini CLI denies a call whose hook fails with words on stderr.
    #[cfg(unix)]
    #[test]
    fn the_hook_gets_its_arguments_whole_and_is_silent_once_sayso_is_deleted() {
        let (folder, installer, path) = home(None);
        let program = folder.path().join("sayso's $(copy)");
        installer.plan_connect(&sayso(program.to_str().unwrap()), false).unwrap().apply().unwrap();
        let settings: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let line = settings["hooks"]["BeforeTool"][0]["hooks"][0]["command"].as_str().unwrap();
        let run = || std::process::Command::new("bash").args(["-c", line]).output().unwrap();

        let missing = run();
        assert!(missing.status.success() && missing.stdout.is_empty() && missing.stderr.is_empty());
        std::os::unix::fs::symlink("/bin/echo", &program).unwrap();
        assert_eq!(run().stdout, b"hook gemini-cli --home /data/it's here\n");
    }
}

mod screen {
    use sayso_agents::gemini_cli::{
        dialog::Dialog,
        look::{
            Likeness::{self, Cut, Different, Same},
            Look,
        },
    };

    fn screen(header: &[&str], code: &[&str], question: &str) -> String {
        let code = code.iter().map(|row| format!("│ {row} │"));
        let inner = ["╭──╮".to_owned()].into_iter().chain(code).chain(["╰──╯".to_owned()]);
        let menu = [question, "", "● 1. Allow once", "  2. No, suggest changes (esc)"].map(str::to_owned);
        let rows = header.iter().map(|row| (*row).to_owned()).chain(inner).chain(menu);
        format!(" > go\n╭──╮\n{}╰──╯\n\n", rows.map(|row| format!("│ {row}  │\n")).collect::<String>())
    }

    fn asks_to_run(code: &[&str]) -> String {
        screen(&["? Shell  Does a thing"], code, "Allow execution of [Shell]?")
    }

    fn likeness(command: &str, code: &[&str]) -> Likeness {
        Look::Command { command: command.into() }.compare(&Dialog::on(&asks_to_run(code)).unwrap())
    }

    #[test]
    fn a_command_must_be_all_that_is_shown() {
        assert_eq!(likeness("rm -rf build\n\tmake", &["rm -rf", "bui", "ld", "    make"]), Same);
        assert_eq!(likeness("rm -rf build", &["rm -rf build2"]), Different);
        assert_eq!(likeness("rm -rf build2", &["rm -rf build"]), Different);
        assert_eq!(likeness("rm -rf /tmp/a", &["rm -rf / tmp/a"]), Different);
        assert_eq!(likeness("ls", &["rm -rf a;", "ls"]), Different);
        assert_eq!(likeness("cd a; ls", &["ls"]), Different);
        assert_eq!(likeness("cd a\nls", &["... 1 hidden (Ctrl+O) ...", "ls"]), Cut);
        assert_eq!(likeness("cd a\nls", &["... 1 hidden (Ctrl+O) ...", "rm"]), Different);
    }

    #[test]
    fn an_edit_must_be_the_same_change_to_the_same_file() {
        let diff = "--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n hello\n-depth=1\n+depth=2\n";
        let compare = |title, code| {
            let dialog = Dialog::on(&screen(&[title], code, "Apply this change?")).unwrap();
            Look::Edit { name: "a.txt".into(), diff: diff.into() }.compare(&dialog)
        };
        assert_eq!(compare("? Edit  a.txt", &["1   hello", "2 - depth=1", "2 + depth=2"]), Same);
        assert_eq!(compare("? Edit  a.txt", &["1   hello", "2 - depth=1", "2 + depth=3"]), Different);
        assert_eq!(compare("? Edit  b.txt", &["1   hello", "2 - depth=1", "2 + depth=2"]), Different);
    }

    #[test]
    fn a_box_is_a_dialog_only_with_nothing_but_notes_below_it() {
        let is_dialog = |below: &str| Dialog::on(&(asks_to_run(&["ls"]) + below)).is_some();
        assert!(is_dialog("⚠  Warning: True color support not\n   detected.\n"));
        assert!(is_dialog("╭──╮\n│ Gemini CLI update available! │\n╰──╯\n"));
        assert!(!is_dialog(" >   Type your message\n"));
        assert!(!is_dialog("[1]+  Stopped  gemini\n$ \n"));
        assert!(!is_dialog("╭──╮\n│ Usage limit reached │\n│ ● 1. Switch │\n╰──╯\n"));
    }

    #[test]
    fn the_counter_is_read_even_where_it_wraps() {
        let position = |header| Dialog::on(&screen(header, &["ls"], "")).unwrap().position();
        assert_eq!(position(&["? Shell  ls"]), Some((1, 1)));
        assert_eq!(position(&["? Shell  ls      2 of 3"]), Some((2, 3)));
        assert_eq!(position(&["? Shell touch long-n…2 of", "3"]), Some((2, 3)));
        assert_eq!(position(&["? Shell  touch file-12 of 3", ""]), Some((2, 3)));
        assert_eq!(position(&["? Shell  touch a     2 of 3", "touch b"]), Some((2, 3)));
        assert_eq!(position(&["touch line-38", "touch line-39"]), None);
        assert_eq!(position(&["? Shel touch…2 of", "l     3"]), None);
    }
}

mod transcript {
    use sayso_agents::gemini_cli::transcript;
    use sayso_model::{SubjectKind, TranscriptContent::*};
    use serde_json::json;

    #[test]
    fn a_message_appears_once_in_its_latest_form_on_pages_of_any_size() {
        let step = |status: &str| {
            let result = json!([{ "functionResponse": { "response": { "error": "User denied execution." } } }]);
            let call = json!({ "id": "c", "name": "replace", "args": { "file_path": "/p/a.txt" }, "status": status, "result": result });
            json!({ "id": "2", "type": "gemini", "content": "On it.", "toolCalls": [call] })
        };
        let lines = [
            json!({ "sessionId": "s", "projectHash": "h" }),
            json!({ "id": "0", "type": "user", "content": [{ "text": "<session_context>…" }] }),
            json!({ "id": "1", "type": "user", "content": [{ "text": "Fix @a" }, { "text": "all of a" }], "displayContent": [{ "text": "Fix @a" }] }),
            json!({ "id": "2", "type": "gemini", "content": "On it." }),
            json!({ "$set": { "lastUpdated": "2026-01-01T00:00:00Z" } }),
            step("scheduled"),
            json!({ "id": "3", "type": "info", "content": "Request cancelled." }),
            step("cancelled"),
            json!({ "$rewindTo": "2" }),
        ];
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines.map(|line| format!("{line}\n")).concat() + "{\"id\": \"half").unwrap();
        let expected = [
            User { text: "Fix @a".into() },
            Agent { text: "On it.".into() },
            ToolCall { call_id: "c".into(), subject_kind: SubjectKind::Edit, summary: "Edit a.txt".into() },
            ToolResult { call_id: "c".into(), text: "User denied execution.".into(), is_error: true },
        ];
        for limit in [1, 100] {
            let (mut all, mut before) = (Vec::new(), None);
            loop {
                let page = transcript::read(file.path(), Some("/p"), before, limit).unwrap();
                all.splice(..0, page.entries.into_iter().map(|entry| entry.content));
                before = page.earlier;
                if before.is_none() {
                    break;
                }
            }
            assert_eq!(all, expected);
        }
    }
}
