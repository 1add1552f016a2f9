use std::{path::PathBuf, sync::Arc};

use sayso_model::Profile;

use crate::{Files, RealFiles, Rules};

/// Where a request comes from, and what it is judged by.
#[derive(Clone)]
pub struct Context {
    pub cwd: PathBuf,
    pub project: PathBuf,
    pub home: PathBuf,
    /// Sayso's own data, which no agent may read or write unasked.
    pub sayso_home: Option<PathBuf>,
    pub profile: Profile,
    pub temp_folders: Vec<PathBuf>,
    pub user_rules: Arc<Rules>,
    pub repository_rules: Arc<Rules>,
    /// How links and globs are looked up.
    pub files: Arc<dyn Files>,
}

impl Context {
    /// The standard profile, the built-in rules alone, and this machine's file system.
    pub fn new(cwd: impl Into<PathBuf>, project: impl Into<PathBuf>, home: impl Into<PathBuf>) -> Self {
        Self {
            cwd: cwd.into(),
            project: project.into(),
            home: home.into(),
            sayso_home: None,
            profile: Profile::Standard,
            temp_folders: vec![std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()],
            user_rules: Arc::default(),
            repository_rules: Arc::default(),
            files: Arc::new(RealFiles),
        }
    }

    pub(crate) fn added_rules(&self) -> Vec<&Rules> {
        vec![&self.user_rules, &self.repository_rules]
    }
}
