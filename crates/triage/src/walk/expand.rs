//! Turns a word into the arguments that it stands for: braces, `~`, variables, substitutions, splitting, globs.

use std::rc::Rc;

use super::{State, Walk, state::unknown};
use crate::{
    arg::{Arg, MARKS, TOKEN, UNKNOWN},
    paths::{Access, resolve::expand_glob},
    shell::{Piece, Place, Word, is_name},
    verdict::Finding,
    wildcard::{Atom, GLOB_SIGNS, expand_braces},
};

const MAX_BRACE_STEPS: usize = 256;
const MAX_BRACED_BYTES: usize = 2048;

/// Text that a piece of a word has become.
struct Value {
    text: Rc<str>,
    quoted: bool,
}

#[derive(Default)]
struct Field {
    text: String,
    is_glob: bool,
    /// It stays an argument even if empty, as `""` does.
    is_kept: bool,
}

impl Walk<'_> {
    /// For where a shell neither splits nor globs: assignments, here-documents, `[[ … ]]`.
    pub(super) fn expand_whole(&mut self, word: &Word, state: &mut State) -> Arg {
        let (atoms, values) = self.evaluate(&word.pieces, word.place, state);
        let fields = self.fields(&atoms, &values, false, state);
        Arg { text: fields.into_iter().map(|field| field.text).collect(), place: word.place }
    }

    pub(super) fn expand(&mut self, word: &Word, state: &mut State) -> Vec<Arg> {
        let arg = |text| Arg { text, place: word.place };
        if let Some(text) = word.bare().filter(|text| !text.contains(['{', '~', '*', '?', '['])) {
            self.spend(0, text.len());
            return vec![arg(text.to_owned())];
        }
        let (atoms, values) = self.evaluate(&word.pieces, word.place, state);
        let has_braces = atoms.contains(&Atom::Bare('{'));
        let is_affordable = !has_braces || atoms.len() <= MAX_BRACED_BYTES;
        let Some(choices) = is_affordable.then(|| expand_braces(atoms, MAX_BRACE_STEPS)).flatten() else {
            self.steps_left = 0;
            return Vec::new();
        };
        let mut args = Vec::new();
        for atoms in choices {
            for field in self.fields(&atoms, &values, true, state) {
                if field.is_glob && field.text.contains('/') {
                    // The shell itself lists the folder, whatever the program does with the names.
                    self.access(&arg(field.text.clone()), Access::Mention, state);
                }
                let matches = if field.is_glob { self.glob(&field.text, word.place, state) } else { Vec::new() };
                // The glob itself stays in case it matches more by the time it is used, or in another shell.
                let is_open = matches.is_empty()
                    || field.text.contains("**")
                    || field.text.contains("/.")
                    || field.text.starts_with('.');
                args.extend(matches.into_iter().map(arg));
                args.extend(is_open.then(|| arg(field.text)));
            }
        }
        args
    }

    fn glob(&mut self, glob: &str, place: Place, state: &State) -> Vec<String> {
        let mut matches = Vec::new();
        for folder in state.folders.iter().filter(|_| !glob.contains(MARKS) && glob.len() < 1024) {
            match expand_glob(self.paths.files, folder, glob, &mut self.glob_budget) {
                Some(found) => matches.extend(found),
                None => self.note(Finding::undecided("wide-glob", "Matches more files than Sayso checks.").at(place)),
            }
        }
        matches.into_iter().map(|path| path.replace(MARKS, "\0")).collect()
    }

    fn evaluate(&mut self, pieces: &[Piece], place: Place, state: &mut State) -> (Vec<Atom<usize>>, Vec<Value>) {
        let (mut atoms, mut values) = (Vec::new(), Vec::new());
        for piece in pieces {
            let (text, quoted): (Rc<str>, bool) = match piece {
                Piece::Bare(text) => {
                    atoms.extend(text.chars().map(Atom::Bare));
                    continue;
                }
                Piece::Quoted(text) => (text.as_str().into(), true),
                Piece::Variable { name, quoted } => (self.variable(name, place, state), *quoted && name != "@"),
                Piece::Modified { name, operator, word, quoted } => {
                    (self.modified(name, *operator, word, place, state), *quoted && *operator != '[' && name != "@")
                }
                Piece::Substitution { script, quoted } => {
                    let output = self.node(script, &mut state.clone(), &None);
                    (output.map_or_else(unknown, |output| output.trim_end_matches('\n').into()), *quoted)
                }
                Piece::Process(script) => {
                    self.node(script, &mut state.clone(), &None);
                    ("/dev/fd/0".into(), true)
                }
                Piece::Arithmetic(pieces) => {
                    let expression = Arg { text: self.joined(pieces, place, state), place };
                    self.arithmetic(&expression, state);
                    (TOKEN.to_string().into(), true)
                }
                Piece::Array(words) => {
                    words.iter().for_each(|word| drop(self.expand(word, state)));
                    (unknown(), true)
                }
            };
            atoms.push(Atom::Other(values.len()));
            values.push(Value { text, quoted });
        }
        (atoms, values)
    }

    fn joined(&mut self, pieces: &[Piece], place: Place, state: &mut State) -> String {
        let (atoms, values) = self.evaluate(pieces, place, state);
        self.fields(&atoms, &values, false, state).into_iter().map(|field| field.text).collect()
    }

    fn modified(&mut self, name: &str, operator: char, word: &[Piece], place: Place, state: &mut State) -> Rc<str> {
        let value = self.variable(name, place, state);
        let fallback = Arg { text: self.joined(word, place, state), place };
        if matches!(operator, '-' | '+') {
            self.access(&fallback, Access::Mention, state);
        }
        let is_set = !value.is_empty() && !value.contains(MARKS);
        if is_set && matches!(operator, '-' | '?') { value } else { unknown() }
    }

    fn fields(&mut self, atoms: &[Atom<usize>], values: &[Value], splits: bool, state: &State) -> Vec<Field> {
        let (mut fields, mut field) = (Vec::new(), Field::default());
        let mut at = 0;
        while let Some(atom) = atoms.get(at) {
            at += 1;
            let after_assignment = || field.text.strip_suffix('=').is_some_and(is_name);
            match *atom {
                Atom::Bare('~') if at == 1 || after_assignment() => {
                    let user = atoms[at..].iter().take_while(|atom| **atom != Atom::Bare('/')).count();
                    field.text.push_str(&if user == 0 { self.home(state) } else { unknown() });
                    field.is_kept = true;
                }
                Atom::Bare(character) => {
                    field.is_glob |= GLOB_SIGNS.contains(&character);
                    field.text.push(character);
                }
                Atom::Other(index) if !self.spend(0, values[index].text.len()) => break,
                Atom::Other(index) if values[index].quoted || !splits => {
                    field.text.push_str(&values[index].text);
                    field.is_kept = true;
                }
                Atom::Other(index) => {
                    // Unknown text may hold spaces, and so further arguments.
                    for character in values[index].text.replace(UNKNOWN, "\0 \0").chars() {
                        if matches!(character, ' ' | '\t' | '\n') {
                            fields.push(std::mem::take(&mut field));
                        } else {
                            field.is_glob |= GLOB_SIGNS.contains(&character);
                            field.text.push(character);
                        }
                    }
                }
            }
        }
        fields.push(field);
        fields.retain(|field| field.is_kept || !field.text.is_empty());
        self.spend(fields.len(), atoms.len());
        fields
    }

    pub(super) fn home(&self, state: &State) -> Rc<str> {
        state.variable("HOME").unwrap_or_else(|| self.paths.home().into())
    }
}
