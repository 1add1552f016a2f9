//! The rooms' tokens, and the keys with which relays let rooms be made.

use std::{collections::HashMap, sync::Arc};

use sayso_model::{Error, ErrorCode, Result, SecretStore};
use sayso_secrets::Secrets;
use tokio::sync::Mutex;

use crate::record::Room;

const CREATE_KEY: &str = "room-create-key";

pub struct Tokens {
    secrets: Arc<Secrets>,
    /// By room. Kept, since the keyring may be locked while the person is away.
    read: Mutex<HashMap<String, String>>,
    /// A create key from a command's flag or environment, by caller, with its relay. It is never stored.
    lent: Mutex<HashMap<String, (String, String)>>,
}

fn name_of(room: &Room) -> String {
    format!("room-{}", room.key())
}

impl Tokens {
    pub fn kept_in(secrets: Arc<Secrets>) -> Self {
        Self { secrets, read: Mutex::default(), lent: Mutex::default() }
    }

    /// Without a keyring it takes the owner-only file, as ClawRoom does, and gives a warning that says so.
    pub async fn keep(&self, room: &Room, token: &str, store: SecretStore) -> Result<Option<String>> {
        let warning = match self.secrets.set(store, &name_of(room), &room.relay, token).await {
            Err(error) if error.code == ErrorCode::Unavailable => {
                self.secrets.set(SecretStore::File, &name_of(room), &room.relay, token).await?;
                Some(
                    "The keyring is not available, so the room's token is in a file that only you can read.".to_owned(),
                )
            }
            kept => kept.map(|()| None)?,
        };
        self.read.lock().await.insert(room.key(), token.to_owned());
        Ok(warning)
    }

    pub async fn of(&self, room: &Room) -> Result<String> {
        let mut read = self.read.lock().await;
        if let Some(token) = read.get(&room.key()) {
            return Ok(token.clone());
        }
        let gone = || Error::not_found("The room's token is gone, as it is after a restore on another computer");
        let token = self.secrets.get(&name_of(room), &room.relay).await?.ok_or_else(gone)?;
        read.insert(room.key(), token.clone());
        Ok(token)
    }

    pub async fn forget(&self, room: &Room) {
        self.read.lock().await.remove(&room.key());
        if let Err(error) = self.secrets.clear(&name_of(room)).await {
            tracing::warn!(%error, "could not remove a room's token");
        }
    }

    pub async fn lend_create_key(&self, caller: String, relay: String, key: String) {
        self.lent.lock().await.insert(caller, (relay, key));
    }

    pub async fn set_create_key(&self, store: SecretStore, relay: &str, key: Option<&str>) -> Result<()> {
        match key {
            Some(key) => self.secrets.set(store, CREATE_KEY, relay, sayso_secrets::tidy_key(key)?).await,
            None => self.secrets.clear(CREATE_KEY).await,
        }
    }

    pub fn has_create_key(&self, relay: &str) -> bool {
        self.secrets.describe(CREATE_KEY).ok().flatten().is_some_and(|kept| kept.audience == relay)
    }

    /// A key goes only to the relay that it was given for.
    pub async fn create_key(&self, caller: &str, relay: &str) -> Result<Option<String>> {
        match self.lent.lock().await.remove(caller).filter(|(lent_for, _)| lent_for == relay) {
            Some((_, key)) => Ok(Some(key)),
            None => self.secrets.get(CREATE_KEY, relay).await,
        }
    }
}
