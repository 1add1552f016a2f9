//! Input that is built to exhaust the stack, the memory or the time. A regression here hangs or aborts.

use sayso_model::limits::COMMAND_BYTES;
use sayso_triage::{Layer, grant_prefix, judge_command};

use crate::context;

fn layer_on_a_small_stack(command: String) -> Layer {
    let judge = move || {
        grant_prefix(&command);
        judge_command(&command, &context()).layer
    };
    std::thread::Builder::new().stack_size(2 * 1024 * 1024).spawn(judge).unwrap().join().unwrap()
}

#[test]
fn a_command_over_the_limit_is_asked_about_and_the_limit_is_named() {
    let verdict = judge_command(&format!("echo {}", "a".repeat(COMMAND_BYTES)), &context());
    assert_eq!(verdict.layer, Layer::MustAsk);
    assert!(verdict.reasons[0].detail.as_ref().unwrap().contains("256 KiB"));
}

#[test]
fn a_long_here_document_within_the_limit_is_read() {
    assert_eq!(layer_on_a_small_stack(format!("wc -l <<'EOF'\n{}EOF", "((( text\n".repeat(25_000))), Layer::Safe);
}

#[test]
fn no_depth_of_nesting_hides_a_command_or_overflows_the_stack() {
    let wrappers = [
        ("( ", " )"),
        ("{ ", "; }"),
        ("echo $(", ")"),
        ("echo \"${a:-$(", ")}\""),
        ("cat <(", ")"),
        ("if true; then ", "; fi"),
        ("while a=$a.; do ", "; done"),
        ("for a in 1 2 3; do ", "; done"),
        ("case a in a) ", "\nesac"),
        ("f() { ", "; }"),
        ("nice ", ""),
        ("xargs ", ""),
        ("eval ", ""),
        ("other sh find ", ""),
        ("find a b -exec ", ""),
        ("coproc ", ""),
        ("! time ", ""),
    ];
    for (open, close) in wrappers {
        for depth in [5, 12, 47, 2_000] {
            let command = format!("{}rm x{}", open.repeat(depth), close.repeat(depth));
            assert_eq!(layer_on_a_small_stack(command), Layer::MustAsk, "{depth} of {open}");
        }
    }
}

#[test]
fn the_deepest_script_is_parsed_at_the_deepest_point_of_another() {
    let inner =
        format!("{}{}rm x{}{}", "echo $(".repeat(12), "if :; then ".repeat(48), "; fi".repeat(48), ")".repeat(12));
    assert_eq!(layer_on_a_small_stack(format!("{}sh -c '{inner}'", "nice ".repeat(60))), Layer::MustAsk);
}

#[test]
fn long_runs_of_anything_come_to_an_end() {
    let parts = [
        "(", "$(", "${", "$((", "{a,b}", "{", "[", "*/", "../", "a=$a$a;", "<<a ", "cd a||", "`", "\\", "=~", "-v ",
        "a ",
    ];
    for start in ["", "cat ", "a=aa;", "sed ", "awk ", "aws ", "grep -", "find . -name a "] {
        for part in parts {
            let command = format!("rm x\n{start}{}", part.repeat(4_000 / part.len()));
            assert_eq!(layer_on_a_small_stack(command), Layer::MustAsk, "{start}{part}");
        }
    }
}
