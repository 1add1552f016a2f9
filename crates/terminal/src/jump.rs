//! Gathers the facts about a process's terminal, and carries out the way there.

use std::{path::Path, pin::Pin};

use crate::{
    Arrival, Attempt, Miss, System, Variables, editor,
    plan::{self, Facts, Plan, Step},
    processes::{Launch, Processes},
    seat::{Host, Seat},
    tmux, windows, zellij,
};

/// A multiplexer can be attached from within itself.
const DEEPEST: u8 = 4;

pub struct Search<'a> {
    pub processes: Processes,
    folder: Option<&'a Path>,
}

type Pending<'a> = Pin<Box<dyn Future<Output = Result<Arrival, Miss>> + Send + 'a>>;

impl<'a> Search<'a> {
    /// `folder` is the session's, by which an editor's window can be found.
    pub async fn start(folder: Option<&'a str>) -> Attempt<Self> {
        Ok(Self { processes: Processes::read().await?, folder: folder.map(Path::new) })
    }

    /// `reported` is what the process's own hooks saw. `depth` counts the multiplexers passed so far.
    pub fn go_to(&self, pid: u32, reported: Variables, depth: u8) -> Pending<'_> {
        Box::pin(async move {
            let seat = Seat::of(pid, &self.processes, System::THIS)?;
            let mut variables = Launch::of(pid).await.variables;
            variables.extend(reported);
            let launch = Launch::of(seat.holder.pid).await;
            match seat.host {
                _ if depth > DEEPEST => Err("It is nested too deep in other terminals.".into()),
                Host::Tmux => tmux::show(self, &seat, &launch, &variables, depth).await,
                Host::Zellij => zellij::show(self, &launch, &variables, depth).await,
                _ => self.raise(seat, launch, variables).await,
            }
        })
    }

    /// Goes on from a pane that is selected to the terminal of a client that shows it.
    pub async fn beyond_pane(&self, place: String, clients: &[u32], depth: u8) -> Arrival {
        let mut why = None;
        for client in clients {
            match self.go_to(*client, Variables::new(), depth + 1).await {
                Ok(outer) => return Arrival { place: format!("{place}, in {}", outer.place), caveat: outer.caveat },
                Err(miss) => why = why.or(Some(miss.reason)),
            }
        }
        let caveat = format!("The pane is selected, but its window was not raised. {}", why.unwrap_or_default());
        Arrival { place, caveat: Some(caveat.trim_end().to_owned()) }
    }

    async fn raise(&self, seat: Seat, launch: Launch, variables: Variables) -> Result<Arrival, Miss> {
        // A terminal hands its own display down, unless a shell's start-up file changes it.
        let display = variables.get("DISPLAY").or(launch.variables.get("DISPLAY")).cloned();
        let facts = Facts {
            system: System::THIS,
            terminals: self.processes.terminals_of(&seat.holder),
            windows: windows::list(display.clone()).await,
            folder: self.folder.map(Path::to_owned),
            open_folders: match seat.host {
                Host::Editor(editor) => editor::open_folders(editor).await,
                _ => Vec::new(),
            },
            seat,
            variables,
            launch,
        };
        let mut reasons = Vec::new();
        for way in plan::ways(&facts) {
            match follow(way, &display).await {
                Ok(arrival) => return Ok(arrival),
                Err(reason) => reasons.push(reason),
            }
        }
        Err(reasons.join(" ").into())
    }
}

async fn follow(way: Attempt<Plan>, display: &Option<String>) -> Attempt<Arrival> {
    let Plan { steps, place, caveat } = way?;
    for step in steps {
        match step {
            Step::Run(invocation) => drop(invocation.run().await?),
            Step::Raise(window) => windows::raise(display.clone(), window).await?,
        }
    }
    Ok(Arrival { place, caveat })
}
