use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    Error, FullPath, ListenAddress, NtfyTopic, Profile, QuietHours, Relay, Result, Shortcut, ShortcutKey, SiteUrl,
    Timestamp, keyword::keywords,
};

keywords!(Theme { System = "system", Light = "light", Dark = "dark" });

/// What the window, notifications and the tray speak. Not a keyword, since a language tag has its own spelling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Language {
    #[serde(rename = "system")]
    System,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    #[serde(alias = "zh-cn", alias = "zh_cn", alias = "zh")]
    SimplifiedChinese,
}

keywords!(
    /// The API that the model judge speaks.
    JudgeProvider { Off = "off", Openai = "openai", Anthropic = "anthropic" }
);

keywords!(SecretStore { Keyring = "keyring", File = "file" });

/// Every setting, under the key that `sayso config` uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    #[serde(rename = "appearance.theme")]
    pub theme: Theme,
    #[serde(rename = "appearance.language")]
    pub language: Language,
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
    /// No banners at all. The inbox and its count go on.
    #[serde(rename = "notifications.paused")]
    pub notifications_paused: bool,
    #[serde(rename = "notifications.snoozed_until")]
    pub snoozed_until: Option<Timestamp>,
    #[serde(rename = "notifications.quiet_hours")]
    #[ts(type = "string | null")]
    pub quiet_hours: Option<QuietHours>,
    /// By the names that the inbox shows.
    #[serde(rename = "notifications.muted_projects")]
    pub muted_projects: Vec<String>,
    /// What still blocks an agent after this long notifies once more. 0 is never.
    #[serde(rename = "notifications.remind_after_secs")]
    pub remind_after_secs: u32,
    #[serde(rename = "triage.profile")]
    pub triage_profile: Profile,
    /// Nothing is approved automatically: not by a rule, a grant, a repeat or the judge.
    #[serde(rename = "triage.paused")]
    pub triage_paused: bool,
    #[serde(rename = "judge.provider")]
    pub judge_provider: JudgeProvider,
    /// The endpoint's base URL. Empty is the provider's own.
    #[serde(rename = "judge.url")]
    pub judge_url: String,
    #[serde(rename = "judge.model")]
    pub judge_model: String,
    #[serde(rename = "judge.timeout_secs")]
    #[ts(type = "number")]
    pub judge_timeout_secs: std::num::NonZeroU16,
    #[serde(rename = "secrets.store")]
    pub secret_store: SecretStore,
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
    /// The ids of the agents whose requests stay in their terminals.
    #[serde(rename = "agents.disabled")]
    pub disabled_agents: Vec<String>,
    /// Opens the oldest waiting request, from any program.
    #[serde(rename = "shortcut.oldest")]
    #[ts(type = "string | null")]
    pub shortcut: Option<Shortcut>,
    /// The address of a list of releases. Empty is off.
    #[serde(rename = "updates.feed")]
    pub update_feed: String,
    /// Where the phone app is served. Nothing is served or pushed without it.
    #[serde(rename = "phone.listen")]
    #[ts(type = "string | null")]
    pub phone_listen: Option<ListenAddress>,
    /// The address under which a phone reaches that.
    #[serde(rename = "phone.url")]
    #[ts(type = "string | null")]
    pub phone_url: Option<SiteUrl>,
    /// A PEM file with the chain of certificates.
    #[serde(rename = "phone.certificate")]
    #[ts(type = "string | null")]
    pub phone_certificate: Option<FullPath>,
    /// A PEM file, unless the certificate's own holds the key too.
    #[serde(rename = "phone.private_key")]
    #[ts(type = "string | null")]
    pub phone_private_key: Option<FullPath>,
    /// A request is pushed once it has waited this long.
    #[serde(rename = "phone.push_after_secs")]
    pub push_after_secs: u32,
    #[serde(rename = "phone.ntfy_url")]
    #[ts(type = "string | null")]
    pub ntfy_url: Option<NtfyTopic>,
    /// ntfy is told what a request is about, and its Allow answers.
    #[serde(rename = "phone.ntfy_details")]
    pub ntfy_details: bool,
    /// Nothing of linking touches the network without it.
    #[serde(rename = "link.enabled")]
    pub link_enabled: bool,
    #[serde(rename = "link.relay")]
    #[ts(type = "string")]
    pub link_relay: Relay,
    /// What machines and friends call this inbox. Empty is the computer's name.
    #[serde(rename = "link.name")]
    pub link_name: String,
    /// For UDP. With 0, one is picked and kept.
    #[serde(rename = "link.port")]
    pub link_port: u16,
    /// People on the same network can find this inbox by its name.
    #[serde(rename = "link.visible")]
    pub link_visible: bool,
    /// Where rooms are made, unless a call names another. Empty is nowhere.
    #[serde(rename = "rooms.relay")]
    pub room_relay: String,
    /// A line for a shell, run when a room has news and its session cannot be woken.
    #[serde(rename = "rooms.wake_command")]
    pub room_wake_command: String,
    /// Questions in the state files of ClawRoom's own command come to the inbox.
    #[serde(rename = "rooms.clawroom")]
    pub watch_clawroom: bool,
    /// Without it, where that command keeps them.
    #[serde(rename = "rooms.clawroom_folder")]
    #[ts(type = "string | null")]
    pub clawroom_folder: Option<FullPath>,
    /// A Whisper model's name on Hugging Face, or the full path of its folder.
    #[serde(rename = "voice.model")]
    pub voice_model: String,
    /// After this long without a word, the conversation ends, and so does the model's process.
    #[serde(rename = "voice.idle_secs")]
    #[ts(type = "number")]
    pub voice_idle_secs: std::num::NonZeroU16,
    /// The microphone is open while it is held, in any program.
    #[serde(rename = "shortcut.talk")]
    #[ts(type = "string | null")]
    pub talk_shortcut: Option<Shortcut>,
    #[serde(rename = "first_run.done")]
    pub first_run_done: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            language: Language::System,
            notify_permission: true,
            notify_user_action: true,
            notify_approval: true,
            notify_finished: true,
            notify_notice: true,
            open_after_answer: false,
            notifications_paused: false,
            snoozed_until: None,
            quiet_hours: None,
            muted_projects: Vec::new(),
            remind_after_secs: 300,
            triage_profile: Profile::Standard,
            triage_paused: false,
            judge_provider: JudgeProvider::Off,
            judge_url: String::new(),
            judge_model: String::new(),
            judge_timeout_secs: const { std::num::NonZeroU16::new(15).unwrap() },
            secret_store: SecretStore::Keyring,
            hand_back_secs: const { std::num::NonZeroU32::new(120).unwrap() },
            history_days: const { std::num::NonZeroU16::new(365).unwrap() },
            grants_enabled: true,
            disabled_agents: Vec::new(),
            shortcut: Some(Shortcut::USUAL),
            update_feed: String::new(),
            phone_listen: None,
            phone_url: None,
            phone_certificate: None,
            phone_private_key: None,
            push_after_secs: 60,
            ntfy_url: None,
            ntfy_details: false,
            link_enabled: false,
            link_relay: Relay::Default,
            link_name: String::new(),
            link_port: 0,
            link_visible: false,
            room_relay: String::new(),
            room_wake_command: String::new(),
            watch_clawroom: false,
            clawroom_folder: None,
            voice_model: "openai/whisper-base".to_owned(),
            voice_idle_secs: const { std::num::NonZeroU16::new(90).unwrap() },
            talk_shortcut: Some(Shortcut { key: ShortcutKey::Character(' '), ..Shortcut::USUAL }),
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
    /// The folder that the window shows as `~`.
    pub home: Option<String>,
}

