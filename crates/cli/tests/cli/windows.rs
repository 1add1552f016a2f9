//! What only Windows has: cmd.exe as the agent's shell, PowerShell, drive letters and the Credential Manager.
#![cfg(windows)]

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{harness::*, scripted_model::*};

/// Runs `arguments` two shells below a stand-in for Claude Code, with an environment that names no session.
fn as_agent(sayso: &Sayso, arguments: &str) -> Finished {
    let mut agent = Running::of(sayso.command("cmd").args(["/d", "/q"]));
    let pid = agent.child().id().to_string();
    sayso.hook_with(&event("user-prompt-submit", json!({})), &[("CLAUDE_PID", &pid)]).assert_silent();
    let program = std::path::absolute(env!("CARGO_BIN_EXE_sayso")).unwrap();
    agent.feed(format!("cmd /d /c \"{}\" {arguments}\r\nexit\r\n", program.display()).as_bytes()).finish()
}

fn uses(tool: &str, folder: &Path, input: Value) -> Value {
    event("permission-bash", json!({ "cwd": folder, "tool_name": tool, "tool_input": input }))
}

#[test]
fn the_pipe_tells_an_agents_descendant_from_the_person() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&sample("permission-bash"));
    let refused = as_agent(&sayso, &format!("reply y {id}"));
    assert!(refused.stderr.contains("An agent can never"), "{refused:?}");
    assert!(sayso.notices().contains("tried to answer a request"));

    sayso.run(&["reply", "y", &id]).ok();
    assert_eq!(hook.decision()["behavior"], "allow");
}

#[test]
fn powershell_is_asked_about_whatever_bash_may_do() {
    let sayso = Sayso::running();
    let (hook, id) = sayso.ask(&asks("touch a"));
    sayso.run(&["reply", "y", &id, "--remember", "session", "--reach", "tool"]).ok();
    hook.decision();
    for command in ["git status", "touch a"] {
        assert_eq!(sayso.hook(&asks(command)).decision()["behavior"], "allow");
        sayso.ask(&uses("PowerShell", "/home/user/project".as_ref(), json!({ "command": command })));
    }
}

#[test]
fn a_worktree_on_a_drive_shares_its_repositorys_grants() {
    let sayso = Sayso::running();
    let (app, tree) = (sayso.path("my app"), sayso.path("tree"));
    // As Git for Windows writes them.
    let slashed = |path: &Path| path.to_str().unwrap().replace('\\', "/");
    let entry = app.join(".git/worktrees/tree");
    [&entry, &tree].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    fs::write(entry.join("commondir"), "../..\n").unwrap();
    fs::write(entry.join("gitdir"), slashed(&tree.join(".git"))).unwrap();
    fs::write(tree.join(".git"), format!("gitdir: {}\n", slashed(&entry))).unwrap();

    let touches = |folder| uses("Bash", folder, json!({ "command": "touch a" }));
    let (hook, id) = sayso.ask(&touches(&app));
    assert_eq!(sayso.show(&id)["project"], "my app");
    sayso.run(&["reply", "y", &id, "--remember", "project"]).ok();
    hook.decision();
    assert_eq!(sayso.hook(&touches(&tree)).decision()["behavior"], "allow");
}

#[test]
fn each_agent_is_connected_from_a_folder_with_an_awkward_name() {
    let mut sayso = Sayso::closed();
    let folder = sayso.path("O'Brien & $co 数据");
    fs::create_dir(&folder).unwrap();
    sayso.environment.push(("SAYSO_HOME", folder.join("data").display().to_string()));
    sayso.start();
    for agent in ["claude-code", "codex", "gemini-cli", "opencode"] {
        sayso.run(&["connect", agent, "--yes"]).ok();
    }
    let hook = |file| {
        let settings: Value = serde_json::from_slice(&fs::read(sayso.path(file)).unwrap()).unwrap();
        settings["hooks"]["SessionStart"][0]["hooks"][0].clone()
    };
    // Claude Code starts the program itself. The others hand a line to PowerShell.
    let claude = hook(".claude/settings.json");
    let program = claude["command"].as_str().unwrap();
    let arguments = claude["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let input = asks("git status").to_string();
    let started = Running::of(sayso.command(program).env_remove("SAYSO_HOME").args(arguments));
    assert_eq!(started.feed(input.as_bytes()).decision()["behavior"], "allow");
    for (agent, file) in [("codex", ".codex/hooks.json"), ("gemini-cli", ".gemini/settings.json")] {
        let (program, scratch) = (program.replace('\'', "''"), sayso.scratch.path().display());
        let line = format!(r"& '{program}' hook {agent} --home '{scratch}\O''Brien & $co 数据\data'");
        assert_eq!(hook(file)["command"], line);
    }

    sayso.kill();
    sayso.run(&["uninstall", "--purge"]).ok();
    assert!(!sayso.path(".codex/hooks.json").exists() && !folder.join("data").exists());
}

#[test]
fn the_judges_key_is_kept_by_the_credential_manager() {
    let (sayso, model) = judged("openai");
    sayso.spawn(&["judge", "key"]).feed(b"k3y-0f-the-judge\r\n").finish().ok();
    let testing = sayso.spawn(&["judge", "test"]);
    let asked = model.next();
    assert_eq!(asked.key(), Some("k3y-0f-the-judge"));
    asked.say("LOW: Fine.");
    testing.finish().ok();
    assert!(files_holding(&sayso.path("data"), "k3y-0f-the-judge").is_empty());
    sayso.run(&["judge", "key", "--clear"]).ok();
}
