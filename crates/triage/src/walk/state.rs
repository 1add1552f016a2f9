//! What the shell may hold at one point of a script.

use std::{collections::BTreeMap, rc::Rc};

use crate::arg::UNKNOWN;

const MAX_FOLDERS: usize = 6;
const MAX_VARIABLES: usize = 64;
const MAX_VALUE_BYTES: usize = 16 * 1024;

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    /// Every folder that the shell may be in, if the last command succeeded.
    pub folders: Vec<Rc<str>>,
    /// Where it stayed, if the last command was a `cd` that failed.
    pub folders_on_failure: Vec<Rc<str>>,
    variables: Rc<BTreeMap<String, Rc<str>>>,
    /// More variables were set than are kept, so none is known.
    overflowed: bool,
}

impl State {
    pub fn new(folder: &str) -> Self {
        Self {
            folders: vec![folder.into()],
            folders_on_failure: Vec::new(),
            variables: Rc::default(),
            overflowed: false,
        }
    }

    /// `None` if the script has not set it.
    pub fn variable(&self, name: &str) -> Option<Rc<str>> {
        if self.overflowed { Some(unknown()) } else { self.variables.get(name).cloned() }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.overflowed |= self.variables.len() >= MAX_VARIABLES || name.len() > 256;
        if !self.overflowed {
            let value = if value.len() > MAX_VALUE_BYTES { unknown() } else { value.into() };
            Rc::make_mut(&mut self.variables).insert(name.to_owned(), value);
        }
    }

    /// A new shell inherits only what was exported, which is not tracked.
    pub fn for_new_shell(&self) -> Self {
        let variables = self.variables.keys().map(|name| (name.clone(), unknown())).collect();
        Self { variables: Rc::new(variables), ..self.clone() }
    }

    /// From here on it is not known whether the last command succeeded.
    pub fn settle(&mut self) {
        let stayed = std::mem::take(&mut self.folders_on_failure);
        self.add_folders(&stayed);
    }

    /// Allows for the script having gone the other way too.
    pub fn merge(&mut self, other: &Self) {
        self.settle();
        self.add_folders(&other.folders);
        self.add_folders(&other.folders_on_failure);
        self.overflowed |= other.overflowed;
        if !Rc::ptr_eq(&self.variables, &other.variables) {
            let ours = self.variables.clone();
            for name in ours.keys().chain(other.variables.keys()) {
                if ours.get(name) != other.variables.get(name) {
                    self.set(name, &unknown());
                }
            }
        }
    }

    fn add_folders(&mut self, more: &[Rc<str>]) {
        for folder in more {
            let folder = if self.folders.len() < MAX_FOLDERS || self.folders.contains(folder) {
                folder.clone()
            } else {
                unknown()
            };
            if !self.folders.contains(&folder) {
                self.folders.push(folder);
            }
        }
    }
}

pub fn unknown() -> Rc<str> {
    UNKNOWN.to_string().into()
}
