use sayso_model::{Risk, Shell, Subject};
use sayso_triage::{Layer, Layer::*, judge};
use serde_json::{Value, json};

use crate::context;

fn rated(subject: Subject, input: Value) -> (Layer, Risk) {
    let verdict = judge(&subject, &input, &context());
    (verdict.layer, verdict.risk)
}

fn command(command: &str, shell: Shell) -> Subject {
    Subject::Command { command: command.into(), shell }
}

#[test]
fn an_edit_is_never_safe_and_is_asked_about_where_it_matters() {
    let edit = |path: &str| rated(Subject::Edit { path: path.into() }, Value::Null);
    assert_eq!(edit("/home/user/project/src/a.rs"), (Undecided, Risk::Medium));
    assert_eq!(edit(".claude/worktrees/fix/src/a.rs"), (Undecided, Risk::Medium));
    assert_eq!(edit("/tmp/a"), (Undecided, Risk::Low));
    for path in
        ["../project-two/a", ".git/hooks/pre-push", ".Claude/settings.json", ".sayso/rules.toml", "~/.zshrc", ".env"]
    {
        assert_eq!(edit(path), (MustAsk, Risk::High), "{path}");
    }
}

#[test]
fn every_file_of_a_patch_counts() {
    let patch = |line: &str| {
        let text = format!("*** Begin Patch\n*** Update File: a.rs\n{line}\n*** End Patch");
        rated(Subject::Edit { path: "a.rs".into() }, json!({ "command": text })).0
    };
    assert_eq!(patch("*** Add File: b.rs"), Undecided);
    assert_eq!(patch("*** Move to: ../b.rs"), MustAsk);
    assert_eq!(patch("*** Delete File: b.rs"), MustAsk);
}

#[test]
fn a_file_tools_read_is_safe_only_in_the_project() {
    let read = |path: &str, input| rated(Subject::Read { path: path.into() }, input).0;
    assert_eq!(read("src/a.rs", Value::Null), Safe);
    assert_eq!(read(".", json!({ "pattern": "password", "glob": "*.rs" })), Safe);
    assert_eq!(read("/usr/include/stdio.h", Value::Null), Undecided);
    assert_eq!(read(".", json!({ "pattern": "../other/*.rs" })), Undecided);
    assert_eq!(read(".", json!({ "pattern": "KEY", "glob": ".env*" })), MustAsk);
    assert_eq!(read("/home/user", Value::Null), MustAsk);
}

#[test]
fn an_mcp_tool_is_judged_by_its_name_and_its_targets() {
    let mcp = |tool: &str, input| rated(Subject::Mcp { server: "any".into(), tool: tool.into() }, input).0;
    assert_eq!(mcp("get_issue", json!({ "title": "Delete the token" })), Undecided);
    assert_eq!(mcp("write_file", json!({ "path": "a.txt" })), Undecided);
    assert_eq!(mcp("deleteIssue", Value::Null), MustAsk);
    assert_eq!(mcp("write_file", json!({ "path": "/opt/a" })), MustAsk);
    assert_eq!(mcp("read_files", json!({ "paths": ["a", "~/.ssh/config"] })), MustAsk);
    assert_eq!(mcp("query", json!({ "sql": "drop table users" })), MustAsk);
    assert_eq!(mcp("run", json!({ "command": "rm -r a" })), MustAsk);
}

#[test]
fn the_web_is_undecided_unless_it_reaches_a_secret() {
    let web = |target: &str| rated(Subject::Web { target: target.into() }, Value::Null).0;
    assert_eq!(web("https://example.com/docs"), Undecided);
    assert_eq!(web("file:///etc/hosts"), MustAsk);
}

#[test]
fn questions_plans_and_other_shells_always_ask() {
    assert_eq!(rated(Subject::Questions { questions: Vec::new() }, Value::Null).0, MustAsk);
    assert_eq!(rated(Subject::Plan { markdown: "# Plan".into() }, Value::Null).0, MustAsk);
    assert_eq!(rated(command("ls", Shell::Powershell), Value::Null).0, MustAsk);
    assert_eq!(rated(command("dir", Shell::Cmd), Value::Null).0, MustAsk);
}

#[test]
fn leaving_the_sandbox_is_labelled_and_never_safe() {
    for input in [json!({ "dangerouslyDisableSandbox": true }), json!({ "sandbox_permissions": "require_escalated" })] {
        let verdict = judge(&command("ls", Shell::Posix), &input, &context());
        assert_eq!((verdict.layer, &*verdict.reasons[0].rule), (Undecided, "leaves-sandbox"));
    }
    assert_eq!(rated(command("ls", Shell::Posix), json!({ "dangerouslyDisableSandbox": false })).0, Safe);
}

#[test]
fn a_command_is_judged_in_the_folder_that_the_agent_names() {
    assert_eq!(rated(command("cat hosts", Shell::Posix), json!({ "workdir": "/etc" })).0, MustAsk);
}
