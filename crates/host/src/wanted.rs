use std::{fs, path::PathBuf};

use sayso_ipc::Home;

/// The agents that the person wants connected, as a file for each: `sayso connect` also works without the database.
pub struct Wanted(Home);

impl Wanted {
    pub const FOLDER: &str = "connected";

    pub fn of(home: &Home) -> Self {
        Self(home.clone())
    }

    /// Call it once the configuration has changed. A failure costs only a notice.
    pub fn note(&self, agent: &str, is_wanted: bool) {
        let _ = match is_wanted {
            true => self.create().and_then(|()| fs::write(self.file(agent), "")),
            false => fs::remove_file(self.file(agent)),
        };
    }

    pub(crate) fn create(&self) -> std::io::Result<()> {
        self.0.create().map_err(std::io::Error::other)?;
        fs::create_dir_all(self.0.folder().join(Self::FOLDER))
    }

    pub(crate) fn file(&self, agent: &str) -> PathBuf {
        self.0.folder().join(Self::FOLDER).join(agent)
    }
}
