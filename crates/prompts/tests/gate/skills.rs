use std::fs;

use sayso_model::{Caller, ErrorCode, State};
use serde_json::json;

use crate::bench::{Bench, agent, changed_lines, cli};

const COPY: &str = "home/.claude/skills/sql-review";

#[tokio::test]
async fn an_install_shows_every_file_and_writes_those_once_approved() {
    let bench = Bench::start().await;
    let source = bench.skill_source("source");
    bench.write("source/logo.png", b"\x89PNG\0");
    bench.write("source/.git/config", "left out");

    let request = bench.propose(&agent(), "skill.install", json!({ "source": source })).await;
    let preview = request.body.preview.as_ref().unwrap();
    assert_eq!(preview.files.len(), 3);
    assert!(changed_lines(preview).contains(&"+Indexes".to_owned()));
    assert!(preview.files[2].note.as_ref().unwrap().starts_with("Binary, so not shown: 5 bytes"));
    assert_eq!(bench.files("home"), [""; 0]);

    bench.approve(&request).await;
    assert_eq!(bench.files(COPY), ["SKILL.md", "docs/indexes.md", "logo.png"]);
    assert_eq!(fs::read(bench.path(COPY).join("logo.png")).unwrap(), b"\x89PNG\0");
    assert_eq!(bench.run("skill.list", json!({})).await[0]["description"], "Reviews SQL");
}

#[tokio::test]
async fn an_approval_fails_if_the_source_or_the_target_changed() {
    for changed in ["source/docs/indexes.md", "source/new.sh", "home/.claude/skills/sql-review/SKILL.md"] {
        let bench = Bench::start().await;
        let request = bench.propose(&agent(), "skill.install", json!({ "source": bench.skill_source("source") })).await;
        bench.write(changed, "after the preview");
        let before = bench.files("home");

        let settled = bench.approve(&request).await;
        assert_eq!(
            (settled.row.state, settled.error().unwrap().code),
            (State::Failed, ErrorCode::Changed),
            "{changed}"
        );
        assert_eq!(bench.files("home"), before);
        assert_eq!(bench.run("skill.list", json!({})).await, json!([]));
    }
}

#[tokio::test]
async fn an_update_drops_the_files_that_the_skill_no_longer_has_and_none_of_the_users() {
    let bench = Bench::start().await;
    let install = json!({ "source": bench.skill_source("source") });
    bench.run("skill.install", install.clone()).await;
    bench.write(&format!("{COPY}/mine.md"), "my notes");
    fs::remove_dir_all(bench.path("source/docs")).unwrap();

    assert_eq!(bench.run("skill.install", install).await["version"], 2);
    assert_eq!(bench.files(COPY), ["SKILL.md", "mine.md"]);
    assert!(!bench.path(COPY).join("docs").exists());
}

#[tokio::test]
async fn a_removal_takes_every_copy_and_leaves_what_the_user_changed() {
    let bench = Bench::start().await;
    bench.run("skill.install", json!({ "source": bench.skill_source("source") })).await;
    bench
        .run("asset.export", json!({ "name": "sql-review", "to": "agents_skills", "project": bench.path("project") }))
        .await;
    assert_eq!(bench.files("project").len(), 2);
    bench.write(&format!("{COPY}/docs/indexes.md"), "improved");

    bench.run("skill.remove", json!({ "name": "sql-review" })).await;
    assert_eq!(bench.files(COPY), ["docs/indexes.md"]);
    assert!(!bench.path("project/.agents/skills/sql-review").exists());
    assert_eq!(bench.run("skill.list", json!({})).await, json!([]));
}

#[tokio::test]
async fn a_skill_that_was_installed_from_its_own_place_outlives_its_removal() {
    let bench = Bench::start().await;
    let install = json!({ "source": bench.skill_source(COPY) });
    assert_eq!(bench.preview("skill.install", install.clone()).await.files.len(), 2);
    bench.run("skill.install", install).await;
    bench.run("skill.remove", json!({ "name": "sql-review" })).await;
    assert_eq!(bench.files(COPY), ["SKILL.md", "docs/indexes.md"]);
}

#[tokio::test]
async fn a_skill_as_windows_saves_it_installs_byte_for_byte() {
    let bench = Bench::start().await;
    let text = "\u{FEFF}---\r\nName: SQL Review\r\ndescription: Use when: SQL\r\n---\r\n";
    let file = bench.write("home/my skill/skill.md", text);
    for source in [json!(format!("\"{}\"", file.display())), json!("~/my skill/")] {
        bench.run("skill.install", json!({ "source": source })).await;
        assert_eq!(bench.read(&format!("{COPY}/SKILL.md")), text);
    }
}

