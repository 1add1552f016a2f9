//! The start of an agent's message, as plain text. The window does the same in `ui/src/text/opening.ts`.

/// The first line of a Markdown text that says something, without its markup. A heading is the last resort.
pub(crate) fn opening_of(markdown: &str) -> Option<String> {
    let says_something = |line: &&str| !line.is_empty() && !line.starts_with("```") && !line.starts_with("---");
    let mut lines = markdown.lines().map(str::trim).filter(says_something);
    let line = lines.clone().find(|line| heading(line).is_none()).or_else(|| lines.next())?;
    let words = heading(line).or_else(|| line.strip_prefix(['-', '*', '>'])?.strip_prefix(' '));
    Some(without_spans(words.unwrap_or(line).trim_start()))
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

fn without_spans(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some(first) = rest.chars().next() {
        let (kept, after) =
            span(rest, "`").or_else(|| span(rest, "**")).unwrap_or_else(|| rest.split_at(first.len_utf8()));
        plain.push_str(kept);
        rest = after;
    }
    plain
}

/// What is between two `mark`s at the start of `text`, and what follows them.
fn span<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let text = text.strip_prefix(mark)?;
    let (inside, rest) = text.split_at(text.find(&mark[..1]).filter(|end| *end > 0)?);
    Some((inside, rest.strip_prefix(mark)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_opens_with_its_first_words_and_no_markup() {
        for (markdown, opening) in [
            ("## Summary\n\nThe `api` package is **ready**.", Some("The api package is ready.")),
            ("# Done", Some("Done")),
            ("- Ran `ls **/a/**`", Some("Ran ls **/a/**")),
            ("```sh\nmake all\n```", Some("make all")),
            ("#12 已**修复**, 2 ** 3 and a lone `", Some("#12 已修复, 2 ** 3 and a lone `")),
            (" \n", None),
        ] {
            assert_eq!(opening_of(markdown).as_deref(), opening);
        }
    }
}
