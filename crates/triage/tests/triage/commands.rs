use sayso_model::{Profile, Risk};
use sayso_triage::{Context, Layer::*, judge_command};

use crate::{assert_layer, assert_layer_in, context};

/// The text that the first reason marks.
fn marked(command: &str) -> String {
    let span = judge_command(command, &context()).reasons[0].span.unwrap();
    command.chars().take(span.end as usize).skip(span.start as usize).collect()
}

#[test]
fn the_risky_part_comes_first_and_the_harmless_part_is_explained_too() {
    let verdict = judge_command("cargo test && git push --force origin main", &context());
    let reasons: Vec<_> = verdict.reasons.iter().map(|reason| (reason.risk, reason.text.as_str())).collect();
    assert_eq!(reasons, [(Risk::High, "Overwrites the history of main on the remote."), (Risk::Low, "Runs the tests")]);
    assert_eq!((verdict.layer, verdict.risk), (MustAsk, Risk::High));
}

#[test]
fn a_file_that_a_reason_names_gets_no_second_one() {
    let reasons =
        |command| judge_command(command, &context()).reasons.into_iter().map(|why| why.text).collect::<Vec<_>>();
    assert_eq!(reasons("mkdir -p a/b"), ["Creates a/b."]);
    assert_eq!(reasons("cp a b"), ["Copies files.", "Changes b in the project."]);
    assert!(reasons("mkdir a > b").contains(&"Changes b in the project.".to_owned()));
}

#[test]
#[cfg_attr(windows, ignore = "a colon may name a stream there, so this asks")]
fn a_port_is_no_path() {
    assert_layer(Safe, &["lsof -i :3000"]);
}

#[test]
fn a_reason_marks_its_part_in_code_points_however_it_is_nested() {
    assert_eq!(marked("echo '好🎉' && git push -f"), "git push -f");
    assert_eq!(marked("echo \"é $(ls; rm -r x)\""), "rm -r x");
    assert_eq!(marked("timeout 5 bash -c 'ls; rm x'"), "rm x");
    assert_eq!(marked("cat <<EOF\né `rm x`\nEOF"), "rm x");
    assert_eq!(marked("ls >> ~/notes"), ">> ~/notes");
}

#[test]
fn risk_follows_what_a_command_can_do() {
    let rated = |command| {
        let verdict = judge_command(command, &context());
        (verdict.layer, verdict.risk)
    };
    for command in ["touch x", "mkdir a", "npm install", "git push", "frobnicate", "./scripts/seed.sh", "ls > out.txt"]
    {
        assert_eq!(rated(command), (Undecided, Risk::Medium), "{command}");
    }
    assert_eq!(rated("cargo test > /tmp/out.txt"), (Undecided, Risk::Low));
    assert_eq!(rated("rm x"), (MustAsk, Risk::High));
    assert_eq!(rated("git status"), (Safe, Risk::Low));
}

#[test]
fn everyday_reading_and_testing_is_safe() {
    assert_layer(
        Safe,
        &[
            "",
            "cd web && npm run lint 2>&1 | tail -n 20",
            "git log --format='%h <%ae>' $(git merge-base HEAD main)..HEAD",
            "cd \"$(git rev-parse --show-toplevel)\" && cargo check",
            "find . -name '*.rs' -not -path './target/*' -exec wc -l {} +",
            "git ls-files | while IFS= read -r file; do head -1 \"$file\"; done",
            "for n in 1 2; do echo $((n * 2)); done",
            "if [[ -f a && $CI == true ]]; then cat a; else echo none; fi",
            "case $1 in a|b) ls ;; *) pwd ;; esac",
            "set -euo pipefail; FILE=src/a.rs; wc -l $FILE",
            "grep -rn password src --include '*.rs'",
            "jq --arg name token '.[$name]' data.json",
            "cat ~/.cargo/registry/src/index/serde/src/lib.rs",
            "./node_modules/.bin/eslint 'src/**/*.{ts,tsx}'",
            "mise run test -- -run TestToken",
        ],
    );
}

#[test]
fn a_commit_message_is_text_whatever_it_says() {
    assert_layer(Undecided, &["git commit -m \"$(cat <<'EOF'\n1) Don't `rm -rf` (ever\n\nDrop the \"token\nEOF\n)\""]);
}

#[test]
fn commands_hidden_by_syntax_are_found() {
    assert_layer(
        MustAsk,
        &[
            "( (rm x) )",
            "((rm x) )",
            "echo ${a:-$(rm x)}",
            "echo \"${a:-'$(rm x)'}\"",
            "echo \"$\\\n(rm x)\"",
            "cat <<EOF\nEO\\\nF\nrm x\nEOF",
            "echo $(cat <<EOF\nEOF)\nrm x\nEOF\n)",
            "echo \\$'\\'; rm x #'",
            "echo \"${a:-${a:-'`rm x`'}}\"",
            "echo a#b; rm x",
            "[[ -n <(rm x) ]]",
            "a=(1 $(rm x))",
            "x='a[$(rm y)]'; echo $((x))",
            "test -v 'a[$(rm y)]'",
            "echo ${x@P}",
            "{rm,x}",
            "$'\\x72m' x",
            "/bin/r? x",
            "RM x",
            "ls() { pwd; }; ls",
            "ls *(e:'rm x':)",
            "ls 'unclosed",
        ],
    );
}

