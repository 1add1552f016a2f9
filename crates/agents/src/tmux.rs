//! Keystrokes for a session that runs in tmux.

use std::{process::Stdio, time::Duration};

use sayso_model::{Error, Result, Session};
use tokio::{io::AsyncWriteExt, process::Command};

const TMUX_TIME: Duration = Duration::from_secs(3);
/// An Enter that arrives together with a paste is taken as part of it.
const PAUSE_BEFORE_ENTER: Duration = Duration::from_millis(300);

pub struct Pane {
    socket: String,
    id: String,
}

impl Pane {
    /// The pane in which this very session runs. Pane ids are reused, and inherited by programs started elsewhere.
    pub async fn of(session: &Session) -> Result<Self> {
        let variable = |name| session.environment.get(name);
        let socket = variable("TMUX").and_then(|tmux| tmux.rsplitn(3, ',').last());
        let id = variable("TMUX_PANE").filter(|id| id.strip_prefix('%').is_some_and(|n| n.parse::<u32>().is_ok()));
        let (Some(socket), Some(id), Some(process), false) = (socket, id, session.process, session.unattended) else {
            return Err(Error::unavailable("It does not run in a tmux pane"));
        };
        let pane = Self { socket: socket.to_owned(), id: id.clone() };
        let facts = pane
            .run(&["display-message", "-p", "-t", id, "#{pane_pid} #{pane_in_mode}#{pane_synchronized}"], "")
            .await?;
        let (pane_pid, modes) = facts.trim().split_once(' ').unwrap_or_default();
        let lineage = sayso_ipc::process::lineage(process.pid);
        if lineage.first() != Some(&process) || !lineage.iter().any(|ancestor| ancestor.pid.to_string() == pane_pid) {
            return Err(Error::unavailable("Its tmux pane now holds another program"));
        }
        if modes.chars().any(|flag| flag != '0') {
            return Err(Error::unavailable("Its tmux pane is being scrolled, or shares its keys with other panes"));
        }
        Ok(pane)
    }

    /// The visible text, with its colours as escape codes.
    pub async fn screen(&self) -> Result<String> {
        self.run(&["capture-pane", "-p", "-e", "-t", &self.id], "").await
    }

    pub async fn press(&self, key: &str) -> Result<()> {
        self.run(&["send-keys", "-t", &self.id, key], "").await.map(drop)
    }

    /// The text goes through stdin, so that tmux reads none of it as an option, a key's name or a separator.
    pub async fn submit(&self, text: &str) -> Result<()> {
        let buffer = format!("sayso-{}", self.id);
        self.run(&["load-buffer", "-b", &buffer, "-"], text).await?;
        self.run(&["paste-buffer", "-d", "-p", "-b", &buffer, "-t", &self.id], "").await?;
        tokio::time::sleep(PAUSE_BEFORE_ENTER).await;
        self.press("Enter").await
    }

    async fn run(&self, arguments: &[&str], input: &str) -> Result<String> {
        let running = async {
            let mut tmux = Command::new("tmux");
            tmux.args(["-u", "-S", &self.socket]).args(arguments).kill_on_drop(true);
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
}
