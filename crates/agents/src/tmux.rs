//! Keystrokes for a session that runs in tmux.
//!
//! Invariant: a [`Pane`] is one pane id, and only one exists for it at a time. So between reading its screen and
//! typing, nothing else of Sayso's types there. Drop it as soon as that is done.

use std::{
    collections::BTreeMap,
    process::Stdio,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use sayso_model::{Error, Result, Session, lock};
use tokio::{io::AsyncWriteExt, process::Command, sync::OwnedMutexGuard};

const TMUX_TIME: Duration = Duration::from_secs(5);
const TURN_TIME: Duration = Duration::from_secs(30);
/// An Enter that arrives together with a paste is taken as part of it.
const PAUSE_BEFORE_ENTER: Duration = Duration::from_millis(300);

type Lock = tokio::sync::Mutex<()>;
static LOCKS: Mutex<BTreeMap<(String, String), Weak<Lock>>> = Mutex::new(BTreeMap::new());

pub struct Pane {
    socket: String,
    id: String,
    /// The first process in it. With the id, this tells it from a later pane.
    pid: u32,
    _turn: OwnedMutexGuard<()>,
}

pub struct Cursor {
    /// Counted from the top of the history.
    pub row: usize,
    pub columns_left: usize,
}

impl Pane {
    /// The pane in which this very session runs. Pane ids are reused, and inherited by programs started elsewhere.
    pub async fn of(session: &Session) -> Result<Self> {
        let variable = |name| session.environment.get(name);
        let socket = variable("TMUX").and_then(|tmux| tmux.rsplitn(3, ',').last());
        let id = variable("TMUX_PANE").filter(|id| pane_number(id).is_some());
        let (Some(socket), Some(id), Some(process), false) = (socket, id, session.process, session.unattended) else {
            return Err(Error::unavailable("It does not run in a tmux pane"));
        };
        let pane = Self::take(socket, id).await?;
        let lineage = sayso_ipc::process::lineage(process.pid);
        if lineage.first() != Some(&process) || !lineage.iter().any(|ancestor| ancestor.pid == pane.pid) {
            return Err(Error::unavailable("Its tmux pane now holds another program"));
        }
        Ok(pane)
    }

    /// The oldest pane of the session with exactly this name, on the user's usual server: the one that the session
    /// was started for, whatever was split off later. `None` if the server has no such session.
    pub async fn named(name: &str) -> Result<Option<Self>> {
        // Names are compared here, since tmux would also take one as a prefix, a pattern or an id.
        let panes = run(None, &["list-panes", "-a", "-F", "#{pane_id} #{session_name}"], "").await?;
        let in_session = panes.lines().filter_map(|line| line.split_once(' ')).filter(|(_, session)| *session == name);
        let Some(id) = in_session.map(|(id, _)| id).min_by_key(|id| pane_number(id)) else { return Ok(None) };
        let socket = run(None, &["display-message", "-p", "-t", id, "#{socket_path}"], "").await?;
        Self::take(socket.trim_end_matches('\n'), id).await.map(Some)
    }

    async fn take(socket: &str, id: &str) -> Result<Self> {
        let turn = tokio::time::timeout(TURN_TIME, lock_of(socket, id).lock_owned()).await;
        let turn = turn.map_err(|_| Error::unavailable("Something else is still being typed into its tmux pane"))?;
        let pid = run(Some(socket), &["display-message", "-p", "-t", id, "#{pane_pid}"], "").await?;
        let pid = pid.trim().parse().map_err(|_| Error::unavailable("Its tmux pane is gone"))?;
        Ok(Self { socket: socket.to_owned(), id: id.to_owned(), pid, _turn: turn })
    }

    /// The first process in the pane.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// What tmux sets for a program in this pane, by which [`Self::of`] and the jump find it.
    pub fn environment(&self) -> BTreeMap<String, String> {
        BTreeMap::from([("TMUX".into(), format!("{},0,0", self.socket)), ("TMUX_PANE".into(), self.id.clone())])
    }

    /// The name of the program in the foreground.
    pub async fn program(&self) -> Result<String> {
        Ok(self.run(&["display-message", "-p", "-t", &self.id, "#{pane_current_command}"], "").await?.trim().into())
    }

    pub async fn cursor(&self) -> Result<Cursor> {
        let format = "#{history_size} #{cursor_y} #{cursor_x} #{pane_width}";
        let facts = self.run(&["display-message", "-p", "-t", &self.id, format], "").await?;
        match facts.split_whitespace().flat_map(str::parse).collect::<Vec<usize>>()[..] {
            [above, row, column, width] => Ok(Cursor { row: above + row, columns_left: width.saturating_sub(column) }),
            _ => Err(Error::unavailable("Its tmux pane is gone")),
        }
    }

    /// The settings of its terminal, which a program changes to read a single key or a password.
    pub async fn modes(&self) -> Option<String> {
        let device = self.run(&["display-message", "-p", "-t", &self.id, "#{pane_tty}"], "").await.ok()?;
        let mut stty = command("stty");
        stty.args([if cfg!(target_os = "linux") { "-F" } else { "-f" }, device.trim(), "-g"]).kill_on_drop(true);
        let output = tokio::time::timeout(TMUX_TIME, stty.stdin(Stdio::null()).output()).await.ok()?.ok()?;
        String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
    }

    /// The visible text, with its colours as escape codes.
    pub async fn screen(&self) -> Result<String> {
        self.run(&["capture-pane", "-p", "-e", "-t", &self.id], "").await
    }

    /// The visible text without escape codes. Lines that tmux wrapped are joined again.
    pub async fn text(&self) -> Result<String> {
        self.text_with_history(0).await
    }

    /// As [`Self::text`], beginning so many lines above the screen.
    pub async fn text_with_history(&self, lines: usize) -> Result<String> {
        self.run(&["capture-pane", "-p", "-J", "-S", &format!("-{lines}"), "-t", &self.id], "").await
    }

    /// One key by its tmux name, such as `Enter`, `Escape` or `Down`.
    pub async fn press(&self, key: &str) -> Result<()> {
        self.check_takes_keys().await?;
        self.run(&["send-keys", "-t", &self.id, "--", key], "").await.map(drop)
    }

    /// Literal keys with no Enter, for a menu that acts on a letter or a digit. Line breaks become spaces.
    pub async fn type_keys(&self, text: &str) -> Result<()> {
        self.paste(&on_one_line(text), &[]).await
    }

    /// Pastes the text, with no Enter. A program that does not ask for bracketed paste takes a line break for one.
    pub async fn insert(&self, text: &str) -> Result<()> {
        self.paste(&text.replace("\r\n", "\n"), &["-p"]).await?;
        tokio::time::sleep(PAUSE_BEFORE_ENTER).await;
        Ok(())
    }

    /// The text goes through stdin, so that tmux reads none of it as an option, a key's name or a separator, and
    /// no list of processes shows it.
    async fn paste(&self, text: &str, flags: &[&str]) -> Result<()> {
        check_typable(text)?;
        self.check_takes_keys().await?;
        if text.is_empty() {
            return Ok(());
        }
        let buffer = format!("sayso-{}", self.id);
        self.run(&["load-buffer", "-b", &buffer, "-"], text).await?;
        let pasted = self.run(&[&["paste-buffer", "-d", "-b", &buffer, "-t", &self.id], flags].concat(), "").await;
        if pasted.is_err() {
            // The text may be a secret, and the person's next paste would bring it out.
            let _ = self.run(&["delete-buffer", "-b", &buffer], "").await;
        }
        pasted.map(drop)
    }

    async fn check_takes_keys(&self) -> Result<()> {
        let format = "#{pane_pid} #{pane_dead} #{pane_in_mode}#{pane_synchronized}#{pane_input_off}";
        let facts = self.run(&["display-message", "-p", "-t", &self.id, format], "").await?;
        match facts.trim().strip_prefix(&format!("{} 0 ", self.pid)) {
            None => Err(Error::unavailable("The program in its tmux pane has ended")),
            Some(modes) if modes.chars().all(|flag| flag == '0') => Ok(()),
            Some(_) => Err(Error::unavailable("Its tmux pane is being scrolled, or shares its keys with other panes")),
        }
    }

    async fn run(&self, arguments: &[&str], input: &str) -> Result<String> {
        run(Some(&self.socket), arguments, input).await
    }
}

/// A terminal would act on a control character. An escape can even end a paste, and make keys of what follows.
pub fn check_typable(text: &str) -> Result<()> {
    match text.chars().find(|character| character.is_control() && !matches!(character, '\n' | '\t')) {
        Some(control) => Err(Error::invalid(format!(
            "The text holds the control character U+{:04X}, which a terminal would take for a key",
            u32::from(control)
        ))),
        None => Ok(()),
    }
}

pub fn on_one_line(text: &str) -> String {
    text.trim_end_matches(['\r', '\n']).replace("\r\n", " ").replace(['\r', '\n', '\t'], " ")
}

/// An app that the Finder starts has none of Homebrew's folders on its PATH.
pub fn command(program: &str) -> Command {
    let mut command = Command::from(sayso_ipc::process::windowless(program));
    if cfg!(target_os = "macos") {
        let path = std::env::var("PATH").unwrap_or_else(|_| "/usr/bin".to_owned());
        command.env("PATH", format!("{path}:/opt/homebrew/bin:/usr/local/bin"));
    }
    command
}

fn pane_number(id: &str) -> Option<u32> {
    id.strip_prefix('%')?.parse().ok()
}

fn lock_of(socket: &str, id: &str) -> Arc<Lock> {
    let mut locks = lock(&LOCKS);
    locks.retain(|_, lock| lock.strong_count() > 0);
    let known = locks.entry((socket.to_owned(), id.to_owned())).or_default();
    let shared = known.upgrade().unwrap_or_default();
    *known = Arc::downgrade(&shared);
    shared
}

async fn run(socket: Option<&str>, arguments: &[&str], input: &str) -> Result<String> {
    let running = async {
        let mut tmux = command("tmux");
        tmux.arg("-u").args(socket.iter().flat_map(|socket| ["-S", *socket])).args(arguments).kill_on_drop(true);
        let mut child = tmux.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(input.as_bytes()).await?;
        }
        child.wait_with_output().await
    };
    let cause = match tokio::time::timeout(TMUX_TIME, running).await {
        Ok(Ok(output)) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Ok(Ok(output)) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it did not respond".to_owned(),
    };
    Err(Error::unavailable(format!("Its tmux cannot be reached ({cause})")))
}