impl Settings {
    /// With these, nothing is approved unless a person does it.
    pub fn strictest() -> Self {
        Self { grants_enabled: false, triage_profile: Profile::Off, ..Self::default() }
    }

    pub fn has_on(&self, agent: &str) -> bool {
        !self.disabled_agents.iter().any(|disabled| disabled.eq_ignore_ascii_case(agent))
    }

    /// Never plain HTTP off loopback.
    pub fn ensure_phone_is_private(&self) -> Result<()> {
        match self.phone_listen.filter(|address| !address.is_loopback() && self.phone_certificate.is_none()) {
            Some(ListenAddress(address)) => Err(Error::invalid(format!(
                "Other computers can reach {address}, so it needs a certificate. Set phone.certificate and \
                 phone.private_key first, or listen on 127.0.0.1 behind your own HTTPS"
            ))),
            None => Ok(()),
        }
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
        self.get(key)?;
        let attempt = |value: Value| {
            let mut map = self.to_map();
            map.insert(key.to_owned(), value);
            serde_json::from_value(Value::Object(map))
        };
        let mut outcome = attempt(value.as_str().map_or_else(|| value.clone(), |text| text.trim().into()));
        for reading in value.as_str().map(readings).unwrap_or_default() {
            outcome = outcome.or_else(|first| attempt(reading).map_err(|_| first));
        }
        outcome.map_err(|error| Error::invalid(format!("Cannot set {key}: {error}")))
    }
}

/// What else typed text may mean: a keyword in another case, JSON, nothing, or a list with commas.
fn readings(text: &str) -> Vec<Value> {
    let lowered = text.trim().to_lowercase();
    let json = serde_json::from_str(text).or_else(|_| serde_json::from_str(&lowered)).ok();
    let nothing = matches!(lowered.as_str(), "" | "off" | "none").then_some(Value::Null);
    let list = text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    [Some(lowered.into()), json, nothing, Some(list)].into_iter().flatten().collect()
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
    fn names_keep_their_case_and_keywords_need_not() {
        let set = |key, text: &str| Settings::default().with(key, &json!(text)).unwrap().get(key).unwrap();
        assert_eq!(set("judge.model", "Qwen3-4B"), "Qwen3-4B");
        assert_eq!(set("triage.profile", "OFF"), "off");
        assert_eq!(set("appearance.language", "zh_CN"), "zh-CN");
        assert_eq!(set("notifications.muted_projects", "Kiln, ledger"), json!(["Kiln", "ledger"]));
        assert_eq!(set("notifications.quiet_hours", "22:00 - 7:30"), "22:00-07:30");
        assert_eq!(set("notifications.quiet_hours", "off"), Value::Null);
    }

    #[test]
    fn a_wrong_key_or_value_is_named() {
        let error = |key, value| Settings::default().with(key, &value).unwrap_err().message;
        assert!(error("colour", json!(1)).contains("no setting “colour”"));
        assert!(error("appearance.theme", json!("blue")).contains("`light`"));
        assert!(error("history.days", json!(0)).contains("nonzero"));
    }
}