#[test]
fn secrets_are_found_however_the_path_is_spelled() {
    assert_layer(
        MustAsk,
        &[
            "cat .ENV",
            "cat .e*",
            "cat .[e]nv",
            "cat /e?c/hosts",
            "cat ~/.s*/config",
            "echo ~/.ssh/*",
            "cat .{a..f}nv",
            "cat config/apiToken.txt",
            "git show HEAD:.env",
            "git grep x -- -e .env",
            "f=.e; cat ${f}nv",
            "cd ~ && cat .aws/config",
            "cd missing; cat ../../../etc/hosts",
            "grep -r key ~",
            "cd .. && rg key",
            "grep --regex=x .env",
            "grep -f.env x",
            "head a -n .env",
            "xxd -ps .env",
            "yq .env",
            "find . -name '*.pem' | xargs cat",
            "find ~ -type f -exec cat {} +",
            "cat ~/inbox-data/sayso.db",
            "cat /proc/self/environ",
            "echo $GITHUB_TOKEN",
            "env | sort",
            "jq -n --arg a b env",
            "awk 'BEGIN { print ENVIRON[\"A\"] }'",
        ],
    );
}

#[test]
fn options_that_write_or_run_are_found_when_bundled_or_abbreviated() {
    assert_layer(
        MustAsk,
        &[
            "sort -uo ~/x a",
            "sort --out=/opt/x a",
            "sort --compress=sh a",
            "uniq a ~/b",
            "git shortlog -n --output=/opt/x",
            "git reset --har",
            "git --unknown value push -f",
            "go test --exec=./x ./...",
            "cargo test --config build.rustc=x",
            "npm test --script-shell ./x",
            "sed -n -e p -e '1{w /opt/x\n}' a",
            "sed 's/[/]/x/e' a",
            "sed ':a#i\\\ne ls' a",
            "awk '{ print | \"sh\" }'",
            "awk '{ print > $1 }'",
            "cp /tmp/.mcp.json .",
            "echo x > /dev/tcp/example.com/80",
        ],
    );
}

#[test]
fn an_unknown_program_is_asked_about_when_its_words_are_grave() {
    assert_layer(
        MustAsk,
        &["./scripts/deploy.sh", "tool --env=production", "wrapper -x rm -r a", "bundle exec 'rm x'", "/tmp/tool"],
    );
}

#[test]
fn what_cannot_be_known_is_not_safe() {
    assert_layer(
        Undecided,
        &[
            "cat \"$FILE\"",
            "cat $(cat list)",
            "cat list | xargs cat",
            "git log $ARGS",
            "cd \"$DIR\" && ls",
            "f=a; if true; then f=b; fi; cat $f",
            "f=a; for i in 1; do f=b; break; f=a; done; cat $f",
            "f=a; while true; do cat $f; f=b; done",
            "sed $(git rev-parse) p",
            "uniq $(ls)",
            "npm -t pack test",
            "npm run lint -- --fix",
            "make test CC=./x",
            "pytest /tmp/other",
            "cd /tmp/clone && git status",
            "SOME_SETTING=1 cargo test",
            "cat ~/.some-tool/state",
            "ls \u{202E}a",
        ],
    );
}

#[test]
fn a_word_that_may_vanish_does_not_hide_the_command_after_it() {
    assert_layer(MustAsk, &["env -u $(git rev-parse) echo rm x", "sed $(git rev-parse) 'e ls'"]);
}

#[test]
fn the_off_profile_rates_and_approves_nothing() {
    let context = Context { profile: Profile::Off, ..context() };
    let verdict = judge_command("ls", &context);
    assert_eq!((verdict.layer, verdict.risk, &*verdict.reasons[0].rule), (Undecided, Risk::Low, "profile-off"));
    assert_layer_in(&context, MustAsk, &["rm x"]);
}

#[test]
fn the_strict_profile_approves_only_plain_commands_and_says_so() {
    let context = Context { profile: Profile::Strict, ..context() };
    assert_layer_in(&context, Safe, &["git status", "grep 'a|b' src/*.rs", "echo '$HOME'"]);
    assert_layer_in(
        &context,
        Undecided,
        &["ls; ls", "ls | wc", "ls 2>&1", "ls $(pwd)", "ls $HOME", "sh -c 'ls && ls'"],
    );
    assert!(judge_command("ls | wc", &context).reasons[0].text.contains("strict profile"));
}

#[test]
fn a_project_is_not_secret_for_its_own_name_and_home_is_no_project() {
    let named = "/home/user/token-service";
    assert_layer_in(
        &Context { cwd: named.into(), project: named.into(), ..context() },
        Safe,
        &["cat src/a.rs", "cargo test"],
    );
    let at_home = Context { cwd: "/home/user".into(), project: "/home/user".into(), ..context() };
    assert_layer_in(&at_home, MustAsk, &["touch a", "grep -r key ."]);
}
