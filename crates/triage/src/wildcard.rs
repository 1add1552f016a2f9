//! Wildcards and braces, in time that never grows exponentially.

pub const GLOB_SIGNS: [char; 3] = ['*', '?', '['];

/// A longer glob is taken to match everything.
const MAX_GLOB_BYTES: usize = 255;

/// Whether `text` fits a pattern in which only `*` is special.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let skip_past = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
    rest.and_then(|rest| middle.split('*').try_fold(rest, skip_past)).is_some()
}

/// Whether a shell's glob may match a file's name. Letter case is ignored, and `[…]` stands for any one character.
pub fn glob_fits(glob: &str, name: &str) -> bool {
    if glob.len() > MAX_GLOB_BYTES {
        return true;
    }
    let name: Vec<char> = name.chars().collect();
    // `reached[n]`: the glob so far can stand for the first `n` characters.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    let mut rest = glob;
    while let Some(sign) = rest.chars().next().filter(|_| reached.contains(&true)) {
        rest = &rest[sign.len_utf8()..];
        let class_end = (sign == '[').then(|| class_length(rest)).flatten();
        rest = &rest[class_end.unwrap_or(0)..];
        if sign == '*' {
            (1..reached.len()).for_each(|n| reached[n] |= reached[n - 1]);
            continue;
        }
        for n in (0..name.len()).rev() {
            reached[n + 1] = reached[n] && (sign == '?' || class_end.is_some() || sign.eq_ignore_ascii_case(&name[n]));
        }
        reached[0] = false;
    }
    reached[name.len()]
}

/// The length of a class after its `[`, with the `]`.
fn class_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let first = usize::from(text.starts_with(['!', '^']));
    let mut at = first;
    while *bytes.get(at)? != b']' || at == first {
        let named =
            if bytes[at] == b'[' { text[at..].find(":]").filter(|_| bytes.get(at + 1) == Some(&b':')) } else { None };
        at += named.map_or(1, |length| length + 2);
    }
    Some(at + 1)
}

/// One character of a word, or something else that braces carry along unread.
#[derive(Clone, Copy, PartialEq)]
pub enum Atom<T> {
    Bare(char),
    Other(T),
}

/// The words that `a{b,c}` stands for, or `None` past `limit` steps. A range of numbers is cut down to its ends.
pub fn expand_braces<T: Copy + PartialEq>(word: Vec<Atom<T>>, limit: usize) -> Option<Vec<Vec<Atom<T>>>> {
    let (mut done, mut waiting) = (Vec::new(), vec![word]);
    for _ in 0..limit {
        let Some(word) = waiting.pop() else { return Some(done) };
        match first_braces(&word) {
            None => done.push(word),
            Some((open, close, choices)) => {
                waiting.extend(choices.iter().rev().map(|choice| [&word[..open], choice, &word[close + 1..]].concat()));
            }
        }
    }
    None
}

type Braces<T> = (usize, usize, Vec<Vec<Atom<T>>>);

/// The innermost pair that expands. Going from the inside out repeats some words, and misses none.
fn first_braces<T: Copy + PartialEq>(word: &[Atom<T>]) -> Option<Braces<T>> {
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for (at, atom) in word.iter().enumerate() {
        match atom {
            Atom::Bare('{') => open.push((at, Vec::new())),
            Atom::Bare(',') => open.last_mut().into_iter().for_each(|(_, commas)| commas.push(at)),
            Atom::Bare('}') => {
                let Some((start, commas)) = open.pop() else { continue };
                let edges = [&[start], &commas[..], &[at]].concat();
                let choices = match commas.len() {
                    0 => range(&word[start + 1..at]),
                    _ => Some(edges.windows(2).map(|pair| word[pair[0] + 1..pair[1]].to_vec()).collect()),
                };
                if let Some(choices) = choices {
                    return Some((start, at, choices));
                }
            }
            _ => {}
        }
    }
    None
}

fn range<T>(inside: &[Atom<T>]) -> Option<Vec<Vec<Atom<T>>>> {
    let bare = |atom: &Atom<T>| if let Atom::Bare(character) = atom { Some(*character) } else { None };
    let text: String = inside.iter().take(64).map(bare).collect::<Option<_>>()?;
    let mut ends = text.split("..");
    let (from, to) = (ends.next()?, ends.next()?);
    if from.parse::<i64>().is_ok() && to.parse::<i64>().is_ok() {
        return Some([from, to].map(|end| end.chars().map(Atom::Bare).collect()).into());
    }
    let (from, to) = (from.parse::<char>().ok()?, to.parse::<char>().ok()?);
    let letters = (from.min(to)..=from.max(to)).map(|letter| vec![Atom::Bare(letter)]);
    (from.is_ascii() && to.is_ascii()).then(|| letters.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(fits("test:*", "test:unit") && fits("*a*b*", "xaxbx") && fits("*", ""));
        assert!(!fits("a*a", "a") && !fits("*a*b*", "ba"));
    }

    #[test]
    fn a_glob_errs_towards_matching() {
        assert!(glob_fits(".[a-e]n?", ".env") && glob_fits(".E*", ".env") && glob_fits(".[[:alpha:]]nv", ".env"));
        assert!(!glob_fits("*.rs", ".env") && !glob_fits(".e[", ".env"));
    }
}
