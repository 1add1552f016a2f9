//! An administrator's floors and caps. Files merge by taking the stricter value, so none can loosen anything.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use sayso_model::{Error, JudgeProvider, Result, Settings, text};

use super::{
    file::{self, SettingLine},
    rules::Table,
};
use crate::Registry;

#[derive(Debug, Clone, Default)]
pub struct ManagedFiles {
    /// Applies if it exists.
    pub system: Option<PathBuf>,
    /// Named on purpose, so it must exist.
    pub extra: Option<PathBuf>,
}

pub(super) type Stamp = Vec<Result<(Option<SystemTime>, u64), io::ErrorKind>>;

#[derive(Default, Clone)]
pub(crate) struct Managed {
    pub floors: Table,
    /// The loosest values permitted, in the keys that `CAPPABLE` lists.
    caps: Vec<(String, Settings)>,
    pub problem: Option<String>,
}

/// Tightens the first settings to the second in one key.
type Tighten = fn(&mut Settings, &Settings);

/// The settings that let something run unasked.
const CAPPABLE: &[(&str, Tighten)] = &[
    ("grants.enabled", |settings, cap| settings.grants_enabled &= cap.grants_enabled),
    ("triage.profile", |settings, cap| settings.triage_profile = settings.triage_profile.min(cap.triage_profile)),
    ("judge.provider", |settings, cap| {
        if settings.judge_provider != cap.judge_provider {
            settings.judge_provider = JudgeProvider::Off;
        }
    }),
];

impl ManagedFiles {
    pub fn of_this_system() -> Self {
        let folder = if cfg!(windows) {
            PathBuf::from(r"C:\ProgramData\Sayso")
        } else if cfg!(target_os = "macos") {
            PathBuf::from("/Library/Application Support/Sayso")
        } else {
            PathBuf::from("/etc/sayso")
        };
        let extra = std::env::var_os("SAYSO_MANAGED_POLICY").filter(|path| !path.is_empty());
        Self { system: Some(folder.join("policy.toml")), extra: extra.map(PathBuf::from) }
    }

    pub(super) fn stamp(&self) -> Stamp {
        let stamp =
            |path| fs::metadata(path).map(|file| (file.modified().ok(), file.len())).map_err(|error| error.kind());
        self.system.iter().chain(&self.extra).map(stamp).collect()
    }

    pub(super) fn read(&self, registry: &Registry, before: &Managed) -> Managed {
        let mut managed = Managed::default();
        let system = self.system.iter().filter(|path| !matches!(path.try_exists(), Ok(false)));
        let problems: Vec<String> = system
            .chain(&self.extra)
            .flat_map(|path| {
                managed.merge(path, registry).into_iter().map(|problem| format!("{}: {problem}", path.display()))
            })
            .collect();
        if !problems.is_empty() {
            tracing::error!(count = problems.len(), "an administrator's policy file cannot be read");
            // A typing error must not lift what the file forbade a moment ago.
            before.floors.iter().for_each(|(cell, floor)| managed.raise(cell.clone(), *floor));
            managed.problem = Some(problems.join("\n"));
        }
        managed
    }
}

impl Managed {
    pub fn cap(&self, mut settings: Settings) -> Settings {
        for (key, tighten) in CAPPABLE {
            if self.problem.is_some() {
                tighten(&mut settings, &Settings::strictest());
            }
            self.caps.iter().filter(|(capped, _)| capped == key).for_each(|(_, cap)| tighten(&mut settings, cap));
        }
        settings
    }

    pub fn capped_keys(&self) -> Vec<String> {
        let is_capped = |key: &&str| self.problem.is_some() || self.caps.iter().any(|(capped, _)| capped == key);
        CAPPABLE.iter().map(|(key, _)| *key).filter(is_capped).map(str::to_owned).collect()
    }

    /// Applies what can be read of the file, and returns what cannot.
    fn merge(&mut self, path: &Path, registry: &Registry) -> Vec<String> {
        let read = fs::metadata(path).and_then(|found| match found.is_file() {
            true => fs::read(path),
            false => Err(io::Error::other("it is not a file")),
        });
        let mut file = match read.map_err(|error| Error::failed(error.to_string())).and_then(text::decode_file) {
            Ok(text) => file::parse(&text, registry),
            Err(error) => return vec![error.message],
        };
        for set in &file.policies {
            self.raise((set.action.to_owned(), set.surface), set.policy);
        }
        for setting in &file.settings {
            match read_cap(setting) {
                Ok(cap) => self.caps.push((setting.key.clone(), cap)),
                Err(error) => file.problems.push(format!("line {}: {error}", setting.line)),
            }
        }
        file.problems
    }

    fn raise(&mut self, cell: (String, sayso_model::Surface), floor: sayso_model::Policy) {
        self.floors.entry(cell).and_modify(|known| *known = floor.max(*known)).or_insert(floor);
    }
}

fn read_cap(setting: &SettingLine) -> Result<Settings> {
    if !CAPPABLE.iter().any(|(key, _)| *key == setting.key) {
        let keys: Vec<&str> = CAPPABLE.iter().map(|(key, _)| *key).collect();
        return Err(Error::invalid(format!("“{}” cannot be capped. These can: {}", setting.key, keys.join(", "))));
    }
    Settings::default().with(&setting.key, &setting.value)
}
