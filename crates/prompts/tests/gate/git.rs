use std::{io::ErrorKind, net::TcpListener, process::Command};

use sayso_model::{Outcome, State};
use serde_json::json;

use crate::bench::{Bench, agent, cli};

fn git(bench: &Bench, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.current_dir(bench.path("repo")).env("GIT_CONFIG_GLOBAL", bench.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output =
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Commits all that is in `repo`, and returns its URL.
fn publish(bench: &Bench) -> String {
    git(bench, &["init", "-q"]);
    git(bench, &["add", "-A"]);
    git(bench, &["commit", "-qm", "Publish"]);
    format!("file://{}", bench.path("repo").display())
}

#[tokio::test]
async fn the_commit_that_was_previewed_is_installed_though_the_branch_moved() {
    let bench = Bench::start().await;
    bench.skill_source("repo/skills/sql");
    let request = bench.propose(&agent(), "skill.install", json!({ "source": publish(&bench) })).await;
    let previewed = git(&bench, &["rev-parse", "HEAD"]);
    bench.write("repo/skills/sql/docs/indexes.md", "Swapped");
    publish(&bench);

    assert_eq!(bench.approve(&request).await.row.state, State::Executed);
    assert_eq!(bench.read("home/.claude/skills/sql-review/docs/indexes.md"), "Indexes\n");
    assert_eq!(bench.run("skill.list", json!({})).await[0]["commit"], previewed);
}

#[tokio::test]
async fn the_bytes_come_from_the_commit_and_not_from_a_checkout() {
    let bench = Bench::start().await;
    bench.skill_source("repo");
    let url = publish(&bench);
    bench.write("repo/.gitattributes", "*.md text eol=crlf export-ignore\n");
    publish(&bench);
    git(&bench, &["tag", "-am", "Release", "v1"]);
    git(&bench, &["rm", "-q", "SKILL.md"]);
    publish(&bench);

    bench.run("skill.install", json!({ "source": url, "revision": "v1" })).await;
    assert_eq!(bench.read("home/.claude/skills/sql-review/docs/indexes.md"), "Indexes\n");
}

#[tokio::test]
async fn a_repository_of_several_skills_names_them() {
    let bench = Bench::start().await;
    bench.write("repo/skills/pdf/SKILL.md", "Reads PDF");
    bench.skill_source("repo/skills/sql");
    let url = publish(&bench);
    let error = bench.fails(&cli(), "skill.install", json!({ "source": url })).await;
    assert!(error.message.ends_with("subfolder: skills/pdf, skills/sql."), "{error}");

    bench.run("skill.install", json!({ "source": url, "subfolder": "skills/pdf/" })).await;
    assert_eq!(bench.files("home"), [".claude/skills/pdf/SKILL.md"]);
}

#[tokio::test]
async fn a_link_a_submodule_or_a_twin_name_in_a_commit_is_refused() {
    let cases = [
        ("120000", "key", "is a link"),
        ("160000", "vendor", "is a submodule"),
        ("100644", "Docs/Indexes.md", "letter case"),
    ];
    for (mode, path, cause) in cases {
        let bench = Bench::start().await;
        bench.skill_source("repo");
        let url = publish(&bench);
        let object = git(&bench, &["rev-parse", if mode == "160000" { "HEAD" } else { "HEAD:SKILL.md" }]);
        git(&bench, &["update-index", "--add", "--cacheinfo", &format!("{mode},{object},{path}")]);
        git(&bench, &["commit", "-qm", "Add"]);

        assert!(
            bench.fails(&cli(), "skill.install", json!({ "source": url })).await.message.contains(cause),
            "{cause}"
        );
        assert_eq!(bench.files("home"), [""; 0]);
    }
}

#[tokio::test]
async fn a_failed_fetch_passes_on_what_git_said() {
    let bench = Bench::start().await;
    bench.skill_source("repo");
    let error = bench.fails(&cli(), "skill.install", json!({ "source": publish(&bench), "revision": "nope" })).await;
    assert!(error.message.contains("git said") && error.message.contains("nope"), "{error}");
}

#[tokio::test]
async fn nothing_is_fetched_for_a_proposal_that_policy_turns_off() {
    let bench = Bench::start().await;
    bench.set_policy("skill.install", "mcp", "disabled").await;
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();

    let args = json!({ "source": format!("https://{}/skills.git", server.local_addr().unwrap()) });
    assert!(matches!(bench.inbox.invoke(&agent(), "skill.install", args).await, Ok(Outcome::Disabled { .. })));
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
