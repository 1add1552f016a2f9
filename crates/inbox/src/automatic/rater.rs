//! Gives triage the folders and the rule files that apply to a request.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::SystemTime,
};

use sayso_model::{Error, Kind, Profile, Request, Result, lock};
use sayso_triage::{Context, REPOSITORY_RULES, Rules, Source};

use crate::Project;

/// The person's own triage rules, in the data folder.
pub const USER_RULES: &str = "rules.toml";
const MOST_FILES_KEPT: usize = 256;

type Stamp = Result<(Option<SystemTime>, u64), io::ErrorKind>;

pub struct Rater {
    data_folder: PathBuf,
    user_home: PathBuf,
    /// A file is read again when it has changed, so an edit applies to the next request.
    files: Mutex<HashMap<PathBuf, (Stamp, Arc<Rules>)>>,
}

impl Rater {
    pub fn new(data_folder: PathBuf, user_home: PathBuf) -> Self {
        Self { data_folder, user_home, files: Mutex::default() }
    }

    pub fn project(&self, cwd: &Path, started_in: Option<&Path>) -> Project {
        Project::of(cwd, started_in, &self.user_home)
    }

    pub fn context(&self, cwd: &Path, project: &Project, profile: Profile) -> Context {
        let user_rules = self.data_folder.join(USER_RULES);
        let repository_rules = Some(project.root.join(REPOSITORY_RULES)).filter(|path| *path != user_rules);
        Context {
            sayso_home: Some(self.data_folder.clone()),
            profile,
            repository_rules: repository_rules.map(|path| self.rules(path, Source::Repository)).unwrap_or_default(),
            user_rules: self.rules(user_rules, Source::User),
            ..Context::new(cwd, &project.root, &self.user_home)
        }
    }

    fn rules(&self, path: PathBuf, source: Source) -> Arc<Rules> {
        let stamp = fs::metadata(&path).map(|file| (file.modified().ok(), file.len())).map_err(|error| error.kind());
        if let Some((_, rules)) = lock(&self.files).get(&path).filter(|(known, _)| *known == stamp) {
            return rules.clone();
        }
        let rules = Arc::new(Rules::read(&path, source));
        let mut files = lock(&self.files);
        if files.len() >= MOST_FILES_KEPT {
            files.clear();
        }
        files.insert(path, (stamp, rules.clone()));
        rules
    }

    /// Appends to the user's file, so that all else in it stays as it is.
    pub(crate) fn always_ask(&self, request: &Request) -> Result<()> {
        if request.row.kind != Kind::Permission {
            return Err(Error::invalid("Only a permission request can be approved unasked"));
        }
        let path = self.data_folder.join(USER_RULES);
        let unusable =
            |cause: &dyn std::fmt::Display| Error::failed(format!("Cannot add to {}: {cause}", path.display()));
        let _one_at_a_time = lock(&self.files);
        let before = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| unusable(&error))?,
        };
        let line = request.body.subject.describe(None);
        let after = sayso_triage::always_ask(&before, USER_RULES, &line).map_err(|error| unusable(&error))?;
        let appending = fs::File::options().create(true).append(true).open(&path);
        appending
            .and_then(|mut file| file.write_all(&after.as_bytes()[before.len()..]))
            .map_err(|error| unusable(&error))
    }
}
