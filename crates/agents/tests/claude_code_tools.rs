//! What Claude Code's tool calls are about, and the diffs that they would make.

use std::fs;

use sayso_agents::claude_code::tools::{preview, subject};
use sayso_model::{FileChange, FileChangeKind, Subject, SubjectKind};
use serde_json::{Value, json};
use tempfile::TempDir;

fn change(tool: &str, on_disk: Option<&[u8]>, mut input: Value) -> FileChange {
    let folder = TempDir::new().unwrap();
    if let Some(bytes) = on_disk {
        fs::write(folder.path().join("file"), bytes).unwrap();
    }
    input[if tool == "NotebookEdit" { "notebook_path" } else { "file_path" }] = "file".into();
    preview(tool, &input, folder.path()).unwrap().files.remove(0)
}

fn changed_lines(change: &FileChange) -> Vec<String> {
    let lines = change.hunks.iter().flatten().filter(|line| line.sign() != ' ');
    lines.map(|line| format!("{}{} {}", line.sign(), line.old.or(line.new).unwrap(), line.parts.concat())).collect()
}

#[test]
fn each_tool_is_described_by_what_it_touches() {
    let cases = [
        ("Bash", json!({ "command": "ls" }), "ls"),
        ("PowerShell", json!({ "command": "dir" }), "dir"),
        ("MultiEdit", json!({ "file_path": "/p/a.rs" }), "Edit a.rs"),
        ("NotebookEdit", json!({ "notebook_path": "/p/a.ipynb" }), "Edit a.ipynb"),
        ("Read", json!({ "file_path": "/etc/hosts" }), "Read /etc/hosts"),
        ("Glob", json!({ "pattern": "../../.ssh/*", "path": "/q/" }), "Read /q/../../.ssh/*"),
        ("Glob", json!({ "pattern": "/etc/*", "path": "/p" }), "Read /etc/*"),
        ("Grep", json!({ "pattern": "TODO" }), "Read ."),
        ("Grep", json!({ "pattern": "KEY", "path": "/q", "glob": ".env" }), "Read /q/.env"),
        ("WebFetch", json!({ "url": "https://example.com" }), "Fetch https://example.com"),
        ("WebSearch", json!({ "query": "tauri" }), "Search the web for tauri"),
        ("mcp__my_tracker__create__issue", json!({}), "Use create__issue of my_tracker"),
        ("ExitPlanMode", json!({ "plan": "# Add a check\n" }), "Add a check"),
    ];
    for (tool, input, expected) in cases {
        assert_eq!(subject(tool, &input).describe(Some("/p")), expected);
    }
}

#[test]
fn an_unknown_or_malformed_call_is_just_a_tool() {
    let cases = [
        ("Teleport", json!({ "command": "ls" })),
        ("Bash", json!({ "command": ["ls"] })),
        ("Bash", json!("ls")),
        ("Grep", json!({ "pattern": "a", "path": 1 })),
        ("AskUserQuestion", json!({ "questions": [] })),
        ("AskUserQuestion", json!({ "questions": [{ "question": "Which?", "options": [1] }] })),
        ("mcp__lonely", json!({})),
    ];
    for (tool, input) in cases {
        assert_eq!(subject(tool, &input).kind(), SubjectKind::Tool, "{tool} {input}");
    }
}

#[test]
fn questions_keep_their_options() {
    let options = json!([{ "label": "Lint", "description": "Style" }, { "label": "Tests" }]);
    let input =
        json!({ "questions": [{ "question": "Which?", "header": "Checks", "multiSelect": true, "options": options }] });
    let Subject::Questions { questions } = subject("AskUserQuestion", &input) else { panic!("not questions") };
    assert!(questions[0].multiple);
    assert_eq!(questions[0].options[0].description.as_deref(), Some("Style"));
    assert_eq!(questions[0].options[1].label, "Tests");
}

#[test]
fn an_edit_has_the_line_numbers_of_the_file_whatever_its_line_endings() {
    for text in ["a\nb\nc\nd\ne\nf\n", "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\n"] {
        let change = change("Edit", Some(text.as_bytes()), json!({ "old_string": "e\nf", "new_string": "e\ng" }));
        assert_eq!(changed_lines(&change), ["-6 f", "+6 g"]);
        assert_eq!(change.note, None);
    }
}

#[test]
fn several_edits_build_on_each_other() {
    let edits = json!([
        { "old_string": "a", "new_string": "b", "replace_all": true },
        { "old_string": "b\nx", "new_string": "c\nx" },
    ]);
    let change = change("MultiEdit", Some(b"a\nx\na\n"), json!({ "edits": edits }));
    assert_eq!(changed_lines(&change), ["-1 a", "+1 c", "-3 a", "+3 b"]);
}

#[test]
fn a_write_creates_or_shows_what_it_replaces() {
    assert_eq!(change("Write", None, json!({ "content": "new\n" })).kind, FileChangeKind::Create);
    assert_eq!(changed_lines(&change("Write", Some(b"old\n"), json!({ "content": "new\n" }))), ["-1 old", "+1 new"]);
    let binary = change("Write", Some(b"\xFF\0"), json!({ "content": "new\n" }));
    assert!(binary.kind == FileChangeKind::Modify && binary.note.unwrap().contains("replaces the whole file"));
}

#[test]
fn an_edit_that_cannot_be_placed_shows_old_against_new_and_says_why() {
    let huge = vec![b'\n'; 5 << 20];
    let cases: [(Option<&[u8]>, &str); 4] =
        [(None, "does not exist"), (Some(b"x"), "not in it"), (Some(b"old old"), "2 times"), (Some(&huge), "4 MiB")];
    for (on_disk, cause) in cases {
        let change = change("Edit", on_disk, json!({ "old_string": "old", "new_string": "new" }));
        assert_eq!(changed_lines(&change), ["-1 old", "+1 new"]);
        assert!(change.note.unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn a_very_long_diff_says_how_much_is_left_out() {
    let change = change("Write", None, json!({ "content": "x\n".repeat(20_005) }));
    assert_eq!((change.added, change.hunks[0].len()), (20_005, 20_000));
    assert!(change.note.unwrap().contains("last 5 lines"));
}

#[test]
fn a_notebook_edit_compares_the_cell() {
    let notebook = json!({ "cells": [{ "id": "x1", "source": ["import os\n", "print(1)"] }] }).to_string();
    for id in ["x1", "cell-0"] {
        let input = json!({ "cell_id": id, "new_source": "import os\nprint(2)" });
        assert_eq!(
            changed_lines(&change("NotebookEdit", Some(notebook.as_bytes()), input)),
            ["-2 print(1)", "+2 print(2)"]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_read() {
    let folder = TempDir::new().unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    let shown = preview("Write", &json!({ "file_path": "pipe", "content": "x" }), folder.path()).unwrap();
    assert!(shown.files[0].note.as_ref().unwrap().contains("not a regular file"));
}
