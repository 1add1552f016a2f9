//! The way to one of CAM's agents.

use sayso_model::{Error, Result};

use super::{files::Record, screen::Screen, team::Member};
use crate::tmux::Pane;

/// How far above the screen a pane is read. A long dialog begins there.
pub(super) const HISTORY_LINES: usize = 200;

pub(super) enum Route {
    Pane(Pane),
    Team(Member),
    /// Sayso cannot reach tmux, for this reason. CAM may.
    ThroughCam(Error),
}

impl Route {
    pub async fn to(agent_id: &str, record: &Record) -> Result<Self> {
        if record.tmux_session.is_none()
            && let Some(member) = Member::named(agent_id)
        {
            return member.map(Self::Team);
        }
        let name = record.tmux_session.as_deref().unwrap_or(agent_id);
        match Pane::named(name).await {
            Ok(Some(pane)) => Ok(Self::Pane(pane)),
            // CAM would now type into any session whose name begins with this one.
            Ok(None) => Err(Error::unavailable(format!("There is no tmux session named “{name}”"))),
            Err(error) => Ok(Self::ThroughCam(error)),
        }
    }
}

pub(super) async fn read(pane: &Pane) -> Result<Screen> {
    Ok(Screen::of(&pane.text_with_history(HISTORY_LINES).await?))
}