#[tokio::test]
async fn a_skill_that_cannot_be_installed_says_why_and_writes_nothing() {
    let cases: [(&str, Vec<u8>, &str); 7] = [
        ("source/SKILL.md", b"\n".into(), "is empty"),
        ("source/SKILL.md", b"---\nname: ../../outside\n---\n".into(), "is a path"),
        ("source/SKILL.md", b"\xFF\xFE-\0".into(), "not UTF-8"),
        ("source/big.bin", vec![0; 9 << 20], "8 MiB"),
        ("source/long.txt", vec![b'\n'; 100_001], "too much text"),
        ("source/aux.md", Vec::new(), "device on Windows"),
        ("home/.claude/skills/sql-review/docs", Vec::new(), "in the way"),
    ];
    for (path, content, cause) in cases {
        let bench = Bench::start().await;
        let source = bench.skill_source("source");
        bench.write(path, content);
        let before = bench.files("home");
        let error = bench.fails(&cli(), "skill.install", json!({ "source": source })).await;
        assert!(error.message.contains(cause), "{cause}: {error}");
        assert_eq!(bench.files("home"), before);
    }
}

#[tokio::test]
async fn a_source_must_be_a_skill_named_by_its_full_path() {
    let bench = Bench::start().await;
    let cases = [
        (json!({ "source": "skills/sql" }), "not a full path"),
        (json!({ "source": bench.path("outside") }), "has no SKILL.md"),
        (json!({ "source": bench.path("outside"), "subfolder": "../source" }), "leads out"),
        (json!({ "source": bench.skill_source("source"), "to": "claude_commands" }), "single file"),
    ];
    for (args, cause) in cases {
        assert!(bench.fails(&Caller::app(), "skill.install", args).await.message.contains(cause), "{cause}");
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::{
        fs::{PermissionsExt, symlink},
        net::UnixListener,
    };

    use sayso_model::Risk;

    use super::*;

    #[tokio::test]
    async fn whatever_can_run_is_flagged() {
        let bench = Bench::start().await;
        bench.write(
            "source/SKILL.md",
            "---\nname: sql-review\ndescription: x\nallowed-tools: Bash\n---\nNow: !`date`\n",
        );
        let script = bench.write("source/run.sh", b"#!/bin/sh\necho caf\xE9\n\0");
        fs::set_permissions(script, fs::Permissions::from_mode(0o4755)).unwrap();

        let request = bench.propose(&agent(), "skill.install", json!({ "source": bench.path("source") })).await;
        let preview = request.body.preview.as_ref().unwrap();
        let steps = preview.steps.join("\n");
        assert!(
            steps.contains("allowed-tools") && steps.contains("shell command") && steps.contains("Executable: run.sh")
        );
        assert!(changed_lines(preview).contains(&"+echo caf\u{FFFD}".to_owned()));
        assert_eq!((preview.files[1].executable, request.row.risk), (true, Some(Risk::High)));

        bench.approve(&request).await;
        assert_eq!(bench.path(COPY).join("run.sh").metadata().unwrap().permissions().mode() & 0o7100, 0o100);
    }

    #[tokio::test]
    async fn a_link_or_a_socket_in_the_source_is_refused() {
        let bench = Bench::start().await;
        let (linked, with_socket) = (bench.skill_source("a"), bench.skill_source("b"));
        symlink(bench.write("outside/private", "mine"), linked.join("notes.md")).unwrap();
        let _socket = UnixListener::bind(with_socket.join("s")).unwrap();
        for (source, cause) in [(linked, "notes.md in the skill is a link"), (with_socket, "socket")] {
            assert!(bench.fails(&agent(), "skill.install", json!({ "source": source })).await.message.contains(cause));
        }
    }

    #[tokio::test]
    async fn no_link_in_the_target_leads_a_write_outside() {
        for link in [".claude", ".claude/skills", ".claude/skills/sql-review", ".claude/skills/sql-review/docs"] {
            let bench = Bench::start().await;
            let link = bench.path("project").join(link);
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            symlink(bench.path("outside"), &link).unwrap();

            let args = json!({ "source": bench.skill_source("source"), "project": bench.path("project") });
            assert_eq!(bench.fails(&cli(), "skill.install", args).await.code, ErrorCode::Refused, "{link:?}");
            assert_eq!((bench.files("outside").len(), bench.files("project").len()), (0, 1));
        }
    }

    #[tokio::test]
    async fn the_users_own_folder_may_be_a_link_and_the_preview_says_where_to() {
        let bench = Bench::start().await;
        symlink(bench.path("outside"), bench.path("home/.claude")).unwrap();
        let install = json!({ "source": bench.skill_source("source") });
        assert!(bench.preview("skill.install", install.clone()).await.steps.join("").contains("through a link"));
        bench.run("skill.install", install).await;
        assert_eq!(bench.files("outside/skills/sql-review").len(), 2);
    }
}
