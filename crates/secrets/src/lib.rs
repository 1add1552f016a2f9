//! Keeps secrets in the system's keyring, or in an owner-only file.
//!
//! Invariants: a secret is given out only for the audience that it was entered for, and no error holds one. The
//! keyring is touched only for a secret that the file lists as being there, since it may put up a dialog.

mod file;
mod system;

use std::{path::Path, sync::Arc};

pub use file::FILE_NAME;
use file::{File, Record};
use sayso_model::{Error, Result, SecretStore};
use system::Keyring;

const LONGEST_KEY: usize = 4096;

/// A key or token as it was pasted or read from a file, made fit for a header.
pub fn tidy_key(entered: &str) -> Result<&str> {
    let key = entered.trim_start_matches('\u{FEFF}').trim();
    if key.is_empty() {
        return Err(Error::invalid("The key is empty"));
    }
    if key.len() > LONGEST_KEY || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::invalid(format!("A key is one word of at most {LONGEST_KEY} ASCII characters")));
    }
    Ok(key)
}

pub struct Secrets {
    file: Arc<File>,
    keyring: Keyring,
}

/// All that can be said of a secret without reading it.
#[derive(Debug, PartialEq)]
pub struct Kept {
    pub audience: String,
    pub store: SecretStore,
}

impl Secrets {
    /// Does no I/O.
    pub fn of(data_folder: &Path) -> Self {
        Self { file: Arc::new(File::in_folder(data_folder)), keyring: Keyring::of(data_folder) }
    }

    pub fn describe(&self, name: &str) -> Result<Option<Kept>> {
        Ok(self.file.read()?.secrets.remove(name).map(|Record { audience, value }| Kept {
            audience,
            store: if value.is_some() { SecretStore::File } else { SecretStore::Keyring },
        }))
    }

    /// `None` also if it was entered for another audience.
    pub async fn get(&self, name: &str, audience: &str) -> Result<Option<String>> {
        match self.file.read()?.secrets.remove(name).filter(|record| record.audience == audience) {
            None => Ok(None),
            Some(Record { value: Some(value), .. }) => Ok(Some(value)),
            Some(_) => self.keyring.get(name, audience).await.map(Some),
        }
    }

    /// Replaces the secret of this name, wherever that was kept. `Unavailable` means that the keyring would not take it.
    pub async fn set(&self, store: SecretStore, name: &str, audience: &str, secret: &str) -> Result<()> {
        // An item that the file cannot list would never be removed.
        self.file.read()?;
        let value = (store == SecretStore::File).then(|| secret.to_owned());
        let (file, owned_name) = (self.file.clone(), name.to_owned());
        let record = Record { audience: audience.to_owned(), value };
        let list = move || {
            file.change(|contents| {
                if record.value.is_none() {
                    contents.keyring_items.insert(owned_name.clone());
                }
                contents.secrets.insert(owned_name, record);
            })
        };
        match store {
            SecretStore::Keyring => self.keyring.set(name, audience, secret, list).await,
            SecretStore::File => {
                list()?;
                // The file is the way out of a keyring that fails. An item left there stays listed for later.
                let _ = self.remove_item(name).await;
                Ok(())
            }
        }
    }

    /// As [`Self::set`], for a key that Sayso has made, where no form offers the person the file instead.
    pub async fn keep_own_key(&self, store: SecretStore, name: &str, audience: &str, key: &str) -> Result<()> {
        self.set(store, name, audience, key).await.map_err(|error| match error.code {
            sayso_model::ErrorCode::Unavailable => Error::unavailable(format!(
                "Sayso has nowhere to keep its key. {error}. To keep it in a file that only you can read, run \
                 `sayso config set secrets.store file`"
            )),
            _ => error,
        })
    }

    /// The secret is out of use at once, even if the keyring then fails.
    pub async fn clear(&self, name: &str) -> Result<()> {
        self.file.change(|contents| drop(contents.secrets.remove(name)))?;
        self.remove_item(name).await.map_err(|error| {
            Error::new(error.code, format!("Sayso no longer uses it, but it is still in the keyring. {error}"))
        })
    }

    /// Removes this data folder's items from the keyring, and returns how many there were.
    pub async fn empty_keyring(&self) -> Result<usize> {
        let names = self.file.read()?.keyring_items;
        for name in &names {
            self.remove_item(name).await?;
        }
        Ok(names.len())
    }

    async fn remove_item(&self, name: &str) -> Result<()> {
        if !self.file.read()?.keyring_items.contains(name) {
            return Ok(());
        }
        self.keyring.remove(name).await?;
        self.file.change(|contents| {
            contents.keyring_items.remove(name);
            contents.secrets.retain(|known, record| known != name || record.value.is_some());
        })
    }
}
