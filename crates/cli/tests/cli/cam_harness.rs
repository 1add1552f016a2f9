//! Plays CAM: it posts where its configuration says, and runs stand-in agents in a tmux server of its own.
#![cfg_attr(windows, expect(dead_code, reason = "there is no tmux"))]

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    ops::{Deref, DerefMut},
    path::PathBuf,
};

use serde_json::{Value, json};

use crate::harness::{Running, Sayso, files_holding, sample, until};

pub const CONFIG: &str = ".config/code-agent-monitor/config.json";

pub struct Cam {
    sayso: Sayso,
    tmux: Option<Running>,
}

impl Deref for Cam {
    type Target = Sayso;

    fn deref(&self) -> &Sayso {
        &self.sayso
    }
}

impl DerefMut for Cam {
    fn deref_mut(&mut self) -> &mut Sayso {
        &mut self.sayso
    }
}

pub fn cam_sample(name: &str) -> Value {
    sample(&format!("cam/{name}"))
}

pub const PERMISSION: &str = "回复 y 允许 / n 拒绝";
pub const WAITING: &str = "回复你的选择或输入内容";

pub fn envelope(agent: &str, body: &str, hint: &str, json: Option<&str>) -> Value {
    let fenced = json.map(|json| format!("\n\n---\nraw_event_json:\n```json\n{json}\n```\n")).unwrap_or_default();
    json!({ "message": format!("⚠️ *CAM* {agent}\n\n{body}\n\n风险: 🟢 LOW\n\n{hint}{fenced}"), "agentId": agent })
}

pub fn bare(agent: &str, kind: &str, data: Value, context: Value) -> Value {
    json!({
        "agent_id": agent, "event_type": kind, "urgency": "HIGH", "project_path": "/home/dana/src/ledger",
        "event_data": data, "context": context,
    })
}

pub fn question(agent: &str, text: &str) -> Value {
    bare(agent, "waiting_for_input", json!({}), json!({ "extracted_message": text, "risk_level": "MEDIUM" }))
}

pub fn command(agent: &str, command: &str) -> Value {
    let data = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    bare(agent, "permission_request", data, json!({ "risk_level": "LOW" }))
}

/// As Claude Code draws it, below its log of an earlier call.
pub fn dialog(command: &str) -> String {
    let (solid, dashed) = ("─".repeat(60), "╌".repeat(60));
    let menu = " ❯ 1. Yes\n   2. Yes, and don't ask again\n   3. No\n\n tab to amend · esc to cancel\n";
    let log = "● Checking\n  ⎿  $ git status\n";
    format!(
        "{log}\n{solid}\n Bash command\n Run shell command\n\n{dashed}\n {command}\n{dashed}\n\n Do you want to proceed?\n{menu}"
    )
}

/// Takes one key, as a menu does, and then whole lines.
pub const MENU: &str =
    "stty -icanon -echo; touch \"$1.armed\"; head -c 1 >\"$1.key\"; echo Taken; stty icanon; exec cat >>\"$1.typed\"";

impl Cam {
    /// An inbox that is running, and to which CAM is not connected yet.
    pub fn apart() -> Self {
        let mut sayso = Sayso::closed();
        sayso.environment.push(("TMUX_TMPDIR", sayso.scratch.path().display().to_string()));
        sayso.environment.push(("LC_ALL", "C.UTF-8".to_owned()));
        sayso.start();
        Self { sayso, tmux: None }
    }

