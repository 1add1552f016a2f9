//! The owner-only file. It lists every secret, and holds those that are not in the keyring.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Mutex,
};

use sayso_model::{Error, Result, lock, text};
use serde::{Deserialize, Serialize};

/// In the data folder. A write in progress has a name that starts with this.
pub const FILE_NAME: &str = "secrets.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contents {
    pub secrets: BTreeMap<String, Record>,
    /// Also those out of use that the keyring has yet to give up.
    pub keyring_items: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub audience: String,
    /// `None` if it is in the keyring.
    pub value: Option<String>,
}

pub(crate) struct File {
    folder: PathBuf,
    changing: Mutex<()>,
}

impl File {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), changing: Mutex::default() }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    pub fn read(&self) -> Result<Contents> {
        let unreadable = |cause: String| Error::failed(format!("Cannot read {}: {cause}", self.path().display()));
        let text = match fs::read(self.path()) {
            Ok(bytes) => text::decode_file(bytes).map_err(|error| unreadable(error.message))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Contents::default()),
            Err(error) => return Err(unreadable(error.to_string())),
        };
        // The parser's own message can quote a secret.
        serde_json::from_str(&text).map_err(|error| {
            unreadable(format!("line {} is damaged. Delete the file, and enter the keys again", error.line()))
        })
    }

    pub fn change(&self, change: impl FnOnce(&mut Contents)) -> Result<()> {
        let _changing = lock(&self.changing);
        let mut contents = self.read()?;
        change(&mut contents);
        self.write(&contents).map_err(|error| Error::failed(format!("Cannot write {}: {error}", self.path().display())))
    }

    fn write(&self, contents: &Contents) -> io::Result<()> {
        // A temporary file is its owner's alone from the start.
        let mut file = tempfile::Builder::new().prefix(FILE_NAME).tempfile_in(&self.folder)?;
        file.write_all(&serde_json::to_vec_pretty(contents)?)?;
        file.as_file().sync_all()?;
        file.persist(self.path())?;
        Ok(())
    }
}
