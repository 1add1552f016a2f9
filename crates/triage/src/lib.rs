//! Triage: from a request's subject to a verdict with reasons. It runs nothing and changes nothing.
//!
//! Invariant: a request is safe only if every part of it is known to be. The strictest part wins, and whatever cannot
//! be read is asked about.

mod arg;
mod context;
mod files;
mod languages;
mod paths;
mod prefix;
mod rules;
mod shell;
mod tools;
mod verdict;
mod walk;
mod wildcard;

pub use context::Context;
pub use files::{Entry, Files, NoFiles, RealFiles};
pub use prefix::{grant_prefix, plain_words, prefix_covers};
pub use rules::{REPOSITORY_RULES, Rules, RulesError, Source, always_ask};
use sayso_model::{Profile, Risk, Shell, Subject};
use serde_json::Value;
use tools::Tools;
use verdict::{Finding, shown};
pub use verdict::{Layer, Verdict};
use walk::Walk;

/// Rates a request. `input` is the tool's input, as the agent sent it.
pub fn judge(subject: &Subject, input: &Value, context: &Context) -> Verdict {
    let (mut source, mut is_compound) = ("", false);
    let mut findings = match subject {
        Subject::Command { command, shell: Shell::Posix } => {
            let mut walk = Walk::new(context, context.added_rules(), command);
            walk.command(["workdir", "dir_path", "directory", "cwd"].iter().find_map(|key| input[key].as_str()));
            (source, is_compound) = (command, walk.is_compound);
            walk.findings
        }
        Subject::Command { .. } => {
            vec![Finding::ask("other-shell", "Sayso cannot read PowerShell or cmd, so it always asks.")]
        }
        Subject::Edit { path } => Tools::new(context).edit(path, input),
        Subject::Read { path } => Tools::new(context).read(path, input),
        Subject::Web { target } => Tools::new(context).web(target),
        Subject::Mcp { server, tool } => {
            Tools::new(context).other(tool, format!("Uses {} of the MCP server {}.", shown(tool), shown(server)), input)
        }
        Subject::Tool { name } => {
            Tools::new(context).other(name, format!("Uses {}, a tool that Sayso does not know.", shown(name)), input)
        }
        Subject::Questions { .. } => vec![Finding::ask("question", "Only you can answer a question.").risk(Risk::Low)],
        Subject::Plan { .. } => vec![Finding::ask("plan", "Only you can approve a plan.").risk(Risk::Low)],
        Subject::Action { .. } => vec![Finding::ask("action", "Its policy says to ask you.").risk(Risk::Medium)],
    };
    if !matches!(subject, Subject::Command { .. }) {
        let lines = context.added_rules().into_iter().flat_map(Rules::line_rules);
        findings.extend(
            lines.filter(|(_, line)| *line == subject.describe(None).trim()).map(|(rule, _)| rule.finding(&[])),
        );
    }
    if leaves_sandbox(input) {
        findings.push(Finding::undecided("leaves-sandbox", "Runs outside the agent's sandbox."));
    }
    // The rule that cannot be read may be the one that says to ask, so no grant or judge may settle it either.
    for problem in context.added_rules().into_iter().chain([Rules::built_in()]).filter_map(Rules::problem) {
        let finding = Finding::ask("unreadable-rules", "Sayso asks about everything until its rules can be read.");
        findings.push(finding.risk(Risk::Low).detail(problem.to_string()));
    }
    if findings.iter().all(|finding| finding.layer == Layer::Safe) {
        findings.extend(held_back_by(context.profile, is_compound));
    }
    Verdict::of(findings, source)
}

/// Rates a command for a POSIX shell, as `sayso check` does.
pub fn judge_command(command: &str, context: &Context) -> Verdict {
    judge(&Subject::Command { command: command.to_owned(), shell: Shell::Posix }, &Value::Null, context)
}

/// Whether the agent asks to run this outside its sandbox. Only a grant made for that may settle such a request.
pub fn leaves_sandbox(input: &Value) -> bool {
    let is_set = |key: &str| !matches!(&input[key], Value::Null | Value::Bool(false));
    is_set("dangerouslyDisableSandbox")
        || is_set("with_escalated_permissions")
        || is_set("additional_permissions")
        || (is_set("sandbox_permissions") && input["sandbox_permissions"] != "use_default")
}

fn held_back_by(profile: Profile, is_compound: bool) -> Option<Finding> {
    let finding = match profile {
        Profile::Off => Finding::undecided("profile-off", "Auto-approval is off."),
        Profile::Strict if is_compound => Finding::undecided(
            "profile-strict",
            "The strict profile asks about any chain, pipe, redirect, substitution or variable.",
        ),
        Profile::Strict | Profile::Standard => return None,
    };
    Some(finding.risk(Risk::Low))
}
