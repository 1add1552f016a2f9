//! The running processes, with what is needed to find their terminals.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(not(target_os = "linux"))]
#[path = "other.rs"]
mod system;

use std::path::PathBuf;

use crate::{Attempt, Variables, blocking};

/// Bounds a walk, since on Windows a reused pid can make parents form a loop.
const MOST_ANCESTORS: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    /// Without its folder or `.exe`.
    pub name: String,
    /// Its controlling terminal, such as `/dev/pts/3`. Windows has none.
    pub tty: Option<String>,
}

/// How a process was started. Empty where the system does not say.
#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub variables: Variables,
}

pub struct Processes(pub Vec<Process>);

impl Processes {
    pub(crate) async fn read() -> Attempt<Self> {
        blocking(|| system::all().map(Self).map_err(|error| format!("The processes could not be listed: {error}.")))
            .await
    }

    /// The process and then its ancestors, nearest first.
    pub fn lineage(&self, pid: u32) -> Vec<&Process> {
        let find = |pid| self.0.iter().find(|process| process.pid == pid);
        std::iter::successors(find(pid), |child| find(child.parent).filter(|parent| parent.pid != child.pid))
            .take(MOST_ANCESTORS)
            .collect()
    }

    /// How many tabs and panes a terminal program has open.
    pub fn terminals_of(&self, host: &Process) -> usize {
        let children = self.0.iter().filter(|child| child.parent == host.pid && child.tty != host.tty);
        children.filter_map(|child| child.tty.as_ref()).collect::<std::collections::HashSet<_>>().len()
    }
}

impl Launch {
    pub(crate) async fn of(pid: u32) -> Self {
        blocking(move || Ok(system::launch(pid))).await.unwrap_or_default()
    }

    /// A server is best spoken to by its own program, which is of its version and need not be on the PATH.
    pub(crate) fn program_or(&self, name: &str) -> PathBuf {
        self.program.clone().unwrap_or_else(|| name.into())
    }

    fn new(program: Option<PathBuf>, arguments: Vec<String>, environment: Vec<String>) -> Self {
        let pairs = environment.iter().filter_map(|pair| pair.split_once('='));
        let wanted = pairs.filter(|(name, _)| sayso_model::TERMINAL_VARIABLES.contains(name));
        let variables = wanted.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Self { program: program.filter(|program| program.is_file()), arguments, variables }
    }
}
