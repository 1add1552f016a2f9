use sayso_model::{Policy, Preview, Result, SettingsView, Surface};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("settings.set", "Change a setting")
            .about("Settings", "Sets one of Sayso's settings.")
            .on(&[Surface::Voice, Surface::Remote], Policy::Disabled)
            .reserved_for_people()
            .always_in_app()
            .summary(summary)
            .preview(preview)
            .run(set),
        ActionSpec::reads("settings.get", "Read the settings")
            .about("Settings", "Every setting in force, and which ones an administrator caps.")
            .run(get),
        ActionSpec::reads("triage.profile", "Read the triage profile")
            .about("Settings", "The profile in force, for `sayso check`.")
            .for_agents(Policy::Allow)
            .internal()
            .run(|call, _: NoInput| std::future::ready(Ok(call.settings().triage_profile))),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Set {
    key: String,
    value: Value,
}

fn summary(Set { key, value }: &Set) -> String {
    match (key.as_str(), value) {
        ("first_run.done", Value::Bool(true)) => "Finish setting up Sayso".to_owned(),
        _ => format!("Set {key} to {}", spelled(value)),
    }
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

async fn get(call: Call, _: NoInput) -> Result<SettingsView> {
    Ok(call.inbox.settings_view())
}

async fn preview(call: Call, input: Set) -> Result<Preview> {
    let (from, to) = (call.inbox.settings().get(&input.key)?, call.inbox.check_setting(&input.key, &input.value)?);
    let step = format!("Changes it from {} to {}.", spelled(&from), spelled(&to));
    Ok(Preview { targets: vec![input.key], steps: vec![step], ..Preview::default() })
}

async fn set(call: Call, input: Set) -> Result<SettingsView> {
    call.inbox.set_setting(&input.key, &input.value).await?;
    Ok(call.inbox.settings_view())
}
