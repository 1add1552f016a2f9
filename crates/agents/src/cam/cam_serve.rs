//! `cam serve`: JSON-RPC on the stdio of a process that lives for one reply.

use std::{process::Stdio, time::Duration};

use sayso_model::{Error, Result, limits};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines, Take},
    process::{Child, ChildStdin, ChildStdout},
};

use super::route::HISTORY_LINES;
use crate::tmux;

/// CAM does not answer a line that it cannot read.
const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct CamServe {
    agent_id: String,
    input: ChildStdin,
    output: Lines<BufReader<Take<ChildStdout>>>,
    last_id: u32,
    _process: Child,
}

impl CamServe {
    /// CAM gives tmux a plain name, which tmux also takes for a prefix. So no other session may begin with it.
    pub async fn start(agent_id: &str) -> Result<Self> {
        let mut cam = tmux::command("cam");
        cam.arg("serve").kill_on_drop(true).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = cam.spawn().map_err(|error| failure(format_args!("cannot be started: {error}")))?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or_else(|| failure("has no pipes"))?;
        let output = BufReader::new(output.take(limits::MESSAGE_BYTES as u64)).lines();
        let mut cam = Self { agent_id: agent_id.to_owned(), input, output, last_id: 0, _process: process };

        let list = cam.call("agent/list", json!({})).await?;
        let (own, others): (Vec<&Value>, Vec<&Value>) =
            list["agents"].as_array().into_iter().flatten().partition(|agent| agent["agent_id"] == agent_id);
        let Some(own) = own.first().and_then(|agent| agent["tmux_session"].as_str()) else {
            return Err(failure(format_args!("has no running agent “{agent_id}”")));
        };
        match others.iter().filter_map(|agent| agent["tmux_session"].as_str()).find(|other| other.starts_with(own)) {
            Some(other) => Err(failure(format_args!("could type into “{other}” in place of “{own}”"))),
            None => Ok(cam),
        }
    }

    pub async fn screen(&mut self) -> Result<String> {
        let logs = self.call("agent/logs", json!({ "agent_id": self.agent_id, "lines": HISTORY_LINES })).await?;
        logs["output"].as_str().map(str::to_owned).ok_or_else(|| failure("did not show the agent's terminal"))
    }

    /// CAM hands the text to tmux as an argument, and presses Enter.
    pub async fn submit(&mut self, text: &str) -> Result<()> {
        let mut text = tmux::on_one_line(text);
        tmux::check_typable(&text)?;
        if text.starts_with('-') {
            return Err(failure("would take a text that starts with “-” for an option"));
        }
        if text.ends_with(';') {
            text.insert(text.len() - 1, '\\');
        }
        let arguments = json!({ "agent_id": self.agent_id, "input": text });
        let result = self.call("tools/call", json!({ "name": "agent_send", "arguments": arguments })).await?;
        let outcome = result["content"][0]["text"].as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
        match outcome {
            Some(outcome) if outcome["success"] == true => Ok(()),
            _ => Err(failure("did not confirm that it typed the text")),
        }
    }

    async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        let request = json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        let exchange = async {
            self.input.write_all(format!("{request}\n").as_bytes()).await.ok()?;
            loop {
                let response: Value = serde_json::from_str(&self.output.next_line().await.ok()??).unwrap_or_default();
                if response["id"] == request["id"] {
                    return Some(response);
                }
            }
        };
        let response = tokio::time::timeout(ANSWER_TIME, exchange).await.ok().flatten();
        let mut response = response.ok_or_else(|| failure("did not answer"))?;
        match response["error"]["message"].as_str() {
            Some(message) => Err(failure(format_args!("says: {message}"))),
            None => Ok(response["result"].take()),
        }
    }
}

fn failure(what: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("`cam serve` {what}"))
}
