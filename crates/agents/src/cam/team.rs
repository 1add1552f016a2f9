//! A member of a team of Claude Code agents, which reads its messages from a file.

use std::sync::Mutex;

use sayso_model::{Error, ErrorCode, Result, lock, text};
use serde_json::{Value, json};

use super::files;
use crate::config::ConfigFile;

/// The member marks its messages as read in the same file, at any moment.
const TRIES: usize = 5;
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub(super) struct Member {
    team: String,
    name: String,
}

impl Member {
    /// For `member@team` and `team/member`. `None` for any other id.
    pub fn named(agent_id: &str) -> Option<Result<Self>> {
        let (team, name) = agent_id.split_once('@').map(|(name, team)| (team, name)).or(agent_id.split_once('/'))?;
        let is_plain = |part: &str| {
            !matches!(part, "" | ".") && !part.contains("..") && !part.contains(['/', '\\', ':', '@', '\0'])
        };
        Some(match is_plain(team) && is_plain(name) {
            true => Ok(Self { team: team.to_owned(), name: name.to_owned() }),
            false => Err(Error::invalid(format!("“{agent_id}” is not a plain name of a team and a member"))),
        })
    }

    pub fn tell(&self, message: &str) -> Result<()> {
        let _turn = lock(&ONE_AT_A_TIME);
        for _ in 1..TRIES {
            match self.append(message) {
                Err(error) if error.code == ErrorCode::Changed => {}
                done => return done,
            }
        }
        self.append(message)
    }

    fn append(&self, message: &str) -> Result<()> {
        let team = files::home()?.join(".claude").join("teams").join(&self.team);
        if !team.is_dir() {
            return Err(Error::not_found(format!("There is no team in {}", team.display())));
        }
        let inbox = ConfigFile::read(&team.join("inboxes").join(format!("{}.json", self.name)))?;
        let before = text::decode_file(inbox.text.clone().unwrap_or_default().into_bytes())?;
        let mut messages: Vec<Value> = match before.trim() {
            "" => Vec::new(),
            json => serde_json::from_str(json).map_err(|error| {
                let path = inbox.path.display();
                Error::invalid(format!("{path} is not a list of messages ({error}). Sayso left it as it is"))
            })?,
        };
        messages.push(json!({ "from": "user", "text": message, "timestamp": sayso_model::now(), "read": false }));
        inbox.check_writable()?;
        inbox.check_unchanged()?;
        inbox.write(Some(&serde_json::to_string_pretty(&messages)?))
    }
}
