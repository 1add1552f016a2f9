//! What a request is about, in terms that are the same for every agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{keyword::keywords, text};

keywords!(Shell { Posix = "posix", Powershell = "powershell", Cmd = "cmd" });

keywords!(SubjectKind {
    Command = "command",
    Edit = "edit",
    Read = "read",
    Web = "web",
    Mcp = "mcp",
    Tool = "tool",
    Questions = "questions",
    Plan = "plan",
    Action = "action",
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Subject {
    Command {
        command: String,
        shell: Shell,
    },
    /// Writes or changes a file. The request's `preview` has the diff.
    Edit {
        path: String,
    },
    /// Reads or searches a file or folder.
    Read {
        path: String,
    },
    /// Fetches a URL or searches for a phrase.
    Web {
        target: String,
    },
    Mcp {
        server: String,
        tool: String,
    },
    /// A tool that Sayso does not know. Only the request's `input` describes it.
    Tool {
        name: String,
    },
    Questions {
        questions: Vec<Question>,
    },
    Plan {
        markdown: String,
    },
    /// One of Sayso's own actions, waiting for approval.
    Action {
        title: String,
        why_it_asks: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Question {
    pub text: String,
    pub header: Option<String>,
    pub multiple: bool,
    pub options: Vec<QuestionOption>,
    /// No free text is accepted beside the options.
    #[serde(default)]
    pub options_only: bool,
    /// The answer is delivered as given, and stored masked.
    #[serde(default)]
    pub secret: bool,
    /// What the terminal showed, where the question could not be read from it.
    pub context: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
    /// What the agent's own menu calls it, such as `A` or `2`. An answer names the label.
    pub key: Option<String>,
}

impl Subject {
    pub fn kind(&self) -> SubjectKind {
        match self {
            Self::Command { .. } => SubjectKind::Command,
            Self::Edit { .. } => SubjectKind::Edit,
            Self::Read { .. } => SubjectKind::Read,
            Self::Web { .. } => SubjectKind::Web,
            Self::Mcp { .. } => SubjectKind::Mcp,
            Self::Tool { .. } => SubjectKind::Tool,
            Self::Questions { .. } => SubjectKind::Questions,
            Self::Plan { .. } => SubjectKind::Plan,
            Self::Action { .. } => SubjectKind::Action,
        }
    }

    /// Says what is asked in one phrase, with paths shown relative to `cwd`. It may be long.
    pub fn describe(&self, cwd: Option<&str>) -> String {
        match self {
            Self::Command { command, .. } => command.clone(),
            Self::Edit { path } => format!("Edit {}", relative(path, cwd)),
            Self::Read { path } => format!("Read {}", relative(path, cwd)),
            Self::Web { target } if target.contains("://") => format!("Fetch {target}"),
            Self::Web { target } => format!("Search the web for {target}"),
            Self::Mcp { server, tool } => format!("Use {tool} of {server}"),
            Self::Tool { name } => format!("Use {name}"),
            Self::Questions { questions } => questions.first().map(|first| first.text.clone()).unwrap_or_default(),
            Self::Plan { markdown } => {
                text::first_line(markdown).map_or("A plan", |line| line.trim_start_matches(['#', ' '])).to_owned()
            }
            Self::Action { title, .. } => title.clone(),
        }
    }
}

fn relative<'a>(path: &'a str, cwd: Option<&str>) -> &'a str {
    let inside = cwd.and_then(|cwd| path.strip_prefix(cwd)?.strip_prefix(['/', '\\']));
    inside.filter(|rest| !rest.is_empty()).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_relative_only_inside_the_folder() {
        let edit = |path: &str| Subject::Edit { path: path.into() }.describe(Some("/code/app"));
        assert_eq!(edit("/code/app/src/a.rs"), "Edit src/a.rs");
        assert_eq!(edit("/code/app-two/a.rs"), "Edit /code/app-two/a.rs");
    }
}
