use sayso_triage::{grant_prefix, plain_words, prefix_covers};

#[test]
fn plain_words_lose_their_quotes() {
    assert_eq!(plain_words("git commit -m 'a; b' \\$x # note").unwrap(), ["git", "commit", "-m", "a; b", "$x"]);
}

#[test]
fn anything_more_than_one_simple_command_is_not_plain() {
    for command in [
        "", "a; b", "a\nb", "a && b", "a | b", "a &", "a > b", "a <<E\nE", "a $(b)", "a `b`", "a $B", "A=1 b", "(a)",
        "{ a; }", "! a", "a <(b)", "a '",
    ] {
        assert_eq!(plain_words(command), None, "{command}");
    }
}

#[test]
fn a_prefix_names_what_a_command_does() {
    for (command, prefix) in [
        ("git commit -m 'Fix it'", "git commit"),
        ("npm run dev -- --port 3000", "npm run dev"),
        ("npm install left-pad", "npm install"),
        ("touch a.txt", "touch"),
        ("make docs", "make docs"),
        ("gh pr create --fill", "gh pr create"),
        ("python3 scripts/report.py --all", "python3 scripts/report.py"),
        ("bash scripts/seed.sh", "bash scripts/seed.sh"),
        ("./scripts/seed.sh --all", "./scripts/seed.sh"),
        ("uv run pytest -q", "uv run pytest"),
        ("npx prisma generate", "npx prisma generate"),
        ("frobnicate status -v", "frobnicate status"),
    ] {
        assert_eq!(grant_prefix(command).as_deref(), Some(prefix));
    }
}

#[test]
fn no_prefix_is_offered_that_would_cover_arbitrary_code() {
    for command in [
        "bash -c ls",
        "python -c 1",
        "python",
        "node -e 1",
        "env ls",
        "xargs ls",
        "npx",
        "npx unknown",
        "sudo ls",
        "git",
        "git -c a=b log",
        "make",
        "timeout 5",
        "watch ls",
        "docker run alpine ls",
        "rm a",
        "touch a; ls",
    ] {
        assert_eq!(grant_prefix(command), None, "{command}");
    }
}

#[test]
fn a_prefix_covers_whole_words_of_plain_commands() {
    assert!(prefix_covers("git commit", "git  'commit' -m x"));
    for command in ["git commit-tree", "git", "git commit; ls", "git commit > a", "git commit $(ls)", "A=1 git commit"]
    {
        assert!(!prefix_covers("git commit", command), "{command}");
    }
    assert!(!prefix_covers("", "ls"));
}
