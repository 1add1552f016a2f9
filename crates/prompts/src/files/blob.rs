//! The contents of files, held in memory between the preview and the write.

use std::{borrow::Cow, collections::BTreeMap, fs::Metadata, path::Path};

use sayso_agents::regular_file;
use sayso_model::{Error, Result};
use sha2::{Digest, Sha256};

use super::{InnerPath, unreadable};

pub const FILE_BYTES: u64 = 8 << 20;
const BUNDLE_BYTES: u64 = 16 << 20;
const BUNDLE_FILES: usize = 500;

#[derive(Debug, Clone, PartialEq)]
pub struct Blob {
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl Blob {
    pub fn of_text(text: impl Into<String>) -> Self {
        Self { bytes: text.into().into_bytes(), executable: false }
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = regular_file::read(path, FILE_BYTES).map_err(|error| unreadable(path, error))?;
        Ok(bytes.map(|bytes| Self { bytes, executable: path.metadata().is_ok_and(|found| is_executable(&found)) }))
    }

    /// Stands for the bytes alone, since not every file system keeps the executable bit.
    pub fn digest(&self) -> String {
        format!("{:x}", Sha256::digest(&self.bytes))
    }

    /// `None` for binary content. One stray byte does not make a script binary, or it could hide behind it.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        let first_line = self.bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let is_script = first_line.starts_with(b"#!");
        (is_script || !self.bytes.contains(&0)).then(|| String::from_utf8_lossy(&self.bytes))
    }
}

/// The files of one skill or command, within the limits.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bundle {
    files: BTreeMap<InnerPath, Blob>,
}

impl Bundle {
    pub fn of(path: InnerPath, blob: Blob) -> Self {
        Self { files: BTreeMap::from([(path, blob)]) }
    }

    /// Lets a source refuse by sizes alone, before it has read anything.
    pub fn check_size(files: usize, bytes: u64) -> Result<()> {
        if files > BUNDLE_FILES {
            return Err(Error::invalid(format!("A skill can have {BUNDLE_FILES} files at most, and this has more.")));
        }
        if bytes > BUNDLE_BYTES {
            return Err(Error::invalid(format!(
                "A skill can hold {} MiB at most, and this has more.",
                BUNDLE_BYTES >> 20
            )));
        }
        Ok(())
    }

    pub fn add(&mut self, path: InnerPath, blob: Blob) -> Result<()> {
        if blob.bytes.len() as u64 > FILE_BYTES {
            return Err(Error::invalid(format!("{path} is larger than {} MiB.", FILE_BYTES >> 20)));
        }
        Self::check_size(self.files.len() + 1, self.bytes() + blob.bytes.len() as u64)?;
        // On macOS and Windows the second would replace the first, after both had been previewed.
        let is_twin =
            |other: &&InnerPath| other.names().zip(path.names()).all(|(a, b)| a.to_lowercase() == b.to_lowercase());
        if let Some(twin) = self.files.keys().find(is_twin) {
            return Err(Error::invalid(format!("{twin} and {path} are one name where letter case is ignored.")));
        }
        self.files.insert(path, blob);
        Ok(())
    }

    pub fn get(&self, path: &str) -> Option<&Blob> {
        self.files.get(&InnerPath::new(path).ok()?)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&InnerPath, &Blob)> {
        self.files.iter()
    }

    pub fn bytes(&self) -> u64 {
        self.files.values().map(|blob| blob.bytes.len() as u64).sum()
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
