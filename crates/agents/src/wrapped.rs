//! Compares a command with the rows into which a terminal has broken it.

/// Whether something comes before these rows, if they are the end of the command. A row may end at a space or in
/// the middle of a word. Within a row, spaces count.
pub(crate) fn rest_before(command: &str, rows: &[&str]) -> Option<bool> {
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let command = command.lines().map(spaced).collect::<Vec<_>>().join("\n");
    let rest = rows.iter().rev().try_fold(command.trim(), |rest, row| rest.trim_end().strip_suffix(&spaced(row)))?;
    Some(!rest.is_empty())
}
