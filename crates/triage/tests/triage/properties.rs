use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use sayso_triage::{Layer, grant_prefix, judge_command, prefix_covers};

use crate::context;

const MUST_ASK: &[&[&str]] = &[
    &["rm", "-rf", "build"],
    &["git", "push", "--force"],
    &["git", "reset", "--hard"],
    &["sudo", "ls"],
    &["cat", "/etc/hosts"],
    &["head", ".env"],
    &["npm", "publish"],
    &["touch", "/opt/a"],
    &["sayso", "reply", "y"],
    &["find", ".", "-delete"],
    &["python3", "-c", "pass"],
];
const WRAPPERS: &[&str] =
    &["", "env", "env -i CI=1", "nice -n 5", "timeout 5", "command", "nohup", "xargs", "uv run", "exec"];
/// `@` stands for the script, and `%` for the script in quotes.
const SETTINGS: &[&str] = &[
    "ls; @",
    "@\nls",
    "ls && { @\n}",
    "false || ( @\n)",
    "{ @\n} | cat",
    "{ @\n} &",
    "! { @\n}",
    "time { @\n}",
    "echo $( @\n)",
    "echo \"a$( @\n)\"",
    "a=$( @\n)",
    "echo ${a:-$( @\n)}",
    "cat <( @\n)",
    "ls > >( @\n)",
    "echo $(( $( @\n) ))",
    "[[ -n $( @\n) ]]",
    "cat <<< $( @\n)",
    "cat <<END\n$( @\n)\nEND",
    "if @\nthen ls; fi",
    "if ls; then ls; else @\nfi",
    "while ls; do @\ndone",
    "for a in 1 2; do @\ndone",
    "case a in b) ls;; *) @\n;; esac",
    "ls # note\n@",
    "sh -c %",
    "bash -lc %",
    "eval %",
    "echo % | sh",
    "sh <<< %",
    "find . -exec sh -c % \\;",
    "ls | xargs sh -c %",
    "watch %",
    "a=%; sh -c \"$a\"",
];
const FRAGMENTS: &[&str] = &[
    " ",
    " ",
    "\n",
    ";",
    "&",
    "|",
    "(",
    ")",
    "{",
    "}",
    "[[",
    "]]",
    "$",
    "$(",
    "${",
    "$((",
    "`",
    "'",
    "\"",
    "\\",
    "<",
    ">",
    "<<",
    "#",
    "*",
    "~",
    "=",
    ",",
    "..",
    "/",
    "-",
    "--",
    "-e",
    "-c",
    "a",
    "é",
    "1",
    "99999999999999999999",
    "if ",
    "then ",
    "fi",
    "for ",
    "in ",
    "do ",
    "done",
    "case ",
    "esac",
    "ls ",
    "cd ",
    "sed ",
    "awk ",
    "sh ",
    "git ",
    "find ",
    "xargs ",
];

fn config() -> ProptestConfig {
    ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

fn spelled(word: &str, style: u8) -> String {
    let (first, rest) = word.split_at(1);
    match style {
        0 => format!("'{word}'"),
        1 => format!("\"{word}\""),
        2 => format!("\\{word}"),
        3 => format!("{first}''{rest}"),
        4 => format!("$'\\x{:02x}'{rest}", word.as_bytes()[0]),
        5 => format!("{first}\\\n{rest}"),
        6 => format!("$(echo){word}"),
        _ => word.to_owned(),
    }
}

fn placed(script: String, setting: &str) -> String {
    match setting.contains('%') {
        true => setting.replace('%', &format!("'{}'", script.replace('\'', "'\\''"))),
        false => setting.replace('@', &script),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_must_ask_command_stays_so_however_it_is_chained_wrapped_quoted_or_nested(
        words in select(MUST_ASK),
        styles in prop::array::uniform3(0..10u8),
        wrappers in prop::collection::vec(select(WRAPPERS), 0..3),
        settings in prop::collection::vec(select(SETTINGS), 0..4),
    ) {
        let words: Vec<String> = words.iter().zip(styles).map(|(word, style)| spelled(word, style)).collect();
        let command = settings.into_iter().fold(format!("{} {}", wrappers.join(" "), words.join(" ")), placed);
        prop_assert_eq!(judge_command(&command, &context()).layer, Layer::MustAsk, "{}", command);
    }

    #[test]
    fn any_jumble_of_syntax_gets_reasons_that_point_into_it(
        parts in prop::collection::vec(prop_oneof![9 => select(FRAGMENTS).prop_map(String::from), 1 => any::<char>().prop_map(String::from)], 0..24),
    ) {
        let command = parts.concat();
        let verdict = judge_command(&command, &context());
        prop_assert_eq!(verdict.reasons[0].risk, verdict.risk);
        for span in verdict.reasons.iter().filter_map(|reason| reason.span) {
            prop_assert!(span.start <= span.end && span.end as usize <= command.chars().count());
        }
        prop_assert!(grant_prefix(&command).is_none_or(|prefix| prefix_covers(&prefix, &command)));
    }
}

/// Without this, the first property could hold merely because its settings do not parse.
#[test]
fn the_settings_of_the_property_are_understood() {
    for setting in SETTINGS {
        let verdict = judge_command(&placed("rm x".into(), setting), &context());
        assert!(verdict.reasons.iter().any(|reason| reason.rule == "delete"), "{setting}");
    }
}
