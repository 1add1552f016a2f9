//! `sayso check`: triage's first two layers, as the inbox would apply them. Nothing is run, and no model is called.

use std::{io::BufRead, path::PathBuf};

use sayso_inbox::Rater;
use sayso_model::{Error, Profile, Reason, Risk, text};
use sayso_triage::Layer;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::context::{Context, Done, Exit, Stop, print_json};

#[derive(Serialize)]
struct Checked {
    /// `auto` or `ask`.
    verdict: &'static str,
    risk: Risk,
    /// Whether a grant, a repeat or the judge could settle what is asked.
    grantable: bool,
    profile: Profile,
    reasons: Vec<Reason>,
}

#[derive(Deserialize)]
struct Line {
    command: String,
}

pub async fn run(context: &Context, command: Option<&str>, cwd: Option<PathBuf>, profile: Option<Profile>) -> Done {
    let cwd = std::path::absolute(cwd.unwrap_or_else(|| ".".into()))
        .map_err(|error| Error::invalid(format!("Cannot tell which folder is meant: {error}")))?;
    let in_force = context.call::<Profile>("triage.profile", json!({}));
    let profile = match profile {
        Some(profile) => profile,
        None => in_force.await.unwrap_or(Profile::Standard),
    };
    let rater = Rater::new(context.home.folder().to_owned(), std::env::home_dir().unwrap_or_default());
    let surroundings = rater.context(&cwd, &rater.project(&cwd, None), profile);
    let check = |command: &str| {
        let verdict = sayso_triage::judge_command(command, &surroundings);
        let grantable = verdict.layer == Layer::Undecided && verdict.risk != Risk::High;
        let word = if verdict.layer == Layer::Safe { "auto" } else { "ask" };
        Checked { verdict: word, risk: verdict.risk, grantable, profile, reasons: verdict.reasons }
    };
    match command {
        Some(command) => context.show(&check(command), |checked| explain(command, checked)),
        None => batch(check, profile)?,
    }
    Ok(())
}

/// A line that cannot be read still gets its line out, so that the two stay in step.
fn batch(check: impl Fn(&str) -> Checked, profile: Profile) -> Done {
    let mut unreadable = Vec::new();
    for (number, line) in (1..).zip(std::io::stdin().lock().split(b'\n')) {
        let line = line.map_err(|error| Error::failed(format!("Cannot read line {number}: {error}")))?;
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice::<Line>(line) {
            Ok(line) => print_json(&check(&line.command)),
            Err(_) if line.is_empty() => {}
            Err(error) => {
                let cause = error.to_string().replace("at line 1 column", "at column");
                let text = format!("Line {number} is not a JSON object with a “command”, in UTF-8: {cause}");
                let reason = Reason {
                    rule: "unreadable".into(),
                    risk: Risk::High,
                    text: text.clone(),
                    detail: None,
                    span: None,
                };
                print_json(&Checked {
                    verdict: "ask",
                    risk: Risk::High,
                    grantable: false,
                    profile,
                    reasons: vec![reason],
                });
                unreadable.push(text);
            }
        }
    }
    if unreadable.is_empty() { Ok(()) } else { Err(Stop::new(Exit::Error, unreadable.join("\n"))) }
}

fn explain(command: &str, checked: &Checked) -> String {
    let mut lines = vec![format!("{} ({} risk, profile {})", checked.verdict, checked.risk, checked.profile)];
    for reason in &checked.reasons {
        let detail = reason.detail.as_ref().map(|detail| format!(" {detail}")).unwrap_or_default();
        lines.push(format!(
            "  {:<7} {}",
            reason.risk,
            text::visible_line(&format!("{}{detail} [{}]", reason.text, reason.rule))
        ));
        if let Some(span) = reason.span {
            let part: String = command.chars().take(span.end as usize).skip(span.start as usize).collect();
            lines.push(format!("          │ {}", text::visible_line(&text::shorten(&part, 100))));
        }
    }
    lines.join("\n")
}
