//! With a real folder: links, globs and what a search would come across.
#![cfg(unix)]

use std::{fs, os::unix::fs::symlink};

use sayso_model::Subject;
use sayso_triage::{Context, Layer::*, judge};
use serde_json::Value;
use tempfile::TempDir;

use crate::assert_layer_in;

fn project() -> (TempDir, Context) {
    let folder = TempDir::new().unwrap();
    let home = folder.path().join("home");
    for path in ["project/src/a.rs", "project/.git/hooks/keep", ".ssh/config", "other/notes.txt"] {
        fs::create_dir_all(home.join(path).parent().unwrap()).unwrap();
        fs::write(home.join(path), "").unwrap();
    }
    (folder, Context::new(home.join("project"), home.join("project"), home))
}

#[test]
fn a_link_is_judged_by_where_it_leads() {
    let (_folder, context) = project();
    for (link, target) in
        [("notes", "../.ssh/config"), ("out", "../other"), ("hooks", ".git/hooks"), ("new", "../missing")]
    {
        symlink(target, context.project.join(link)).unwrap();
    }
    assert_layer_in(
        &context,
        MustAsk,
        &["cat notes", "cat n*", "touch out/a", "touch hooks/a", "ls > new", "grep -r x out/.."],
    );
    assert_layer_in(&context, Undecided, &["cd out && cargo test"]);
    assert_layer_in(&context, Safe, &["cat out/notes.txt"]);
    assert_eq!(judge(&Subject::Read { path: "notes".into() }, &Value::Null, &context).layer, MustAsk);
    assert_eq!(judge(&Subject::Edit { path: "out/a".into() }, &Value::Null, &context).layer, MustAsk);
}

#[test]
fn a_loop_of_links_is_not_safe() {
    let (_folder, context) = project();
    symlink("loop", context.project.join("loop")).unwrap();
    assert_layer_in(&context, Undecided, &["cat loop"]);
}

#[test]
fn a_project_reached_through_a_link_is_still_the_project() {
    let (folder, context) = project();
    symlink(&context.project, folder.path().join("work")).unwrap();
    assert_layer_in(&Context { cwd: folder.path().join("work"), ..context }, Safe, &["cargo test", "cat src/a.rs"]);
}

#[test]
fn a_glob_is_judged_by_what_it_matches() {
    let (_folder, context) = project();
    assert_layer_in(&context, Safe, &["cat src/*", "rg x *"]);
    fs::write(context.project.join("src/credentials.json"), "").unwrap();
    fs::write(context.project.join("--pre=sh"), "").unwrap();
    assert_layer_in(&context, MustAsk, &["cat src/*", "rg x *"]);
    assert_layer_in(&context, Safe, &["cat src/*.rs"]);
}

#[test]
fn a_search_that_would_print_an_env_file_is_not_safe() {
    let (_folder, context) = project();
    let searches = ["grep -r KEY .", "rg --hidden KEY", "rg -g '*' KEY", "find . -type f | xargs cat"];
    assert_layer_in(&context, Safe, &searches);
    fs::write(context.project.join(".env"), "").unwrap();
    assert_layer_in(&context, Undecided, &searches);
    assert_layer_in(
        &context,
        Safe,
        &["rg KEY", "grep -r KEY src", "grep -r --include='*.rs' KEY .", "find . -name '*.rs' | xargs cat"],
    );
}

#[test]
fn a_change_of_folder_counts_as_done_only_if_the_folder_is_there() {
    let (_folder, context) = project();
    assert_layer_in(&context, Safe, &["cd src; cd ..; cargo test"]);
    assert_layer_in(&context, Undecided, &["cd missing; cd ..; cargo test"]);
}
