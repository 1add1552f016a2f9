use sayso_model::{Error, Outcome, SettingsView, text};
use serde_json::{Value, json};

use super::{actions, devices, linking};
use crate::{
    arguments::{ConfigCommand, PolicyCommand},
    context::{Context, Done, Stop, tell},
    render::table,
};

pub async fn policy(context: &Context, command: PolicyCommand) -> Done {
    let cell = |action, surface, policy| json!({ "action": action, "surface": surface, "policy": policy });
    let result: Value = match command {
        PolicyCommand::List => return actions::list(context).await,
        PolicyCommand::Export => {
            let exported: Value = context.call("policy.export", json!({})).await?;
            context.show(&exported, |exported| spelled(&exported["text"]));
            return Ok(());
        }
        PolicyCommand::Set { action, surface, policy } => {
            context.call("policy.set", cell(action, surface, Some(policy))).await?
        }
        PolicyCommand::Reset { action, surface } => context.call("policy.set", cell(action, surface, None)).await?,
        PolicyCommand::Import { file } => {
            let text =
                std::fs::read(&file).map_err(|error| Error::failed(error.to_string())).and_then(text::decode_file);
            let importing = async { context.call("policy.import", json!({ "text": text? })).await };
            importing
                .await
                .map_err(|stop: Stop| Stop { message: format!("{}: {}", file.display(), stop.message), ..stop })?
        }
    };
    let changed: Vec<String> = result["changed"].as_array().into_iter().flatten().map(spelled).collect();
    let for_people = if changed.is_empty() { "Nothing changed.".to_owned() } else { changed.join("\n") };
    context.show(&Outcome::Executed { result }, |_| for_people);
    Ok(())
}

pub async fn config(context: &Context, command: ConfigCommand) -> Done {
    let sets = |group: &str| matches!(&command, ConfigCommand::Set { key, .. } if key.starts_with(group));
    let (is_about_the_phone, is_about_linking) = (sets("phone."), sets("link."));
    let (view, key): (SettingsView, _) = match command {
        ConfigCommand::Get { key } => (context.call("settings.get", json!({})).await?, key),
        ConfigCommand::Set { key, value } => {
            (context.call("settings.set", json!({ "key": key, "value": value })).await?, Some(key))
        }
    };
    if let Some(problem) = &view.managed_problem {
        tell(&format!("Your administrator's policy cannot be read: {problem}"));
    }
    match key {
        Some(key) => context.show(&view.values.get(&key)?, spelled),
        None => context.show(&view.values.to_map(), |all| {
            table(["KEY", "VALUE"], all.iter().map(|(key, value)| [key.clone(), spelled(value)]), "")
        }),
    }
    if is_about_linking {
        linking::tell_the_route(context).await?;
    }
    if is_about_the_phone { devices::ensure_served(context).await } else { Ok(()) }
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
