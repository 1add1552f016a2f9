//! Requests and previews, for people at a terminal. A field that should be one line is kept to one.

use std::fmt::Write;

use sayso_model::{
    Actor, HistoryEntry, Machine, Preview, Question, Request, RequestDetail, State, Subject, Timestamp,
    text::{short_id, visible_line},
};

pub fn time(at: Timestamp) -> String {
    at.with_timezone(&chrono::Local).format("%Y-%m-%d %H:%M:%S").to_string()
}

/// Columns padded to their widest cell. `empty` stands in for a table without rows.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>, empty: &str) -> String {
    let mut lines = vec![header.map(str::to_owned)];
    lines.extend(rows.into_iter().map(|row| row.map(|cell| visible_line(&cell))));
    if lines.len() == 1 {
        return empty.to_owned();
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
    let line = |cells: &[String; N]| {
        let padded = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:<width$}", width = width.min(60)));
        format!("{}\n", padded.collect::<Vec<_>>().join("  ").trim_end())
    };
    lines.iter().map(line).collect()
}

fn machine_name(machine: &Machine) -> String {
    format!("{}{}", machine.name, if machine.reachable { "" } else { " (unreachable)" })
}

/// These names, after that of the machine if it is another.
pub fn on_machine<'a>(machine: &Option<Machine>, names: impl IntoIterator<Item = &'a String>) -> String {
    machine.iter().map(machine_name).chain(names.into_iter().cloned()).collect::<Vec<_>>().join(" · ")
}

/// An open command is never cut, since it can be allowed from what this shows.
pub fn requests(requests: &[Request], empty: &str) -> String {
    let row = |Request { row, body, .. }: &Request| {
        [
            short_id(&row.id).to_owned(),
            row.state.to_string(),
            row.risk.map_or_else(|| row.subject_kind.to_string(), |risk| risk.to_string()),
            on_machine(&row.machine, row.project.iter().chain([&row.asker])),
            if row.state == State::Open { body.subject.describe(row.cwd.as_deref()) } else { row.summary.clone() },
        ]
    };
    table(["ID", "STATE", "RISK", "FROM", "REQUEST"], requests.iter().map(row), empty)
}

pub fn actor(actor: &Actor) -> String {
    actor.phrase().unwrap_or_else(|| match actor.kind {
        sayso_model::ActorKind::Agent => "by the agent".to_owned(),
        _ => "by Sayso".to_owned(),
    })
}

pub fn detail(RequestDetail { request, history }: &RequestDetail) -> String {
    let Request { row, body, .. } = request;
    let mut out = String::new();
    let state = row.cancel_reason.map_or_else(|| row.state.to_string(), |reason| format!("{} ({reason})", row.state));
    let fields = [
        ("Request", Some(row.id.clone())),
        ("State", Some(state)),
        ("Risk", row.risk.map(|risk| risk.to_string())),
        ("Machine", row.machine.as_ref().map(machine_name)),
        ("From", Some(row.asker.clone())),
        ("Session", row.session_title.clone().or(row.session_id.clone())),
        ("Folder", row.cwd.clone()),
        ("Branch", row.branch.clone()),
        ("Action", row.action.clone()),
        ("Its words", body.requester_words.as_ref().map(|words| format!("“{words}” (not checked by Sayso)"))),
        ("Result", request.result.as_ref().map(ToString::to_string)),
    ];
    for (label, value) in fields {
        if let Some(value) = value {
            let _ = writeln!(out, "{label:<10} {}", visible_line(&value));
        }
    }
    let _ = writeln!(out, "\n{}\n", indent(&subject(request)));
    if let Some(brief) = &body.brief {
        let limits = brief.limits.iter().map(|limit| ("Your limit", limit));
        let words = [("Background", &brief.background), ("It advises", &brief.recommendation)];
        let words = words.into_iter().filter_map(|(label, words)| Some((label, words.as_ref()?)));
        for (label, value) in [("Room", &brief.topic)].into_iter().chain(words).chain(limits) {
            let _ = writeln!(out, "{label:<10} {}", visible_line(value));
        }
    }
    for reason in &body.reasons {
        let detail = reason.detail.as_deref().unwrap_or_default();
        let _ = writeln!(out, "{:<10} {} {}", reason.risk, visible_line(&reason.text), visible_line(detail));
    }
    out.extend(body.preview.as_ref().map(preview));
    if row.state == State::Open && !body.choices.is_empty() {
        let labels: Vec<&str> = body.choices.iter().map(|choice| choice.label.as_str()).collect();
        let _ = writeln!(out, "\nTakes: {}. See `sayso reply --help`.", labels.join(", "));
    }
    let entry = |entry: &HistoryEntry| {
        [time(entry.at), entry.event.to_string(), actor(&entry.actor), entry.note.clone().unwrap_or_default()]
    };
    format!("{out}\n{}", table(["WHEN", "WHAT", "WHO", "WHY"], history.iter().map(entry), ""))
}

fn subject(Request { row, body, .. }: &Request) -> String {
    let description = body.subject.describe(row.cwd.as_deref());
    let input = serde_json::to_string_pretty(&body.input).unwrap_or_default();
    match &body.subject {
        Subject::Questions { questions } => questions.iter().map(question).collect::<Vec<_>>().join("\n"),
        Subject::Plan { markdown } => markdown.clone(),
        Subject::Action { why_it_asks, .. } => format!("{description}\n{why_it_asks}\n{input}"),
        Subject::Command { .. } => description,
        Subject::Edit { .. } if body.preview.is_some() => description,
        _ => format!("{description}\n{input}"),
    }
}

fn question(question: &Question) -> String {
    let mut out = format!("{}{}\n", question.text, if question.multiple { " (choose any)" } else { "" });
    for (number, option) in (1..).zip(&question.options) {
        let description = option.description.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        let key = option.key.clone().unwrap_or_else(|| format!("{number}"));
        let _ = writeln!(out, "  {}", visible_line(&format!("{key}. {}{description}", option.label)));
    }
    out.extend(question.context.as_ref().map(|context| format!("\n{context}\n")));
    out
}

/// Sets an agent's text off from ours, so that none of its lines can pass for one of Sayso's.
fn indent(text: &str) -> String {
    text.trim_end_matches('\n').split('\n').map(|line| format!("  │ {line}")).collect::<Vec<_>>().join("\n")
}

pub fn preview(preview: &Preview) -> String {
    let mut out = String::new();
    let targets = preview.targets.iter().filter(|_| preview.files.is_empty());
    for line in targets.chain(&preview.steps) {
        let _ = writeln!(out, "{}", visible_line(line));
    }
    for file in &preview.files {
        let executable = if file.executable { ", executable" } else { "" };
        let _ = writeln!(
            out,
            "\n{} ({}{executable}, +{} -{})",
            visible_line(&file.path),
            file.kind,
            file.added,
            file.removed
        );
        out.extend(file.note.as_ref().map(|note| format!("{}\n", visible_line(note))));
        for hunk in &file.hunks {
            let first = hunk.first().and_then(|line| line.new.or(line.old)).unwrap_or(1);
            let _ = writeln!(out, "@@ line {first}");
            out.extend(hunk.iter().map(|line| format!("{} {}\n", line.sign(), line.parts.concat())));
        }
    }
    out
}
