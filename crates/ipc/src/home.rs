use std::path::{Path, PathBuf};

use sayso_model::{Error, Result};

/// The one folder that holds the database, the socket and the logs.
#[derive(Debug, Clone, PartialEq)]
pub struct Home {
    folder: PathBuf,
    chosen: bool,
}

impl Home {
    /// `SAYSO_HOME`, or the platform's folder for application data.
    pub fn locate() -> Result<Self> {
        if let Some(folder) = std::env::var_os("SAYSO_HOME").filter(|folder| !folder.is_empty()) {
            return Ok(Self::at(folder));
        }
        let data = dirs::data_local_dir().ok_or_else(|| {
            Error::failed("Cannot find your home folder. Set SAYSO_HOME to a folder for Sayso's data")
        })?;
        Ok(Self { folder: data.join("sayso"), chosen: false })
    }

    pub fn at(folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        Self { folder: absolute.components().collect(), chosen: true }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder, if it is not the usual one, so that a hook has to be told where it is.
    pub fn chosen_folder(&self) -> Option<&Path> {
        self.chosen.then_some(&self.folder)
    }

    pub fn database(&self) -> PathBuf {
        self.folder.join("sayso.db")
    }

    /// For a client that is not written in Rust: the socket or, on Windows, the file that names the pipe.
    pub fn address(&self) -> PathBuf {
        crate::system::published_at(self)
    }

    pub fn logs(&self) -> PathBuf {
        self.folder.join("logs")
    }

    pub fn create(&self) -> Result<()> {
        crate::system::create_private(&self.folder)
            .map_err(|error| Error::failed(format!("Cannot create the data folder {}: {error}", self.folder.display())))
    }

    /// Stands for the folder in names that must be short.
    pub(crate) fn digest(&self) -> String {
        use sha2::Digest;
        let digest = sha2::Sha256::digest(self.folder.as_os_str().as_encoded_bytes());
        digest[..12].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
