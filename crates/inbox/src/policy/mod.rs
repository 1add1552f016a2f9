//! What the person and their administrator have chosen: policies and settings.

pub(crate) mod file;
mod managed;
mod rules;

use std::sync::{Arc, Mutex};

pub use managed::ManagedFiles;
pub(crate) use rules::{Rules, possible_policies};
use sayso_model::{Actor, Change, Error, Event, Policy, Result, Settings, SettingsView, Surface, Topic, lock};
use sayso_store::{Durability, Store, history, preferences};
use serde_json::Value;

use crate::Inbox;

/// A copy of what is stored, since every call and every arrival reads it.
pub(crate) struct Preferences {
    files: ManagedFiles,
    current: Mutex<Current>,
    /// Held from storing a change to updating the copy.
    changing: tokio::sync::Mutex<()>,
}

struct Current {
    rules: Arc<Rules>,
    settings: Settings,
    managed_stamp: Option<managed::Stamp>,
}

pub(crate) struct PolicyChange {
    pub action: &'static str,
    pub surface: Surface,
    /// `None` is the default.
    pub policy: Option<Policy>,
}

impl Preferences {
    pub async fn load(store: &Store, files: ManagedFiles) -> Result<Self> {
        let mut settings = Settings::default();
        for (key, value) in preferences::settings(store.reader()).await? {
            match settings.with(&key, &value) {
                Ok(changed) => settings = changed,
                Err(_) => tracing::warn!(key, "a stored setting cannot be read; its default applies"),
            }
        }
        let stored = preferences::policies(store.reader()).await?;
        let chosen = stored.into_iter().map(|(action, surface, policy)| ((action, surface), policy)).collect();
        let current = Current { rules: Arc::new(Rules { chosen, ..Rules::default() }), settings, managed_stamp: None };
        Ok(Self { files, current: Mutex::new(current), changing: Default::default() })
    }
}

impl Inbox {
    /// An administrator's files are looked at on each use, so an edit applies at once and nothing polls.
    pub(crate) fn rules(&self) -> Arc<Rules> {
        let files = &self.0.preferences.files;
        let stamp = files.stamp();
        let mut current = lock(&self.0.preferences.current);
        if current.managed_stamp.as_ref() != Some(&stamp) {
            let managed = files.read(&self.0.registry, &current.rules.managed);
            Arc::make_mut(&mut current.rules).managed = managed;
            if current.managed_stamp.replace(stamp).is_some() {
                self.publish(Change::of(Topic::Policies));
                self.publish(Change::of(Topic::Settings));
            }
        }
        current.rules.clone()
    }

    /// The settings in force, after an administrator's caps.
    pub(crate) fn settings(&self) -> Settings {
        let rules = self.rules();
        let chosen = lock(&self.0.preferences.current).settings.clone();
        rules.managed.cap(chosen)
    }

    pub(crate) fn settings_view(&self) -> SettingsView {
        let managed = &self.rules().managed;
        SettingsView {
            values: self.settings(),
            managed: managed.capped_keys(),
            managed_problem: managed.problem.clone(),
            home: std::env::home_dir().and_then(|home| home.into_os_string().into_string().ok()),
        }
    }

    /// The value as it would be stored.
    pub(crate) fn check_setting(&self, key: &str, value: &Value) -> Result<Value> {
        let mut wanted = self.settings().with(key, value)?;
        if key == "rooms.relay" && ["off", "none"].contains(&wanted.room_relay.to_lowercase().as_str()) {
            wanted.room_relay.clear();
        }
        if key == "phone.listen" {
            wanted.ensure_phone_is_private()?;
        }
        // Settings are shown, and their changes are in History.
        if key == "judge.url" && sayso_model::holds_a_login(&wanted.judge_url) {
            return Err(Error::invalid("The judge's URL must not hold a name or password. Set a key instead"));
        }
        if key == "rooms.relay" && sayso_model::holds_a_login(&wanted.room_relay) {
            return Err(Error::invalid("A relay's address must not hold a name or password. Set a key instead"));
        }
        if key == "updates.feed" && sayso_model::holds_a_login(&wanted.update_feed) {
            return Err(Error::invalid("The release feed's address must not hold a name or password"));
        }
        let (value, allowed) = (wanted.get(key)?, self.rules().managed.cap(wanted).get(key)?);
        if value != allowed {
            return Err(Error::refused(format!("Your administrator limits {key} to {allowed}")));
        }
        Ok(value)
    }

    pub(crate) async fn set_setting(&self, key: &str, value: &Value) -> Result<()> {
        let _changing = self.0.preferences.changing.lock().await;
        let value = self.check_setting(key, value)?;
        let changed = lock(&self.0.preferences.current).settings.with(key, &value)?;
        let mut transaction = self.store().begin(Durability::Disk).await?;
        preferences::set_setting(&mut transaction, key, &value).await?;
        transaction.commit().await?;
        lock(&self.0.preferences.current).settings = changed;
        self.publish(Change::of(Topic::Settings));
        Ok(())
    }

    /// Makes all of the changes or none. `sentences` say what differs, for History.
    pub(crate) async fn set_policies(
        &self,
        actor: &Actor,
        changes: &[PolicyChange],
        sentences: &[String],
    ) -> Result<()> {
        let _changing = self.0.preferences.changing.lock().await;
        let mut transaction = self.store().begin(Durability::Disk).await?;
        for change in changes {
            preferences::set_policy(&mut transaction, change.action, change.surface, change.policy).await?;
        }
        let (summary, note) = match sentences {
            [only] => (only.clone(), None),
            all => (format!("Changed {} policies", all.len()), Some(all.join("\n"))),
        };
        let (event, note, action) = (Event::Performed, note.as_deref(), Some("policy.set"));
        let entry = history::NewEntry { at: sayso_model::now(), event, actor, note, request_id: None, action };
        if !sentences.is_empty() {
            history::append_listed(&mut transaction, &entry, &summary, &[&summary]).await?;
        }
        transaction.commit().await?;
        let mut current = lock(&self.0.preferences.current);
        let chosen = &mut Arc::make_mut(&mut current.rules).chosen;
        for change in changes {
            let cell = (change.action.to_owned(), change.surface);
            match change.policy {
                Some(policy) => chosen.insert(cell, policy),
                None => chosen.remove(&cell),
            };
        }
        self.publish(Change::of(Topic::Policies));
        self.publish(Change::of(Topic::History));
        Ok(())
    }
}
