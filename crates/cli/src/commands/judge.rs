use sayso_judge::{Status, Trial};
use sayso_model::SecretStore;
use serde_json::json;

use super::prompt::read_key;
use crate::{
    arguments::JudgeCommand,
    context::{Context, Done},
};

pub async fn run(context: &Context, command: JudgeCommand) -> Done {
    let (action, args) = match command {
        JudgeCommand::Status => ("judge.status", json!({})),
        JudgeCommand::Key { clear: true } => ("judge.key.clear", json!({})),
        JudgeCommand::Key { clear: false } => ("judge.key.set", json!({ "key": read_key()? })),
        JudgeCommand::Test => {
            context.show(&context.call("judge.test", json!({})).await?, |Trial { example, risk, reason, millis }| {
                format!("The judge rated `{example}` as {risk} risk in {millis} ms: {reason}")
            });
            return Ok(());
        }
    };
    context.show(&context.call(action, args).await?, describe);
    Ok(())
}

fn describe(status: &Status) -> String {
    let place = match &status.origin {
        Some(origin) => format!("The judge is at {origin}"),
        None => status.problem.clone().unwrap_or_default(),
    };
    let Some(key) = &status.key else { return format!("{place}.\nNo key is set.") };
    let store = match key.store {
        SecretStore::Keyring => "the keyring",
        SecretStore::File => "a file that only you can read",
    };
    format!("{place}.\nA key is in {store}. It is sent only to {}.", key.origin)
}
