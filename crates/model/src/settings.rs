use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Error, Result, keyword::keywords};

keywords!(Theme { System = "system", Light = "light", Dark = "dark" });

/// Every setting, under the key that `sayso config` uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    #[serde(rename = "appearance.theme")]
    pub theme: Theme,
    #[serde(rename = "notifications.permission")]
    pub notify_permission: bool,
    #[serde(rename = "notifications.user_action")]
    pub notify_user_action: bool,
    #[serde(rename = "notifications.approval")]
    pub notify_approval: bool,
    #[serde(rename = "notifications.finished")]
    pub notify_finished: bool,
    #[serde(rename = "notifications.notice")]
    pub notify_notice: bool,
    /// Allow or Deny on a notification also opens the session.
    #[serde(rename = "notifications.open_after_answer")]
    pub open_after_answer: bool,
    /// How long a hook that hides the terminal's prompt waits before it hands the request back.
    #[serde(rename = "hook.hand_back_secs")]
    #[ts(type = "number")]
    pub hand_back_secs: std::num::NonZeroU32,
    #[serde(rename = "history.days")]
    #[ts(type = "number")]
    pub history_days: std::num::NonZeroU16,
    /// Off means that "don't ask again" is not offered, and that standing grants approve nothing.
    #[serde(rename = "grants.enabled")]
    pub grants_enabled: bool,
    #[serde(rename = "first_run.done")]
    pub first_run_done: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            notify_permission: true,
            notify_user_action: true,
            notify_approval: true,
            notify_finished: true,
            notify_notice: true,
            open_after_answer: false,
            hand_back_secs: const { std::num::NonZeroU32::new(120).unwrap() },
            history_days: const { std::num::NonZeroU16::new(365).unwrap() },
            grants_enabled: true,
            first_run_done: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SettingsView {
    pub values: Settings,
    /// The keys that an administrator has fixed or capped.
    pub managed: Vec<String>,
    /// Why an administrator's file cannot be read. While it cannot, every write that can ask does.
    pub managed_problem: Option<String>,
}

impl Settings {
    /// With these, nothing is approved unless a person does it.
    pub fn strictest() -> Self {
        Self { grants_enabled: false, ..Self::default() }
    }

    pub fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(map)) => map,
            _ => Map::new(),
        }
    }

    pub fn get(&self, key: &str) -> Result<Value> {
        let mut map = self.to_map();
        map.shift_remove(key).ok_or_else(|| {
            let known: Vec<&str> = map.keys().map(String::as_str).collect();
            Error::invalid(format!("There is no setting “{key}”. The settings are: {}", known.join(", ")))
        })
    }

    /// These settings with one changed. Text stands for the value that it spells, as typed on a command line.
    pub fn with(&self, key: &str, value: &Value) -> Result<Self> {
        let value = match (self.get(key)?, value) {
            (Value::String(_), Value::String(text)) => Value::from(text.trim().to_lowercase()),
            (_, Value::String(text)) => serde_json::from_str(&text.to_lowercase()).unwrap_or_else(|_| value.clone()),
            _ => value.clone(),
        };
        let mut map = self.to_map();
        map.insert(key.to_owned(), value);
        serde_json::from_value(Value::Object(map)).map_err(|error| Error::invalid(format!("Cannot set {key}: {error}")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn typed_text_becomes_the_settings_type() {
        assert!(!Settings::default().with("notifications.finished", &json!("False")).unwrap().notify_finished);
        assert_eq!(Settings::default().with("history.days", &json!("30")).unwrap().history_days.get(), 30);
    }

    #[test]
    fn a_wrong_key_or_value_is_named() {
        let error = |key, value| Settings::default().with(key, &value).unwrap_err().message;
        assert!(error("colour", json!(1)).contains("no setting “colour”"));
        assert!(error("appearance.theme", json!("blue")).contains("`light`"));
        assert!(error("history.days", json!(0)).contains("nonzero"));
    }
}
