//! Finding and running other programs, never through a shell.

use std::{
    env,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use sayso_model::text;
use tokio::process::Command;

use crate::Attempt;

const RUN_TIME: Duration = Duration::from_secs(10);
/// macOS asks the person before the first script, and waits for the answer.
const SCRIPT_TIME: Duration = Duration::from_secs(60);
/// A terminal that cannot open says so within this time.
const LAUNCH_TIME: Duration = Duration::from_secs(1);
/// An app that the desktop started has a short PATH.
const USUAL_FOLDERS: [&str; 2] = ["/opt/homebrew/bin", "/usr/local/bin"];
const OSASCRIPT: &str = "/usr/bin/osascript";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub folder: Option<PathBuf>,
}

impl Invocation {
    pub(crate) fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    /// The script is fixed. It takes its values from `argv`.
    pub(crate) fn applescript(script: &'static str) -> Self {
        Self::new(OSASCRIPT).with(["-e", script, "--"])
    }

    pub(crate) fn with(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub(crate) fn setting(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    /// Waits for its success, and returns what it printed.
    pub(crate) async fn run(&self) -> Attempt<String> {
        let time = if self.program == Path::new(OSASCRIPT) { SCRIPT_TIME } else { RUN_TIME };
        let cause = match tokio::time::timeout(time, self.command().kill_on_drop(true).output()).await {
            Ok(Ok(output)) if output.status.success() => return Ok(String::from_utf8_lossy(&output.stdout).into()),
            Ok(Ok(output)) => text::first_line(&String::from_utf8_lossy(&output.stderr))
                .map_or_else(|| output.status.to_string(), str::to_owned),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it did not respond".to_owned(),
        };
        Err(self.failure(&cause))
    }

    /// Starts what may outlive Sayso.
    pub(crate) async fn launch(&self) -> Attempt<()> {
        if self.program == Path::new(OSASCRIPT) {
            return self.run().await.map(drop);
        }
        let mut command = self.command();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn().map_err(|error| self.failure(&error.to_string()))?;
        match tokio::time::timeout(LAUNCH_TIME, tokio::spawn(async move { child.wait().await })).await {
            Ok(Ok(Ok(status))) if !status.success() => Err(self.failure(&status.to_string())),
            _ => Ok(()),
        }
    }

    fn command(&self) -> Command {
        let program = find(&self.program, &search_path(None)).unwrap_or(self.program.clone());
        let mut command = Command::from(sayso_ipc::process::windowless(program));
        // The terminal that Sayso itself was started in is not the one that is meant.
        for name in sayso_model::TERMINAL_VARIABLES.iter().filter(|name| !matches!(**name, "PATH" | "DISPLAY")) {
            command.env_remove(name);
        }
        command.args(&self.arguments).envs(self.variables.iter().cloned()).stdin(Stdio::null());
        if let Some(folder) = &self.folder {
            command.current_dir(folder).env("PWD", folder);
        }
        command
    }

    fn failure(&self, cause: &str) -> String {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        format!("{name} failed: {}.", text::shorten(cause.trim_end_matches('.'), 200))
    }
}

/// A session's own PATH comes last, so that it can add a program but not replace one.
pub fn search_path(sessions_own: Option<&str>) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let more = USUAL_FOLDERS.map(PathBuf::from).into_iter().chain(env::split_paths(sessions_own.unwrap_or_default()));
    for folder in more {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders.retain(|folder| folder.is_absolute());
    folders
}

pub fn find(program: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ""] } else { &[""] };
    let names = endings.iter().map(|ending| format!("{}{ending}", program.display()));
    folders.iter().flat_map(|folder| names.clone().map(|name| folder.join(name))).find(|path| is_program(path))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The aliases of apps from the Store, such as `wt.exe`, are links that cannot be followed.
#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| !file.is_dir())
}

/// For the person to paste. No quoting makes a control character safe for that.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    shlex::try_join(words).ok().filter(|line| !line.chars().any(char::is_control))
}
