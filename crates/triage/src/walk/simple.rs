//! One simple command: its variables, words and redirects.

use super::{State, Stream, Walk, variables};
use crate::{
    arg::{Arg, FOUND, MARKS, TOKEN, place_of},
    paths::Access,
    shell::{Piece, Redirect, RedirectKind, Word},
    verdict::Finding,
};

/// Each one triples the ways in which a command is read.
const MAX_ELASTIC_WORDS: usize = 3;

impl Walk<'_> {
    pub(super) fn simple(
        &mut self,
        words: &[Word],
        redirects: &[Redirect],
        state: &mut State,
        input: &Stream,
    ) -> Stream {
        let (assignments, words) = words.split_at(words.iter().take_while(|word| word.assigns().is_some()).count());
        let name = words.first().and_then(Word::bare).unwrap_or_default();
        let (mut args, mut elastic) = (Vec::new(), Vec::new());
        for word in words {
            if name == "[[" || (word.assigns().is_some() && variables::declares(name)) {
                args.push(self.expand_whole(word, state));
                continue;
            }
            let is_unquoted = |piece: &Piece| {
                matches!(piece, Piece::Variable { quoted: false, .. } | Piece::Substitution { quoted: false, .. })
            };
            let is_split = word.pieces.iter().any(is_unquoted);
            for arg in self.expand(word, state) {
                if is_split
                    && (arg.text.contains(FOUND)
                        || (!arg.text.is_empty() && arg.text.chars().all(|mark| mark == TOKEN)))
                {
                    elastic.push(args.len());
                }
                args.push(arg);
            }
        }
        let input = self.redirects(redirects, state, input);
        if args.is_empty() {
            assignments.iter().for_each(|word| self.assignment(word, false, state));
            return None;
        }
        self.other_readings(&args, &elastic, state, &input);
        let output = match assignments {
            [] => self.call(&args, state, &input),
            _ => self.call_with_variables(assignments, &args, state, &input),
        };
        // What is printed may have gone elsewhere, which only marks allow for.
        output.filter(|output| redirects.is_empty() || output.contains(MARKS))
    }

    /// An unquoted `$(…)` can come to no word or to several, which moves every word after it.
    fn other_readings(&mut self, args: &[Arg], elastic: &[usize], state: &State, input: &Stream) {
        let Some((&at, earlier)) = elastic.split_last() else { return };
        if elastic.len() > MAX_ELASTIC_WORDS {
            let finding =
                Finding::undecided("unknown-argument", "Has arguments that are not known until the command runs.");
            return self.note(finding.at(place_of(args)));
        }
        self.other_readings(args, earlier, state, input);
        let without = [&args[..at], &args[at + 1..]].concat();
        let doubled = args[at].text.contains(FOUND).then(|| [&args[..=at], &args[at..]].concat());
        for reading in [without].into_iter().chain(doubled) {
            self.call(&reading, &mut state.clone(), input);
            self.other_readings(&reading, earlier, state, input);
        }
    }

    /// Returns what the command reads from then on.
    pub(super) fn redirects(&mut self, redirects: &[Redirect], state: &mut State, input: &Stream) -> Stream {
        let mut input = input.clone();
        for redirect in redirects {
            if redirect.kind == RedirectKind::Text {
                let text = self.expand_whole(&redirect.target, state).text;
                input = redirect.is_input.then_some(text);
                continue;
            }
            input = input.filter(|_| !redirect.is_input);
            for target in self.expand(&redirect.target, state) {
                let is_descriptor = target.text.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit());
                let target = Arg { place: redirect.place, ..target };
                match redirect.kind {
                    RedirectKind::Duplicate if is_descriptor => {}
                    RedirectKind::Read => self.access(&target, Access::Read, state),
                    _ => self.access(&target, Access::Write, state),
                }
            }
        }
        input
    }
}
