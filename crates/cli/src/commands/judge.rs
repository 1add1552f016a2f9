use std::io::{self, IsTerminal, Read};

use sayso_judge::{Status, Trial};
use sayso_model::{Error, Result, SecretStore, text};
use serde_json::json;

use crate::{
    arguments::JudgeCommand,
    context::{Context, Done},
};

/// Far more than any key, so that the inbox is the one to say what is too long.
const MOST_READ: u64 = 64 * 1024;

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

fn read_key() -> Result<String> {
    let unreadable = |error| Error::failed(format!("Cannot read the key: {error}"));
    if io::stdin().is_terminal() {
        return rpassword::prompt_password("Key (not shown): ").map_err(unreadable);
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_READ).read_to_end(&mut bytes).map_err(unreadable)?;
    text::decode_file(bytes)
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
