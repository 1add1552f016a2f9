//! Showing a tmux pane, and opening a window. Targets are ids that the server itself has just given.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use crate::{
    Arrival, Attempt, Invocation, Miss, Variables, jump::Search, processes::Launch, program::shell_line, seat::Seat,
};

const PANE: &str = "#{pane_pid} #{pane_id} #{window_id} #{session_id} #{session_name}:#{window_index}.#{pane_index}";
const CLIENT: &str = "#{client_pid} #{client_activity} #{client_control_mode} #{session_id} #{client_name}";

pub struct Server {
    program: PathBuf,
    socket: Option<String>,
}

/// A pane as one session has it. A window can be linked into several.
struct Pane {
    pid: u32,
    id: String,
    window: String,
    session: String,
    label: String,
}

struct Client {
    pid: u32,
    last_active: u64,
    /// It has no screen of its own, or draws the panes as native windows.
    is_control: bool,
    session: String,
    name: String,
}

/// The pane is found by its process, since pane ids are inherited and reused.
pub async fn show(
    search: &Search<'_>,
    seat: &Seat,
    launch: &Launch,
    variables: &Variables,
    depth: u8,
) -> Result<Arrival, Miss> {
    let server = Server { program: launch.program_or("tmux"), socket: socket(variables) };
    server.show_pane_of(seat.first.pid, search, depth).await
}

/// `TMUX` is the socket, the server's pid and a session's number.
fn socket(variables: &Variables) -> Option<String> {
    let socket = variables.get("TMUX")?.rsplitn(3, ',').nth(2)?;
    Path::new(socket).is_absolute().then(|| socket.to_owned())
}

impl Server {
    /// The server that a session ran in, if it still runs.
    pub async fn once_of(variables: &Variables) -> Option<Self> {
        let server = Self { program: "tmux".into(), socket: Some(socket(variables)?) };
        server.command().with(["list-sessions"]).run().await.ok().map(|_| server)
    }

    /// Runs `words` in a new window of the session that `variables` name, else of the latest. Returns its pid.
    pub async fn open(&self, variables: &Variables, folder: &Path, path: &str, words: &[String]) -> Attempt<u32> {
        let sessions = self.command().with(["list-sessions", "-F", "#{pid},#{session_id}"]).run().await?;
        let was_own =
            |line: &&str| variables.get("TMUX").is_some_and(|it| it.ends_with(&format!(",{}", line.replace('$', ""))));
        let opening = match sessions.lines().find(was_own).and_then(|line| line.split_once(',')) {
            Some((_, session)) => self.command().with(["new-window", "-t", &format!("{session}:")]),
            None if sessions.trim().is_empty() => self.command().with(["new-session", "-d"]),
            None => self.command().with(["new-window"]),
        };
        // tmux ends its command at a word's final semicolon.
        let literal = |word: &String| word.strip_suffix(';').map_or_else(|| word.clone(), |rest| format!("{rest}\\;"));
        // It takes the folder and the PATH from its caller. In `-c` it would run what stands in `#(…)`.
        let opening = opening.with(["-P", "-F", "#{pane_pid}", "--"]).with(words.iter().map(literal));
        let pid = opening.in_folder(folder).setting("PATH", path).run().await?;
        pid.trim().parse().map_err(|_| "tmux did not open a window.".to_owned())
    }

    pub async fn show_pane_of(&self, pid: u32, search: &Search<'_>, depth: u8) -> Result<Arrival, Miss> {
        let mut links = self.list(&["list-panes", "-a", "-F", PANE], Pane::parse).await?;
        links.retain(|pane| pane.pid == pid);
        let mut clients = self.list(&["list-clients", "-F", CLIENT], Client::parse).await?;
        clients.sort_by_key(|client| (client.is_control, Reverse(client.last_active)));
        let watched = clients.iter().find_map(|client| links.iter().find(|pane| pane.session == client.session));
        let pane = watched.or(links.first()).ok_or("Its tmux server has no pane in which it runs.")?;

        let window = format!("{}:{}", pane.session, pane.window);
        self.command().with(["select-window", "-t", &window, ";", "select-pane", "-t", &pane.id]).run().await?;
        let place = format!("tmux pane {}", pane.label);
        let screens = clients.iter().filter(|client| !client.is_control);
        let showing: Vec<u32> = match (watched, screens.clone().next()) {
            (Some(_), _) => screens.filter(|it| it.session == pane.session).map(|it| it.pid).collect(),
            (None, Some(client)) => {
                self.command().with(["switch-client", "-E", "-c", &client.name, "-t", &pane.session]).run().await?;
                vec![client.pid]
            }
            (None, None) => {
                let socket = self.socket.iter().flat_map(|socket| ["-S", socket]);
                return Err(Miss {
                    reason: format!("It is in {place}, but no terminal is attached to that session."),
                    attach_command: shell_line(["tmux"].into_iter().chain(socket).chain(["attach", "-t", &pane.id])),
                });
            }
        };
        Ok(search.beyond_pane(place, &showing, depth).await)
    }

    async fn list<T>(&self, arguments: &[&str], parse: fn(&str) -> Option<T>) -> Attempt<Vec<T>> {
        Ok(self.command().with(arguments.iter().copied()).run().await?.lines().filter_map(parse).collect())
    }

    fn command(&self) -> Invocation {
        Invocation::new(&self.program).with(["-u"]).with(self.socket.iter().flat_map(|socket| ["-S", socket]))
    }
}

impl Pane {
    fn parse(line: &str) -> Option<Self> {
        let [pid, id, window, session, label] = fields(line)?;
        Some(Self { pid: pid.parse().ok()?, id, window, session, label })
    }
}

impl Client {
    fn parse(line: &str) -> Option<Self> {
        let [pid, active, control, session, name] = fields(line)?;
        Some(Self {
            pid: pid.parse().ok()?,
            last_active: active.parse().ok()?,
            is_control: control == "1",
            session,
            name,
        })
    }
}

/// The last may hold spaces.
fn fields<const COUNT: usize>(line: &str) -> Option<[String; COUNT]> {
    line.splitn(COUNT, ' ').map(str::to_owned).collect::<Vec<_>>().try_into().ok()
}
