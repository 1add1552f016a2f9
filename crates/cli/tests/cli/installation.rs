//! The program is upgraded, moved and removed while agents stay connected.
#![cfg(target_os = "linux")]

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::harness::{Finished, Running, Sayso, asks};

const AGENTS: [&str; 4] = ["claude-code", "codex", "gemini-cli", "opencode"];
const FILES: [&str; 5] =
    [".claude/settings.json", ".claude.json", ".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json"];

/// Copied by another process: a file that this one has open for writing could not be run.
fn install(sayso: &Sayso, folder: &str) -> PathBuf {
    let program = sayso.path(folder).join("sayso");
    let copying = sayso.command("install").args(["-D", env!("CARGO_BIN_EXE_sayso")]).arg(&program).status();
    assert!(copying.unwrap().success());
    program
}

fn run(sayso: &Sayso, program: &Path, arguments: &[&str]) -> Finished {
    Running::of(sayso.command(program.to_str().unwrap()).args(arguments)).feed(b"").finish()
}

fn connect_all(sayso: &Sayso, program: &Path) {
    for agent in AGENTS {
        run(sayso, program, &["connect", agent, "--mcp", "--yes"]).ok();
    }
}

fn serve(sayso: &mut Sayso, program: &Path) {
    sayso.start_after(&format!("SAYSO='{}'", program.display()));
}

fn agents_files(sayso: &Sayso) -> [String; 5] {
    FILES.map(|name| fs::read_to_string(sayso.path(name)).expect(name))
}

fn installed_hook(sayso: &Sayso, file: &str, event: &str) -> Value {
    let settings: Value = serde_json::from_slice(&fs::read(sayso.path(file)).unwrap()).unwrap();
    settings["hooks"][event][0]["hooks"][0].clone()
}

