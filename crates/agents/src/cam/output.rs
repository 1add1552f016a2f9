//! A terminal's text, made fit to read. What is left out here is left out for the eye only: `screen` has all of it.

use super::screen;

const LONGEST_LINE: usize = 1_000;
const SPINNERS: [char; 5] = ['✻', '✽', '✶', '✳', '✢'];
const UNITS: [&str; 14] = ["b", "kb", "mb", "gb", "kib", "mib", "gib", "k", "m", "s", "ms", "h", "it", "eta"];

/// Without escape codes, spinners and progress bars.
pub(super) fn last_lines(raw: &str, count: usize) -> String {
    let mut lines = screen::rows(raw);
    lines.retain(|line| !is_only_progress(line));
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let kept = lines[end.saturating_sub(count)..end].iter().skip_while(|line| line.is_empty());
    kept.map(|line| sayso_model::text::shorten(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n")
}

pub(super) fn is_spinner(mark: char) -> bool {
    matches!(mark, '\u{2801}'..='\u{28FF}' | '◐'..='◓') || SPINNERS.contains(&mark)
}

/// A bar with its figures, or a spinner with plain words. A command can hold a bar too.
pub(super) fn is_only_progress(line: &str) -> bool {
    if let Some(caption) = line.trim_start().strip_prefix(is_spinner) {
        return !caption.contains(|mark: char| mark.is_ascii_punctuation() && !".,:()%'".contains(mark));
    }
    let is_block = |mark: char| matches!(mark, '\u{2588}'..='\u{258F}' | '░' | '▒' | '▓' | '▰' | '▱' | '■' | '□');
    let is_bar = |inside: &str| {
        inside.len() >= 5 && inside.contains(['=', '#', '>']) && inside.chars().all(|mark| "=#>-. ".contains(mark))
    };
    let has_bar = line.split(['[', '|']).skip(1).any(|rest| is_bar(rest.split(']').next().unwrap_or(rest)))
        || (line.contains('%') && ["━━━", "#####", "====="].iter().any(|bar| line.contains(bar)))
        || line.matches(is_block).count() >= 4;
    let is_figure = |mark: char| mark.is_ascii_digit() || is_block(mark) || " []()|=#<>-.,:%/━╸╺".contains(mark);
    let mut words = line.split(is_figure).filter(|word| !word.is_empty());
    let is_a_unit = |word: &str| UNITS.contains(&word.to_lowercase().as_str());
    let is_plain = |word: &str| word.chars().all(|mark| mark.is_alphanumeric() || matches!(mark, '_' | '…'));
    // As in “Downloading”, with which no command starts.
    let is_an_activity =
        |word: &str| word.starts_with(char::is_uppercase) && word.trim_end_matches('…').ends_with("ing");
    let has_caption = words.clone().next().is_some_and(is_an_activity) && !line.contains(" -");
    has_bar && !line.contains(" /") && words.all(|word| is_a_unit(word) || (has_caption && is_plain(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_goes_with_its_caption_and_never_with_a_command() {
        for bar in ["[====>  ] 61%", "Building [=====>  ] 45/120: serde_json", "Downloading… ████░░░░ 50% 3 MB/s"]
        {
            assert!(is_only_progress(bar), "{bar}");
        }
        for command in ["rm -rf build [=====] 100%", "Building [=====] | rm -rf build", "Building [=====]; reboot"] {
            assert!(!is_only_progress(command), "{command}");
        }
    }
}
