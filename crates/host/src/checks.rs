//! Whether an agent can reach Sayso, from its configuration to the core.

use std::{process::Stdio, time::Duration};

use sayso_agents::{HookCommand, Supported};
use sayso_model::{AgentInfo, Check, Connection, PROBE_PREFIX};
use tokio::{io::AsyncWriteExt, process::Command};

const PROBE_TIME: Duration = Duration::from_secs(10);

/// What the agent's files say. It needs no running inbox.
pub fn check_configuration(agent: &AgentInfo) -> Check {
    let connect = format!("Run `sayso connect {}`", agent.id);
    let (ok, detail) = match (&agent.problem, agent.connection) {
        (Some(problem), _) => (false, problem.clone()),
        (_, Connection::Connected) if !agent.enabled => {
            (true, format!("Connected in {}, and switched off in the setting agents.disabled", agent.config_path))
        }
        (_, Connection::Connected) => (true, format!("Connected in {}", agent.config_path)),
        (_, Connection::Stale) => (false, format!("Its hooks are incomplete or name another program. {connect}")),
        _ if agent.installed && !agent.enabled => (true, "Installed, and switched off".to_owned()),
        _ if agent.installed => (false, format!("Installed, and not connected. {connect}")),
        _ => (true, "Not installed".to_owned()),
    };
    Check { name: agent.name.clone(), ok, detail }
}

/// Starts the hook as the agent would, with an event that the core only echoes.
pub(crate) async fn check_hook(agent: &Supported, command: &HookCommand) -> Check {
    let probe = format!("{PROBE_PREFIX}\"{}\"}}", uuid::Uuid::new_v4());
    let running = async {
        let mut hook = Command::from(sayso_ipc::process::windowless(&command.program));
        hook.args(["hook", agent.id]).kill_on_drop(true);
        if let Some(home) = &command.home {
            hook.arg("--home").arg(home);
        }
        let mut child = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(probe.as_bytes()).await?;
        }
        child.wait_with_output().await
    };
    let program = command.program.display();
    let (ok, detail) = match tokio::time::timeout(PROBE_TIME, running).await {
        Ok(Ok(output)) if output.stdout.trim_ascii() == probe.as_bytes() => {
            (true, "A test event reached the inbox, and its reply came back".to_owned())
        }
        Ok(Err(error)) => (false, format!("{program} cannot be started: {error}")),
        _ => (false, format!("{program} got no reply to a test event. Restart Sayso, and check again")),
    };
    Check { name: format!("{}: hook", agent.name), ok, detail }
}
