use sayso_model::{Caller, ErrorCode};
use serde_json::{Value, json};

use crate::bench::{Bench, agent, changed_lines, cli};

const COMMAND: &str = "home/.claude/commands/release-notes.md";

fn export() -> Value {
    json!({ "name": "Release notes" })
}

async fn with_exported_notes() -> Bench {
    let bench = Bench::start().await;
    bench.run("prompt.create", json!({ "name": "Release notes", "body": "First" })).await;
    bench.run("asset.export", export()).await;
    bench.run("prompt.update", json!({ "name": "Release notes", "body": "Second" })).await;
    bench
}

#[tokio::test]
async fn a_prompt_becomes_a_command_or_a_skill() {
    let bench = Bench::start().await;
    bench
        .run("prompt.create", json!({ "name": "../Fix: it!", "description": "When: \"broken\"", "body": "Fix $1" }))
        .await;
    bench.run("asset.export", json!({ "name": "../Fix: it!" })).await;
    bench
        .run("asset.export", json!({ "name": "../Fix: it!", "to": "agents_skills", "project": bench.path("project") }))
        .await;

    let rest = "description: \"When: \\\"broken\\\"\"\n---\nFix $1\n";
    assert_eq!(bench.read("home/.claude/commands/fix-it.md"), format!("---\n{rest}"));
    assert_eq!(bench.read("project/.agents/skills/fix-it/SKILL.md"), format!("---\nname: \"fix-it\"\n{rest}"));
}

#[tokio::test]
async fn the_cli_replaces_a_file_that_is_as_sayso_wrote_it_without_asking() {
    let bench = with_exported_notes().await;
    bench.inbox.call::<Value>(&cli(), "asset.export", export()).await.unwrap();
    assert_eq!(bench.read(COMMAND), "Second\n");
}

#[tokio::test]
async fn a_file_that_the_user_changed_is_shown_first_whatever_the_policy() {
    let bench = with_exported_notes().await;
    bench.write(COMMAND, "Mine\n");
    let request = bench.propose(&cli(), "asset.export", export()).await;
    let preview = request.body.preview.as_ref().unwrap();
    assert_eq!(changed_lines(preview), ["-Mine", "+Second"]);
    assert!(preview.files[0].note.as_ref().unwrap().contains("outside Sayso"));

    bench.set_policy("asset.export", "mcp", "allow").await;
    bench
        .propose(&agent(), "asset.export", json!({ "name": "Release notes", "fingerprint": preview.fingerprint }))
        .await;
    assert_eq!(bench.read(COMMAND), "Mine\n");

    bench.approve(&request).await;
    assert_eq!(bench.read(COMMAND), "Second\n");
}

#[tokio::test]
async fn a_fingerprint_stands_for_the_very_preview_that_a_person_saw() {
    let bench = with_exported_notes().await;
    let as_shown = async || json!({ "name": "Release notes", "fingerprint": bench.preview("asset.export", export()).await.fingerprint });
    bench.write(COMMAND, "Mine\n");
    let stale = as_shown().await;
    bench.write(COMMAND, "Mine, and more\n");
    assert_eq!(bench.fails(&cli(), "asset.export", stale).await.code, ErrorCode::Changed);

    bench.run("asset.export", as_shown().await).await;
    assert_eq!(bench.read(COMMAND), "Second\n");
}

#[tokio::test]
async fn one_prompt_does_not_quietly_replace_the_file_of_another() {
    let bench = with_exported_notes().await;
    bench.run("prompt.create", json!({ "name": "release-notes", "body": "Twin" })).await;
    bench.propose(&cli(), "asset.export", json!({ "name": "release-notes" })).await;
    assert_eq!(bench.read(COMMAND), "First\n");
}

#[tokio::test]
async fn the_list_has_what_others_put_there_and_knows_its_own() {
    let bench = with_exported_notes().await;
    bench.write(COMMAND, "Mine\n");
    bench.write("home/.claude/commands/git/commit.md", "\n# Commit the work\n");
    bench.write("home/.claude/commands/notes.txt", "not a command");
    bench.write("home/.claude/skills/README.md", "not a skill");
    bench.skill_source("project/.agents/skills/sql");

    let listed = bench.run("asset.list", json!({ "project": bench.path("project") })).await;
    let row = |asset: &Value| json!([asset["name"], asset["description"], asset["origin"]]);
    let origin = json!({ "kind": "prompt", "name": "Release notes", "outdated": true, "changed": true });
    let expected = [
        json!(["git/commit", "Commit the work", null]),
        json!(["release-notes", "Mine", origin]),
        json!(["sql", "Reviews SQL", null]),
    ];
    assert_eq!(listed["assets"].as_array().unwrap().iter().map(row).collect::<Vec<_>>(), expected);
    let skill = bench.run("asset.get", json!({ "path": listed["assets"][2]["path"] })).await;
    assert_eq!(skill["skill_files"], json!(["SKILL.md", "docs/indexes.md"]));
}

#[tokio::test]
async fn an_update_keeps_the_files_line_endings_and_its_mark() {
    let bench = Bench::start().await;
    let path = bench.write("project/.claude/commands/ship.md", "\u{FEFF}Test\r\nShip\r\n");
    let request = bench.propose(&agent(), "asset.update", json!({ "path": path, "content": "Test\nTag\n" })).await;
    assert_eq!(changed_lines(request.body.preview.as_ref().unwrap()), ["-Ship", "+Tag"]);
    bench.approve(&request).await;
    assert_eq!(bench.read("project/.claude/commands/ship.md"), "\u{FEFF}Test\r\nTag\r\n");
}

#[tokio::test]
async fn no_path_reaches_a_file_outside_the_agents_folders() {
    let bench = with_exported_notes().await;
    let settings = bench.write("home/.claude/settings.json", "{}");
    let mut paths =
        vec![settings.clone(), bench.path("home/.claude/commands/../settings.json"), "release-notes.md".into()];
    #[cfg(unix)]
    {
        paths.push(bench.path("home/.claude/commands/linked.md"));
        std::os::unix::fs::symlink(&settings, &paths[3]).unwrap();
        let linked = &bench.run("asset.list", json!({})).await["assets"][0];
        assert_eq!((&linked["link"], &linked["description"]), (&json!(settings), &json!("")));
    }
    for path in paths {
        bench.fails(&Caller::app(), "asset.get", json!({ "path": path })).await;
        bench.fails(&Caller::app(), "asset.update", json!({ "path": path, "content": "x" })).await;
    }
    assert_eq!(bench.read("home/.claude/settings.json"), "{}");
}

#[tokio::test]
async fn an_agent_reads_its_own_project_and_no_other() {
    let bench = Bench::start().await;
    bench.write("outside/.claude/commands/ship.md", "Ours");
    let (path, own) = (bench.write("project/.claude/commands/ship.md", "Theirs"), bench.agent_in("outside").await);
    let listed: Value = bench.inbox.call(&own, "asset.list", json!({})).await.unwrap();
    let file: Value =
        bench.inbox.call(&own, "asset.get", json!({ "path": listed["assets"][0]["path"] })).await.unwrap();
    assert_eq!(file["content"], "Ours");

    for caller in [own, agent()] {
        for (action, args) in
            [("asset.get", json!({ "path": path })), ("asset.list", json!({ "project": bench.path("project") }))]
        {
            assert_eq!(bench.fails(&caller, action, args).await.code, ErrorCode::Refused);
        }
    }
}
