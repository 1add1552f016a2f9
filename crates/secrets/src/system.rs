//! The system's keyring. A locked one blocks on its dialog, so each call has a thread of its own and a time limit.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use keyring::Entry;
use sayso_model::{Error, Result};
use sha2::{Digest, Sha256};
use tokio::sync::{Mutex, oneshot};

const SERVICE: &str = "sayso";
/// Shorter than the judge's usual timeout, so that the person learns the real cause.
const TIME_TO_READ: Duration = Duration::from_secs(10);
/// Long enough to type the keyring's password.
const TIME_TO_CHANGE: Duration = Duration::from_secs(30);

pub(crate) struct Keyring {
    data_folder: PathBuf,
    /// Held by the thread, so that an unanswered dialog costs one thread and not one for each call.
    turn: Arc<Mutex<()>>,
}

impl Keyring {
    pub fn of(data_folder: &Path) -> Self {
        Self { data_folder: data_folder.to_owned(), turn: Arc::default() }
    }

    pub async fn get(&self, name: &str, audience: &str) -> Result<String> {
        let item = self.with_entry(name, TIME_TO_READ, |entry| entry.get_password().map_err(explain)).await?;
        let secret = item.strip_prefix(audience).and_then(|rest| rest.strip_prefix(' '));
        secret.map(str::to_owned).ok_or_else(|| explain(keyring::Error::NoEntry))
    }

    /// `then` runs once the item is stored, even if that is after the time limit.
    pub async fn set(
        &self,
        name: &str,
        audience: &str,
        secret: &str,
        then: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Result<()> {
        // With its audience, so that no crash or race can pair a secret with another's.
        let item = format!("{audience} {secret}");
        let store = move |entry: Entry| entry.set_password(&item).map_err(explain).and_then(|()| then());
        self.with_entry(name, TIME_TO_CHANGE, store).await
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        let remove = |entry: Entry| match entry.delete_credential() {
            Err(keyring::Error::NoEntry) => Ok(()),
            other => other.map_err(explain),
        };
        self.with_entry(name, TIME_TO_CHANGE, remove).await
    }

    async fn with_entry<T: Send + 'static>(
        &self,
        name: &str,
        limit: Duration,
        work: impl FnOnce(Entry) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let account = self.account(name);
        self.on_a_thread(limit, move || work(Entry::new(SERVICE, &account).map_err(explain)?)).await
    }

    async fn on_a_thread<T: Send + 'static>(
        &self,
        limit: Duration,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let working = async {
            let turn = self.turn.clone().lock_owned().await;
            let (sender, outcome) = oneshot::channel();
            // Not one of the runtime's blocking threads, for which it would wait when it stops.
            let thread = std::thread::Builder::new().name("keyring".to_owned()).spawn(move || {
                let _turn = turn;
                let _ = sender.send(work());
            });
            thread.map_err(|error| Error::failed(format!("Cannot reach the keyring: {error}")))?;
            outcome.await.map_err(|_| Error::failed("The call to the keyring crashed"))?
        };
        let in_time = tokio::time::timeout(limit, working).await;
        in_time.unwrap_or_else(|_| Err(Error::unavailable("The keyring did not answer. Unlock it, and try again")))
    }

    fn account(&self, name: &str) -> String {
        let folder = self.data_folder.canonicalize().unwrap_or_else(|_| self.data_folder.clone());
        let digest = format!("{:x}", Sha256::digest(folder.as_os_str().as_encoded_bytes()));
        format!("{name}-{}", &digest[..16])
    }
}

fn explain(error: keyring::Error) -> Error {
    Error::unavailable(match error {
        keyring::Error::NoDefaultStore => {
            "This system has no keyring that Sayso can reach. If you start one, restart Sayso".to_owned()
        }
        keyring::Error::NoEntry => return Error::not_found("The key is no longer in the keyring. Enter it again"),
        keyring::Error::NoStorageAccess(_) => "The keyring is locked, or has not been set up".to_owned(),
        other => format!("The keyring failed: {other}"),
    })
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_call_that_blocks_is_given_up_on_and_no_other_starts_until_it_ends() {
        let keyring = Keyring::of(Path::new("unused"));
        let (dialog, closed) = mpsc::channel::<()>();
        let moment = Duration::from_millis(20);
        let blocked = keyring.on_a_thread(moment, move || Ok(closed.recv())).await;
        assert!(blocked.unwrap_err().message.contains("did not answer"));
        assert!(keyring.on_a_thread(moment, || Ok(())).await.is_err());
        drop(dialog);
        assert_eq!(keyring.on_a_thread(TIME_TO_CHANGE, || Ok(7)).await, Ok(7));
    }

    #[test]
    fn each_data_folder_has_items_of_its_own() {
        let account = |folder| Keyring::of(Path::new(folder)).account("judge");
        assert_ne!(account("one"), account("two"));
    }
}
