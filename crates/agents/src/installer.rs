//! Connecting an agent to Sayso, in terms that are the same for every agent.

use std::{
    env,
    path::{Path, PathBuf},
};

use sayso_model::{AgentInfo, Connection, Error, Result};

use crate::{ConfigPlan, Supported};

/// How an agent starts Sayso.
#[derive(Debug, Clone, PartialEq)]
pub struct HookCommand {
    /// The absolute path of the `sayso` program.
    pub program: PathBuf,
    /// The data folder, where it is not the usual one.
    pub home: Option<PathBuf>,
}

/// Plans changes to one agent's configuration. Nothing is written before [`ConfigPlan::apply`].
pub trait Installer: Send + Sync {
    fn status(&self, command: &HookCommand) -> AgentInfo;

    /// Adds what is missing and repairs what is stale. Without `mcp`, the MCP server is not added, only kept current.
    fn plan_connect(&self, command: &HookCommand, mcp: bool) -> Result<ConfigPlan>;

    /// Removes the hooks and the MCP server.
    fn plan_disconnect(&self) -> Result<ConfigPlan>;
}

impl HookCommand {
    pub(crate) fn program_text(&self) -> Result<&str> {
        let program = absolute_text(&self.program)?;
        if !names_sayso(program) {
            return Err(Error::invalid(format!(
                "Sayso knows its own hooks by the program's name, so {program} could not be disconnected again. \
                 Give it a name that starts with “sayso”."
            )));
        }
        Ok(program)
    }

    pub(crate) fn home_text(&self) -> Result<Option<&str>> {
        self.home.as_deref().map(absolute_text).transpose()
    }
}

/// Other tools are started with `hook claude-code` too, so arguments alone do not make an entry ours.
pub(crate) fn names_sayso(program: &str) -> bool {
    program.rsplit(['/', '\\']).next().is_some_and(|name| name.to_lowercase().starts_with("sayso"))
}

pub(crate) fn is_on_path(program: &str) -> bool {
    let has_it =
        |folder: PathBuf| ["", ".exe", ".cmd"].iter().any(|end| folder.join(format!("{program}{end}")).is_file());
    env::var_os("PATH").is_some_and(|path| env::split_paths(&path).any(has_it))
}

fn absolute_text(path: &Path) -> Result<&str> {
    let unusable = |cause| Error::invalid(format!("An agent cannot be given the path {}: {cause}.", path.display()));
    if !path.has_root() {
        return Err(unusable("it is relative, and hooks run in each project's folder"));
    }
    path.to_str().ok_or_else(|| unusable("it is not valid Unicode"))
}

/// For an agent with one settings file. `connection` comes with what would keep its hooks from working.
pub(crate) fn status_of(
    agent: &Supported,
    program_found: bool,
    settings: Option<&Path>,
    connection: Result<(Connection, Vec<String>)>,
) -> AgentInfo {
    let (connection, problems) = connection.unwrap_or_else(|error| (Connection::Unreadable, vec![error.message]));
    AgentInfo {
        installed: program_found || settings.and_then(Path::parent).is_some_and(Path::is_dir),
        connection,
        config_path: settings.map(|path| path.display().to_string()).unwrap_or_default(),
        problem: (!problems.is_empty()).then(|| problems.join(" ")),
        ..agent.info()
    }
}