    pub fn connected() -> Self {
        let cam = Self::apart();
        cam.run(&["connect", "cam", "--yes"]).ok();
        cam
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The address and the token.
    pub fn webhook(&self) -> (String, String) {
        let config: Value = serde_json::from_str(&self.read(CONFIG)).unwrap();
        let setting = |key: &str| config["webhook"][key].as_str().unwrap().to_owned();
        (setting("gateway_url").strip_prefix("http://").unwrap().to_owned(), setting("hook_token"))
    }

    /// Sends all of it before it reads, as simple clients do.
    pub fn http(&self, head: &str, body: &[u8]) -> (u16, Value) {
        let mut stream = TcpStream::connect(self.webhook().0).unwrap();
        stream.write_all(format!("{head}\r\nHost: 127.0.0.1\r\n\r\n").as_bytes()).unwrap();
        stream.write_all(body).unwrap();
        let response = std::io::read_to_string(Read::by_ref(&mut stream)).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }

    pub fn post_as(&self, token: &str, body: &[u8]) -> (u16, Value) {
        let length = body.len();
        self.http(
            &format!("POST /hooks/agent HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}"),
            body,
        )
    }

    #[track_caller]
    pub fn post(&self, event: &Value) {
        assert_eq!(self.post_as(&self.webhook().1, event.to_string().as_bytes()), (200, json!({ "ok": true })));
    }

    /// Posts an event that makes one request, which is stored by the time that the post is answered.
    #[track_caller]
    pub fn card(&self, event: &Value) -> Value {
        let all = || self.json(&["list", "--state", "all"]).as_array().unwrap().clone();
        let before = all().len();
        self.post(event);
        let mut after = all();
        assert_eq!(after.len(), before + 1, "{after:#?}");
        after.pop().unwrap()
    }

    pub fn reply(&self, card: &Value, text: &str) {
        self.run(&["reply", "--", text, card["id"].as_str().unwrap()]).ok();
    }

    pub fn reaches(&self, card: &Value, state: &str) -> Value {
        self.until_state(card["id"].as_str().unwrap(), state)
    }

    /// Why it failed.
    pub fn failure(&self, card: &Value) -> String {
        self.reaches(card, "failed")["result"]["error"]["message"].as_str().unwrap().to_owned()
    }

    pub fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = self.command("tmux");
        Running::of(tmux.env("PATH", "/usr/bin:/bin").arg("-N").args(arguments)).feed(b"").finish().ok().stdout
    }

    /// Starts an agent that shows `screen`, and writes each line that it is given to a file.
    pub fn agent(&mut self, session: &str, screen: &str) {
        self.agent_running(session, screen, "exec cat >>\"$1.typed\"");
    }

    pub fn agent_running(&mut self, session: &str, screen: &str, script: &str) {
        if self.tmux.is_none() {
            let mut server = self.command("tmux");
            self.tmux = Some(Running::of(server.env("PATH", "/usr/bin:/bin").args(["-D", "-f", "/dev/null"])));
            let mut ask = self.command("tmux");
            ask.env("PATH", "/usr/bin:/bin").args(["-N", "show-options", "-s"]);
            until("tmux", || ask.output().unwrap().status.success().then_some(()));
        }
        let file = self.write(session, screen).display().to_string();
        let script = format!("cat \"$1\"; touch \"$1.shown\"; {script}");
        self.tmux(&["new-session", "-d", "-x", "100", "-y", "40", "-s", session, "sh", "-c", &script, "sh", &file]);
        until("the agent", || self.path(&format!("{session}.shown")).exists().then_some(()));
        self.shows(session, screen.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default());
    }

    pub fn shows(&self, session: &str, text: &str) {
        until(text, || self.tmux(&["capture-pane", "-pJ", "-t", &format!("={session}:")]).contains(text).then_some(()));
    }

    /// The agent prints more.
    pub fn prints(&self, session: &str, text: &str) {
        let terminal = self.tmux(&["display-message", "-p", "-t", &format!("={session}:"), "#{pane_tty}"]);
        fs::write(terminal.trim(), text).unwrap();
        self.shows(session, text.trim().lines().last().unwrap());
    }

    pub fn typed(&self, session: &str) -> String {
        self.read(&format!("{session}.typed"))
    }

    #[track_caller]
    pub fn receives(&self, session: &str, line: &str) {
        let typed = until("a line", || Some(self.typed(session)).filter(|typed| typed.ends_with('\n')));
        assert_eq!(typed, format!("{line}\n"));
    }

    /// Keys arrive in order, so whatever Sayso typed would come before this.
    #[track_caller]
    pub fn received_nothing(&self, session: &str) {
        self.tmux(&["send-keys", "-t", &format!("={session}:"), "nothing", "Enter"]);
        self.receives(session, "nothing");
    }

    pub fn data_holds(&self, text: &str) -> bool {
        !files_holding(&self.path("data"), text).is_empty()
    }
}
