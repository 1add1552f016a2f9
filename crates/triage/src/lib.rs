//! Triage: from a request's subject to a verdict with reasons.
#![expect(dead_code, reason = "the rules that read the rest of the tree come next")]

mod context;
mod files;
mod prefix;
mod shell;
mod verdict;

pub use context::Context;
pub use files::{Entry, Files, NoFiles, RealFiles};
pub use prefix::{grant_prefix, plain_words, prefix_covers};
use sayso_model::{Shell, Subject};
use shell::Node;
use verdict::Finding;
pub use verdict::{Layer, Verdict};

/// Rates a request. Nothing is known to be safe yet.
pub fn judge(subject: &Subject, _input: &serde_json::Value, _context: &Context) -> Verdict {
    let Subject::Command { command, shell: Shell::Posix } = subject else {
        return Verdict::of(vec![Finding::undecided("tool", "Uses a tool.")], "");
    };
    let mut findings = Vec::new();
    match shell::parse(command, shell::Origin::At(0)) {
        Ok(node) => rate(&node, &mut findings),
        Err(error) => findings.push(Finding::ask("unreadable", "Sayso cannot read this.").detail(error.to_string())),
    }
    Verdict::of(findings, command)
}

fn rate(node: &Node, findings: &mut Vec<Finding>) {
    match node {
        Node::Sequence(nodes) | Node::Pipeline(nodes) => nodes.iter().for_each(|node| rate(node, findings)),
        Node::AndOr(first, rest) => {
            rate(first, findings);
            rest.iter().for_each(|(_, node)| rate(node, findings));
        }
        Node::Simple { words, .. } => {
            let is_grave =
                |word: &shell::Word| word.literal().is_none_or(|text| ["rm", "sudo", "--force"].contains(&&*text));
            let finding = if words.iter().any(is_grave) {
                Finding::ask("grave", "May do what cannot be undone.")
            } else {
                Finding::undecided("unknown-program", "Runs a program.")
            };
            findings.push(Finding { place: words.iter().map(|word| word.place).reduce(shell::Place::join), ..finding });
        }
        _ => findings.push(Finding::ask("compound", "Runs a script.")),
    }
}
