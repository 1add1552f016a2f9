//! A terminal's text, made fit to read.

use crate::escapes::without_escapes;

const LONGEST_LINE: usize = 1_000;

/// The lines as they were left on screen, without escape codes, spinners and progress bars.
pub(super) fn lines(raw: &str) -> Vec<String> {
    let plain = without_escapes(raw);
    let redrawn = plain.lines().map(|line| line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default());
    redrawn.filter(|line| !shows_progress(line)).map(|line| line.trim_end().to_owned()).collect()
}

pub(super) fn last_lines(raw: &str, count: usize) -> String {
    let lines = lines(raw);
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let kept = lines[end.saturating_sub(count)..end].iter().skip_while(|line| line.is_empty());
    kept.map(|line| sayso_model::text::shorten(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n")
}

fn shows_progress(line: &str) -> bool {
    let is_spinner = |mark: char| matches!(mark, '\u{2801}'..='\u{28FF}' | '✻' | '✽' | '✶' | '✳' | '✢' | '◐'..='◓');
    let is_block = |mark: &char| matches!(mark, '\u{2588}'..='\u{258F}' | '░' | '▒' | '▓' | '▰' | '▱' | '■' | '□');
    let is_bar = |inside: &str| {
        inside.len() >= 5 && inside.contains(['=', '#', '>']) && inside.chars().all(|mark| "=#>-. ".contains(mark))
    };
    let has_bar = line.split(['[', '|']).skip(1).any(|rest| is_bar(rest.split(']').next().unwrap_or(rest)));
    let is_measured = line.contains('%') && ["━━━", "#####", "====="].iter().any(|bar| line.contains(bar));
    line.trim_start().starts_with(is_spinner) || has_bar || is_measured || line.chars().filter(is_block).count() >= 4
}