/// Starts the hook as Claude Code's settings say.
fn assert_the_hook_works(sayso: &Sayso, command: &str) {
    let entry = installed_hook(sayso, ".claude/settings.json", "PermissionRequest");
    let mut hook = sayso.command(entry["command"].as_str().unwrap());
    hook.args(entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    let (hook, id) = sayso.opening(|| Running::of(&mut hook).feed(asks(command).to_string().as_bytes()));
    sayso.run(&["reply", "y", &id]).ok();
    assert_eq!(hook.decision()["behavior"], "allow");
}

#[test]
fn a_moved_program_works_once_it_has_run_and_no_agents_file_changes() {
    let mut sayso = Sayso::closed();
    let downloaded = install(&sayso, "Downloads");
    connect_all(&sayso, &downloaded);
    let before = agents_files(&sayso);
    serve(&mut sayso, &downloaded);

    fs::rename(sayso.path("Downloads"), sayso.path("My Programs")).unwrap();
    let moved = sayso.path("My Programs/sayso");
    run(&sayso, &moved, &["list"]).ok();

    assert_the_hook_works(&sayso, "touch moved");
    for agent in AGENTS {
        assert_eq!(run(&sayso, &moved, &["connect", agent, "--mcp", "--json"]).ok().json()["changed"], false);
    }
    assert_eq!(agents_files(&sayso), before);
}

#[test]
fn an_upgrade_into_a_new_folder_needs_no_run_and_the_old_core_does_not_undo_it() {
    let mut sayso = Sayso::closed();
    let on_path = sayso.path("bin/sayso");
    fs::create_dir(sayso.path("bin")).unwrap();
    symlink(install(&sayso, "versions/1"), &on_path).unwrap();
    let path = [sayso.path("data/launcher"), sayso.path("bin"), "/usr/bin".into(), "/bin".into()];
    sayso.environment.push(("PATH", std::env::join_paths(path).unwrap().into_string().unwrap()));
    connect_all(&sayso, &on_path);
    let before = agents_files(&sayso);
    serve(&mut sayso, &on_path);

    fs::remove_file(&on_path).unwrap();
    symlink(install(&sayso, "versions/2"), &on_path).unwrap();
    fs::remove_dir_all(sayso.path("versions/1")).unwrap();

    assert_the_hook_works(&sayso, "touch upgraded");
    sayso.run(&["run", "agent.connect", "--args", r#"{"agent": "claude-code"}"#]).ok();
    assert_the_hook_works(&sayso, "touch connected-again");
    assert_eq!(agents_files(&sayso), before);
}

#[test]
fn the_core_that_starts_brings_its_own_hook() {
    let mut sayso = Sayso::closed();
    connect_all(&sayso, &install(&sayso, "old"));
    let new = install(&sayso, "new");
    serve(&mut sayso, &new);
    assert_eq!(fs::canonicalize(sayso.path("data/launcher/sayso")).unwrap(), fs::canonicalize(new).unwrap());
}

#[test]
fn a_program_on_a_passing_mount_leaves_a_copy() {
    for mount in [".mount_Sayso1a2b", "AppTranslocation"] {
        let mut sayso = Sayso::closed();
        run(&sayso, &install(&sayso, &format!("{mount}/bin")), &["connect", "claude-code", "--yes"]).ok();
        fs::remove_dir_all(sayso.path(mount)).unwrap();
        let copy = sayso.path("data/launcher/sayso");
        serve(&mut sayso, &copy);
        assert_the_hook_works(&sayso, "touch unmounted");
    }
}

#[test]
fn a_deleted_program_is_no_denial_to_an_agent_that_uses_a_shell() {
    let sayso = Sayso::closed();
    connect_all(&sayso, &install(&sayso, "bin"));
    fs::remove_dir_all(sayso.path("bin")).unwrap();
    for (file, event) in [(".codex/hooks.json", "PermissionRequest"), (".gemini/settings.json", "BeforeTool")] {
        let line = installed_hook(&sayso, file, event)["command"].as_str().unwrap().to_owned();
        Running::of(sayso.command("sh").args(["-c", &line])).feed(b"{}").assert_silent();
    }
}

fn files_naming_sayso(sayso: &Sayso) -> String {
    let search = ["-rli", "sayso", "--exclude-dir=data", "--exclude=*.sayso-backup", "."];
    Running::of(sayso.command("grep").args(search).current_dir(sayso.scratch.path())).finish().stdout
}

#[test]
#[cfg(target_os = "linux")]
fn a_no_at_the_terminal_uninstalls_nothing() {
    let sayso = Sayso::closed();
    sayso.run(&["connect", "claude-code", "--yes"]).ok();
    let mut at_a_terminal = sayso.command("script");
    at_a_terminal.args(["--quiet", "--return", "--command", "\"$SAYSO\" uninstall --purge", "/dev/null"]);
    let declined = Running::of(&mut at_a_terminal).feed(b"n\n").finish();
    assert_eq!((declined.code, declined.stdout.matches("[y/N]").count()), (3, 1), "{declined:?}");
    assert!(sayso.path(".claude/settings.json").exists());
}

#[test]
fn uninstalling_goes_on_past_a_damaged_file_and_purges_only_when_all_is_out() {
    let mut sayso = Sayso::running();
    connect_all(&sayso, Path::new(env!("CARGO_BIN_EXE_sayso")));
    sayso.kill();
    let settings = sayso.path(".claude/settings.json");
    let whole = fs::read_to_string(&settings).unwrap();
    fs::write(&settings, &whole[..whole.len() / 2]).unwrap();

    let result = sayso.run(&["uninstall", "--purge", "--json"]).fails(1, "Claude Code may still use Sayso").json();

    assert_eq!((&result["purged"], &result["agents"]["codex"]["changed"]), (&json!(false), &json!(true)));
    let left = files_naming_sayso(&sayso);
    assert!(left.lines().all(|file| file.starts_with("./.claude")), "{left}");
    assert!(sayso.path("data/sayso.db").exists());

    fs::write(&settings, whole).unwrap();
    sayso.run(&["uninstall"]).ok();
    assert_eq!(files_naming_sayso(&sayso), "");
    assert!(sayso.path("data/sayso.db").exists());
    sayso.run(&["uninstall", "--purge"]).ok();
    assert!(!sayso.path("data").exists());
}

#[test]
fn purging_keeps_the_database_of_a_relay_and_says_so() {
    let mut sayso = Sayso::running();
    sayso.kill();
    fs::write(sayso.path("data/relay.db"), "").unwrap();
    let said = sayso.run(&["uninstall", "--purge"]).ok().stdout;
    assert!(said.contains("except for the rooms") && said.contains("relay.db"), "{said}");
    assert!(sayso.path("data/relay.db").exists() && !sayso.path("data/sayso.db").exists());
}

#[test]
fn completions_and_man_pages_come_from_the_parser() {
    let sayso = Sayso::closed();
    let script = sayso.run(&["completions", "bash"]).ok().stdout;
    let completing =
        format!("{script}\nCOMP_WORDS=(sayso unin) COMP_CWORD=1; _sayso sayso unin sayso; echo $COMPREPLY");
    assert_eq!(Running::of(&mut sayso.command("bash")).feed(completing.as_bytes()).finish().ok().stdout, "uninstall\n");
    sayso.run(&["completions", "csh"]).fails(2, "bash");

    sayso.run(&["man", sayso.path("man1").to_str().unwrap()]).ok();
    assert!(fs::read_to_string(sayso.path("man1/sayso-uninstall.1")).unwrap().contains("purge"));
    assert!(!sayso.path("data").exists());
}
