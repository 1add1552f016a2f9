use std::sync::Arc;

use sayso_model::Subject;
use sayso_triage::{Context, Layer::*, Rules, Source, always_ask, judge, judge_command};

use crate::{assert_layer_in, context};

fn rule(command: &str, verdict: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    format!(
        "[[rule]]\nid = \"{command}\"\ncommand = {words:?}\nverdict = \"{verdict}\"\nreason = \"Mine.\"\nmatches = [\"{command}\"]\n"
    )
}

fn with_user_rules(text: &str) -> Context {
    Context { user_rules: Arc::new(Rules::parse(text, "rules.toml", Source::User).unwrap()), ..context() }
}

fn error(text: &str, source: Source) -> String {
    Rules::parse(text, "rules.toml", source).unwrap_err().to_string()
}

#[test]
fn a_user_can_approve_what_is_undecided_but_not_what_must_be_asked() {
    let context =
        with_user_rules(&["lookup", "make docs", "./check.sh", "rm"].map(|command| rule(command, "safe")).concat());
    assert_layer_in(&context, Safe, &["lookup a", "make docs", "./check.sh | tail"]);
    assert_layer_in(&context, Undecided, &["lookup > a", "lookup $A", "./lookup"]);
    assert_layer_in(&context, MustAsk, &["rm a", "lookup .env", "make docs deploy", "/tmp/lookup"]);
}

#[test]
fn a_repository_can_tighten_even_against_the_users_approval() {
    let text = rule("git log", "ask") + &rule("lookup", "undecided");
    let repository_rules = Arc::new(Rules::parse(&text, "rules.toml", Source::Repository).unwrap());
    let context = Context { repository_rules, ..with_user_rules(&rule("lookup", "safe")) };
    assert_layer_in(&context, MustAsk, &["git -C . log -3", "ls && nice /usr/bin/git log"]);
    assert_layer_in(&context, Undecided, &["lookup"]);
    assert_layer_in(&context, Safe, &["git status"]);
}

#[test]
fn a_repository_cannot_approve() {
    assert_eq!(
        error(&format!("\n{}", rule("lookup", "safe")), Source::Repository),
        "rules.toml, line 2: “lookup” approves, and a repository's rules can only tighten"
    );
}

#[test]
fn a_mistake_is_named_with_its_file_and_line() {
    let good = rule("lookup", "ask");
    let error = |text: String| error(&text, Source::User);
    assert!(error(good.replace("verdict", "verdikt")).starts_with("rules.toml, line 4: unknown field `verdikt`"));
    assert!(error(good.replace("\"Mine.\"", "Mine")).starts_with("rules.toml, line 5: "));
    assert!(error(good.repeat(2)).contains("line 7: “lookup” has the same id"));
    assert!(error(good.clone() + "any_flag = \"-x\"").ends_with("does not match its example: lookup"));
    assert!(error(good.clone() + "does_not_match = [\"lookup a\"]").ends_with("matches what it should not: lookup a"));
    assert!(error(good + "any_operand = \"$missing\"").ends_with("no set named “missing”"));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_are_fine() {
    let context = with_user_rules(&format!("\u{FEFF}# Mine\r\n{}", rule("ls", "ask").replace('\n', "\r\n")));
    assert_layer_in(&context, MustAsk, &["ls"]);
}

#[test]
fn while_rules_cannot_be_read_nothing_is_safe_and_the_reason_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.toml");
    let verdict =
        |path| judge_command("ls", &Context { user_rules: Arc::new(Rules::read(path, Source::User)), ..context() });
    assert_eq!(verdict(&path).layer, Safe);
    for (bytes, cause) in [(&b"[[rule"[..], "line 1"), (b"\xff\xfe[\0", "not UTF-8")] {
        std::fs::write(&path, bytes).unwrap();
        let verdict = verdict(&path);
        assert_eq!(verdict.layer, MustAsk);
        assert!(verdict.reasons[0].detail.as_ref().unwrap().contains(cause));
    }
    assert_eq!(verdict(folder.path()).layer, MustAsk);
}

#[test]
fn always_ask_adds_one_rule_and_keeps_the_rest_of_the_file() {
    let before = "\u{FEFF}# Mine\r\n# No line end";
    let chain = "grep \"a\\b\" x |\n wc";
    let after = always_ask(&always_ask(before, "rules.toml", "git log").unwrap(), "rules.toml", chain).unwrap();
    assert!(after.starts_with(before) && !after.replace("\r\n", "").contains('\n'));
    assert_eq!(always_ask(&after, "rules.toml", "git log").unwrap(), after);
    assert_layer_in(&with_user_rules(&after), MustAsk, &["git log", "ls; git  log -3", chain]);
    assert_layer_in(&with_user_rules(&after), Safe, &["git status", "grep a x"]);
}

#[test]
fn always_ask_holds_for_a_file_tool_too() {
    let read = |path: &str| Subject::Read { path: path.into() };
    let context = with_user_rules(&always_ask("", "rules.toml", &read("notes.md").describe(None)).unwrap());
    assert_eq!(judge(&read("notes.md"), &serde_json::Value::Null, &context).layer, MustAsk);
    assert_eq!(judge(&read("other.md"), &serde_json::Value::Null, &context).layer, Safe);
}

#[test]
fn always_ask_leaves_a_broken_file_alone() {
    assert_eq!(always_ask("\n[[rule", "rules.toml", "ls").unwrap_err().line, Some(2));
}

#[test]
fn the_rules_in_the_manual_load() {
    let blocks: Vec<&str> = include_str!("../../../../docs/triage.md").split("```toml").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        Rules::parse(block.split("```").next().unwrap(), "triage.md", Source::User).unwrap();
    }
}
