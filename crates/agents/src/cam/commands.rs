//! The commands that a yes to a question would run, as far as its text shows them.

use super::{
    frame::{announces_a_command, is_frame},
    screen::{Divider, Line, Screen},
};

const MOST_LINES: usize = 200;
/// Where nothing shows where a prompt begins, so many lines above its question count.
const NEAR_LINES: usize = 8;

pub(super) fn in_prompt(text: &str) -> Vec<String> {
    let screen = Screen::of(text);
    let lines = &screen.lines;
    let question = screen.question().unwrap_or(lines.len().saturating_sub(1));
    let start = screen.prompt_start().max(question.saturating_sub(MOST_LINES));
    let start = lines[start..question].iter().rposition(Line::is_answered).map_or(start, |at| start + at + 1);
    let title = (start..question).find(|at| announces_a_command(&lines[*at].text));
    let near = if screen.opening().is_some() { start } else { start.max(question.saturating_sub(NEAR_LINES)) };

    let mut commands: Vec<String> =
        lines[start..].iter().take(2 * MOST_LINES).flat_map(|line| named(&line.text)).collect();
    // A dialog shows its command bare. A line may be a whole one, or go on from the line above.
    if title.is_some() || screen.asks_vaguely() {
        for block in lines[title.unwrap_or(near)..question].chunk_by(|_, line| line.above == Divider::None) {
            let rows: Vec<&str> = block.iter().map(|line| line.text.as_str()).filter(|row| !is_frame(row)).collect();
            let rows: Vec<&str> = rows.iter().map(|row| row.strip_prefix("$ ").unwrap_or(row)).collect();
            commands.push(rows.join(" "));
            commands.extend(rows.into_iter().map(str::to_owned));
        }
    }
    commands.retain(|command| !is_frame(command));
    commands
}

/// In backticks, after `$ `, or after “run”.
fn named(line: &str) -> Vec<String> {
    let quoted: Vec<&str> = line.split('`').skip(1).step_by(2).collect();
    let lower = line.to_ascii_lowercase();
    let verbs = ["run: ", "run ", "execute: ", "execute ", "command: ", "执行: ", "执行 ", "运行 "];
    let after_verb = verbs.iter().find_map(|verb| {
        let at = lower.find(verb).filter(|at| !lower[..*at].ends_with(|mark: char| mark.is_ascii_alphabetic()))?;
        line[at + verb.len()..].split(['?', '？']).next()
    });
    let named = if quoted.is_empty() { Vec::from_iter(line.strip_prefix("$ ").or(after_verb)) } else { quoted };
    named.into_iter().take(16).map(|command| command.trim().to_owned()).collect()
}
