//! What every command shares: the way to the inbox, the way to the terminal, and the exit codes.

use std::{io::Write, process::ExitCode};

use sayso_host::{Launcher, Options, Role};
use sayso_ipc::{Client, Home, Origin};
use sayso_model::{Error, ErrorCode, Outcome, text};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Error = 1,
    Usage = 2,
    /// By a policy, or by the person.
    Refused = 3,
    /// Queued for approval, or still open at the timeout.
    Pending = 4,
    /// This and the following are ClawRoom's, for `sayso room`.
    OwnerAskPending = 5,
    TimedOut = 6,
    NotYourTurn = 7,
}

/// Why a command did not get done.
#[derive(Debug)]
pub struct Stop {
    pub exit: Exit,
    pub message: String,
    /// What `--json` prints all the same.
    pub json: Option<Value>,
}

pub type Done<T = ()> = Result<T, Stop>;

impl Stop {
    pub fn new(exit: Exit, message: impl Into<String>) -> Self {
        Self { exit, message: message.into(), json: None }
    }

    pub fn with_json(self, json: &impl Serialize) -> Self {
        Self { json: serde_json::to_value(json).ok(), ..self }
    }

    pub fn report(self, as_json: bool) -> ExitCode {
        if let Some(json) = self.json.filter(|_| as_json) {
            print_json(&json);
        }
        if !self.message.is_empty() {
            tell(&format!("sayso: {}", self.message));
        }
        ExitCode::from(self.exit as u8)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::new(if error.code == ErrorCode::Refused { Exit::Refused } else { Exit::Error }, error.message)
    }
}

pub struct Context {
    pub home: Home,
    pub client: Client,
    pub json: bool,
}

impl Context {
    pub fn new(json: bool) -> Done<Self> {
        let home = Home::locate()?;
        Ok(Self { client: Client::new(home.clone(), Origin::from_environment()), home, json })
    }

    pub fn host_options(&self) -> Done<Options> {
        let cli =
            std::env::current_exe().map_err(|error| Error::failed(format!("Cannot find my own path: {error}")))?;
        Ok(Options { home: self.home.clone(), role: Role::Serve, cli })
    }

    /// After a move, any command brings the hooks back. `doctor` reports a launcher that stays broken.
    pub fn mend_launcher(&self) {
        if Launcher::of(&self.home).is_broken()
            && let Ok(options) = self.host_options()
        {
            let _ = options.refresh_launcher();
        }
    }

    pub async fn call<T: DeserializeOwned>(&self, action: &str, args: Value) -> Done<T> {
        result_of(self.client.invoke(action, args).await?)
    }

    /// Prints `value` for a program, or what `for_people` makes of it.
    pub fn show<T: Serialize>(&self, value: &T, for_people: impl FnOnce(&T) -> String) {
        if self.json { print_json(value) } else { print(&for_people(value)) }
    }
}

pub fn result_of<T: DeserializeOwned>(outcome: Outcome) -> Done<T> {
    let stop = match &outcome {
        Outcome::Executed { result } => return Ok(T::deserialize(result).map_err(Error::from)?),
        Outcome::Disabled { reason } => Stop::new(Exit::Refused, format!("Refused. {reason}")),
        Outcome::Queued { id } => {
            let id = text::short_id(id);
            Stop::new(Exit::Pending, format!("Queued for approval in the inbox. `sayso show {id}` follows it"))
        }
    };
    Err(stop.with_json(&outcome))
}

/// All that is printed for people passes here, so no agent's text can steer the terminal.
pub fn print(text: &str) {
    write_line(&text::visible(text.trim_end_matches('\n')));
}

/// For stderr.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", text::visible(text));
}

pub fn print_json(value: &impl Serialize) {
    write_line(&text::escape_hidden_in_json(&serde_json::to_string(value).unwrap_or_default()));
}

/// A reader that has gone, as under `| head`, is no error.
pub fn write_line(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
