//! Which of a question's options a text picks.

use sayso_model::Question;

use super::{
    phrases::{Phrases, SAID, found_in},
    words::{Word, likeness, split},
};

const LEAST_LIKENESS: f64 = 0.75;
/// Other characters with the same pinyin, which may mean something else.
const SAME_SOUND: f64 = 0.99;
/// No name is looked for in more words than this.
const LONGEST_NAME: usize = 24;

#[derive(Debug, PartialEq)]
pub struct Picks {
    /// Indices, in the question's order. One may lie beyond its options.
    pub options: Vec<usize>,
    /// No name had to be guessed, and it was all names, all numbers or all ordinals: "just one second" is neither.
    pub are_exact: bool,
}

#[derive(PartialEq)]
enum Way {
    Name,
    Number,
    Ordinal,
}

struct Pick<'a> {
    way: Way,
    option: usize,
    likeness: f64,
    rest: &'a [Word],
}

/// `None` unless the text is nothing but picks, so "not Postgres" is none.
pub fn picks(text: &str, question: &Question) -> Option<Picks> {
    let words = split(text);
    let names: Vec<_> = question.options.iter().map(|option| names_of(&option.label)).collect();
    let (mut rest, mut picks) = (&words[..], Picks { options: Vec::new(), are_exact: true });
    let mut ways = Vec::new();
    while !rest.is_empty() && !names.is_empty() {
        let named = by_name(rest, &names);
        let between = || SAID.choosing.after(rest).or_else(|| SAID.fillers.after(rest));
        let pick = match (named, by_number(rest), between()) {
            (Some(named), ..) if named.likeness >= SAME_SOUND => named,
            (_, Some(numbered), _) => numbered,
            (_, _, Some(after)) => {
                rest = after;
                continue;
            }
            (Some(named), ..) => named,
            _ if question.multiple && matches!(found_in(&words, [&SAID.all, &SAID.choosing]), Some([true, _])) => {
                return Some(Picks { options: (0..names.len()).collect(), are_exact: true });
            }
            _ => return None,
        };
        picks.options.push(pick.option);
        picks.are_exact &= pick.likeness == 1.0;
        rest = pick.rest;
        ways.push(pick.way);
    }
    ways.dedup();
    // Without 第, "一个" and "两个" are amounts.
    let is_an_amount = ways == [Way::Number] && text.contains('个') && !text.contains('第');
    picks.are_exact &= ways.len() == 1 && !is_an_amount;
    picks.options.sort_unstable();
    picks.options.dedup();
    // A near name may have swallowed a "not".
    let is_negated = !picks.are_exact && SAID.warnings.around(&words).is_some();
    (!picks.options.is_empty() && !is_negated).then_some(picks)
}

/// The label, and the label without what follows in brackets or after a comma, such as "(Recommended)".
fn names_of(label: &str) -> [Vec<Word>; 2] {
    [label, label.split(['(', '（', ',', '，']).next().unwrap_or(label)].map(split)
}

fn by_name<'a>(words: &'a [Word], names: &[[Vec<Word>; 2]]) -> Option<Pick<'a>> {
    let mut candidates: Vec<_> = (1..=words.len().min(LONGEST_NAME))
        .flat_map(|length| {
            let (said, rest) = words.split_at(length);
            let likeness_to = move |name: &[Word]| {
                let is_spelled_alike = spelling(said) == spelling(name);
                likeness(said, name).min(if is_spelled_alike { 1.0 } else { SAME_SOUND })
            };
            names.iter().enumerate().map(move |(option, [whole, short])| Pick {
                way: Way::Name,
                option,
                likeness: likeness_to(whole).max(likeness_to(short)),
                rest,
            })
        })
        .filter(|pick| pick.likeness >= LEAST_LIKENESS)
        .collect();
    candidates
        .sort_by(|one, other| one.likeness.total_cmp(&other.likeness).then(other.rest.len().cmp(&one.rest.len())));
    let best = candidates.pop()?;
    let is_a_tie = |other: &Pick| other.likeness == best.likeness && other.rest.len() == best.rest.len();
    (!candidates.iter().any(is_a_tie)).then_some(best)
}

fn spelling(words: &[Word]) -> String {
    words.iter().map(|word| word.spelling.as_str()).collect()
}

fn by_number(words: &[Word]) -> Option<Pick<'_>> {
    let counted = |spellings: &[Phrases], words| {
        let mut numbers = spellings.iter().enumerate();
        numbers.find_map(|(option, phrases)| {
            Some(Pick { way: Way::Number, option, likeness: 1.0, rest: phrases.after(words)? })
        })
    };
    match SAID.numbered.after(words).map(|rest| SAID.numbered.skip(rest)) {
        Some(rest) => counted(&SAID.numbers, rest).or_else(|| counted(&SAID.homophones, rest)),
        None => counted(&SAID.numbers, words).or_else(|| {
            counted(&SAID.ordinals, words).map(|pick| Pick {
                way: Way::Ordinal,
                rest: SAID.numbered.skip(pick.rest),
                ..pick
            })
        }),
    }
}
