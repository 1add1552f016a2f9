//! The folders in which agents look for commands and skills.

use std::{
    env,
    path::{Component, Path, PathBuf},
};

use sayso_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files::{InnerPath, Root, unreadable};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum AgentFolder {
    /// `.claude/commands`: Claude Code's slash commands.
    ClaudeCommands,
    /// `.claude/skills`: Claude Code's skills.
    ClaudeSkills,
    /// `.agents/skills`: the skills that other agents share.
    AgentsSkills,
}

impl AgentFolder {
    pub const ALL: [Self; 3] = [Self::ClaudeCommands, Self::ClaudeSkills, Self::AgentsSkills];

    pub fn holds_skills(self) -> bool {
        self != Self::ClaudeCommands
    }

    fn names(self) -> [&'static str; 2] {
        match self {
            Self::ClaudeCommands => [".claude", "commands"],
            Self::ClaudeSkills => [".claude", "skills"],
            Self::AgentsSkills => [".agents", "skills"],
        }
    }
}

/// One agent folder: the user's own, or a project's.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub folder: AgentFolder,
    pub project: Option<PathBuf>,
    /// The folder as the agent names it, before any link is followed.
    pub path: PathBuf,
}

impl Place {
    /// The user may link their own folders anywhere. A project's links came with the clone, and must stay inside it.
    pub fn root(&self) -> Result<Root> {
        let root = Root::resolve(&self.path)?;
        let stays_inside = |project| {
            let inside = root.folder().strip_prefix(project);
            inside.is_ok_and(|inside| !inside.iter().any(|name| name.eq_ignore_ascii_case(".git")))
        };
        if self.project.as_ref().is_none_or(stays_inside) {
            return Ok(root);
        }
        let (path, real) = (self.path.display(), root.folder().display());
        Err(Error::refused(format!("{path} leads through a link to {real}, outside the project's own files.")))
    }
}

#[derive(Debug, Clone)]
pub struct Places {
    home: Option<PathBuf>,
    claude_config: Option<PathBuf>,
}

impl Places {
    pub fn from_environment() -> Self {
        let claude_config = env::var_os("CLAUDE_CONFIG_DIR").and_then(|folder| std::path::absolute(folder).ok());
        Self { home: env::home_dir().filter(|home| home.is_absolute()), claude_config }
    }

    /// `claude_config` stands for `CLAUDE_CONFIG_DIR`.
    pub fn new(home: &Path, claude_config: Option<&Path>) -> Self {
        Self { home: Some(home.to_owned()), claude_config: claude_config.map(Path::to_owned) }
    }

    /// A path as someone typed or pasted it: perhaps in quotes, perhaps starting with `~`.
    pub(crate) fn absolute(&self, typed: &str) -> Result<PathBuf> {
        let path = Path::new(typed.trim().trim_matches(['"', '\'']));
        match path.strip_prefix("~") {
            Ok(rest) => Ok(self.home()?.join(rest)),
            Err(_) if path.is_absolute() => Ok(path.to_owned()),
            Err(_) => Err(Error::invalid(format!(
                "“{typed}” is not a full path. The inbox does not run in your folder, so start it with / or ~."
            ))),
        }
    }

    pub(crate) fn project(&self, typed: &str) -> Result<PathBuf> {
        let path = self.absolute(typed)?;
        let real = dunce::canonicalize(&path).map_err(|error| unreadable(&path, error))?;
        if real.is_dir() { Ok(real) } else { Err(Error::invalid(format!("{} is not a folder.", path.display()))) }
    }

    pub(crate) fn place(&self, folder: AgentFolder, project: Option<&str>) -> Result<Place> {
        let project = project.filter(|typed| !typed.trim().is_empty()).map(|typed| self.project(typed)).transpose()?;
        let [agent, kind] = folder.names();
        let agent_folder = match (&project, &self.claude_config) {
            (Some(project), _) => project.join(agent),
            (None, Some(config)) if folder != AgentFolder::AgentsSkills => config.clone(),
            (None, _) => self.home()?.join(agent),
        };
        Ok(Place { folder, project, path: agent_folder.join(kind) })
    }

    /// The agent folder that a file lies in, and the file's path inside it.
    pub(crate) fn locate(&self, typed: &str) -> Result<(Place, InnerPath)> {
        let path = self.absolute(typed)?;
        if path.components().any(|part| part == Component::ParentDir) {
            return Err(Error::invalid(format!("“{typed}” has “..” in it. Give the path as asset.list shows it.")));
        }
        let split = |place: Place, folder: &Path| {
            let names: Vec<_> = path.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy()).collect();
            Some(InnerPath::new(&names.join("/")).map(|inner| (place, inner)))
        };
        let users = AgentFolder::ALL.into_iter().filter_map(|folder| self.place(folder, None).ok());
        let in_users = users.into_iter().find_map(|place| split(place.clone(), &place.path));
        let in_project = || {
            path.ancestors().find_map(|above| {
                let folder = AgentFolder::ALL.into_iter().find(|folder| above.ends_with(folder.names().join("/")))?;
                match self.place(folder, Some(above.parent()?.parent()?.to_str()?)) {
                    Ok(place) => split(place, above),
                    Err(error) => Some(Err(error)),
                }
            })
        };
        in_users.or_else(in_project).unwrap_or_else(|| {
            Err(Error::refused(format!(
                "{typed} is not in a .claude/commands, .claude/skills or .agents/skills folder."
            )))
        })
    }

    fn home(&self) -> Result<&Path> {
        self.home.as_deref().ok_or_else(|| Error::not_found("There is no home folder. Set HOME, or name a project."))
    }
}
