use std::{io, process::Stdio};

use sayso_agents::claude_code;
use sayso_inbox::{Action, ActionSpec, NoInput};
use sayso_model::{Error, Result, SAMPLE_SESSION_PREFIX};
use serde_json::Value;
use tokio::{io::AsyncWriteExt, process::Command};

use crate::Options;

pub(super) fn action(options: Options) -> Action {
    ActionSpec::writes("request.sample", "Send a sample request")
        .about("Requests", "Sends a made-up request through the real hook. Allowing it runs nothing.")
        .only_at_the_desk()
        .never_asks()
        .unrecorded()
        .run(move |_, _: NoInput| send(options.clone()))
}

async fn send(options: Options) -> Result<()> {
    let session_id = format!("{SAMPLE_SESSION_PREFIX}{}", uuid::Uuid::new_v4());
    let folder = std::env::home_dir().unwrap_or_default().join("sample-project");
    let [prompt, request, end] = claude_code::sample::events(&session_id, &folder.to_string_lossy());
    let program = options.hook_command().program;
    let cannot_run = |error| Error::failed(format!("Cannot run the hook, {}: {error}", program.display()));
    hook(&options, &prompt).await.map_err(cannot_run)?;
    tokio::spawn(async move {
        for event in [request, end] {
            if let Err(error) = hook(&options, &event).await {
                tracing::warn!(%error, "the sample's hook failed");
            }
        }
    });
    Ok(())
}

async fn hook(options: &Options, event: &Value) -> io::Result<()> {
    let mut command = Command::from(sayso_ipc::process::windowless(options.hook_command().program));
    command.args(["hook", claude_code::SUPPORTED.id, "--home"]).arg(options.home.folder());
    // If the app was started from an agent's shell, these describe that agent and not the sample.
    claude_code::SUPPORTED.forwarded_variables().for_each(|name| _ = command.env_remove(name));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        stdin.write_all(event.to_string().as_bytes()).await?;
    }
    child.wait().await.map(drop)
}
