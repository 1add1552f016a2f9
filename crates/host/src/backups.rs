//! `sayso backup` and `sayso restore`: the database, and the person's triage rules.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use sayso_inbox::USER_RULES;
use sayso_ipc::Home;
use sayso_model::{Error, Result};
use sayso_store::{
    StoreError,
    backup::{self, Restoration},
};

use crate::{Role, ownership};

/// Works while an inbox runs. Without a destination, or given a folder, it chooses the name.
pub async fn back_up(home: &Home, to: Option<&Path>) -> Result<PathBuf> {
    let database = home.database();
    if !database.exists() {
        return Err(Error::not_found(format!("There is nothing to back up: {} does not exist", database.display())));
    }
    let usual = backup::place_for(&database, "backup");
    let to = match to {
        Some(folder) if folder.is_dir() => folder.join(usual.file_name().unwrap_or_default()),
        Some(file) if file.symlink_metadata().is_ok() => {
            return Err(Error::invalid(format!("{} exists already. Choose another name", file.display())));
        }
        Some(file) => file.to_owned(),
        None => usual,
    };
    let failed = |error| Error::failed(format!("Cannot back up to {}. {error}", to.display()));
    let rules = read_rules(home).map_err(|error| failed(error.into()))?.map(|rules| (USER_RULES.to_owned(), rules));
    backup::make(&database, &to, rules.as_slice()).await.map_err(failed)?;
    Ok(to)
}

/// Without a backup, Sayso starts afresh. Returns where the replaced database went.
pub async fn restore(home: &Home, from: Option<&Path>) -> Result<Option<PathBuf>> {
    home.create()?;
    let _ownership = ownership::take(home, Role::Serve).await.map_err(|error| match crate::core_is_running(home) {
        true => Error::unavailable("Sayso is running. Quit the app or `sayso serve`, then restore"),
        false => error,
    })?;
    let database = home.database();
    let Some(from) = from else { return Ok(backup::set_aside(&database)?) };

    let unusable = |cause: &str| Error::invalid(format!("Nothing was changed. {}: {cause}", from.display()));
    if !from.is_file() {
        return Err(unusable("There is no such file"));
    }
    let restoration = match Restoration::prepare(from, &database).await {
        Ok(Some(restoration)) => restoration,
        Ok(None) | Err(StoreError::Damaged) => return Err(unusable("It is damaged, or is no backup of Sayso's")),
        Err(error) => return Err(unusable(&error.to_string())),
    };
    let rules = restoration.files.iter().find(|(name, _)| name == USER_RULES).map(|(_, rules)| rules.clone());
    let replaced = restoration.complete(&database)?;
    if let Some(rules) = rules {
        restore_rules(home, &rules).map_err(StoreError::from)?;
    }
    Ok(replaced)
}

fn read_rules(home: &Home) -> io::Result<Option<Vec<u8>>> {
    match fs::read(home.folder().join(USER_RULES)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

fn restore_rules(home: &Home, rules: &[u8]) -> io::Result<()> {
    if let Some(present) = read_rules(home)?.filter(|present| present != rules) {
        fs::create_dir_all(home.folder().join(backup::FOLDER_NAME))?;
        fs::write(backup::place_for(&home.database(), "replaced").with_extension(USER_RULES), present)?;
    }
    fs::write(home.folder().join(USER_RULES), rules)
}
