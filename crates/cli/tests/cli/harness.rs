use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use sayso_ipc::{BlockingConnection, FromClient, FromCore, Home, Origin};
use sayso_model::{Outcome, Report};
use serde_json::{Value, json};

use crate::system;
pub use crate::system::{ENDING_SIGNALS, WAITS_FOR_INPUT, assert_private};

pub const SESSION: &str = "11111111-aaaa-4000-8000-000000000001";

pub struct Sayso {
    /// Dropped first: Windows cannot delete a folder whose files are open.
    serve: Option<Running>,
    pub scratch: tempfile::TempDir,
    pub environment: Vec<(&'static str, String)>,
}

/// A process of ours, which does not outlive its test.
pub struct Running(Option<Child>);

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn files_holding(folder: &Path, text: &str) -> Vec<String> {
    let holds = |path: &Path| path.is_file() && String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(text);
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match path.is_dir() {
            true => files_holding(&path, text),
            false => holds(&path).then(|| path.file_name().unwrap().display().to_string()).into_iter().collect(),
        })
        .collect()
}

pub fn sample(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/samples/{name}.json"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A sample event in the tests' session, with some fields replaced.
pub fn event(name: &str, changes: Value) -> Value {
    let mut event = sample(name);
    event["session_id"] = SESSION.into();
    event.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    event
}

pub fn shell(name: &str, command: &str) -> Value {
    event(name, json!({ "tool_input": { "command": command } }))
}

pub fn asks(command: &str) -> Value {
    shell("permission-bash", command)
}

/// A call straight on the socket, as a person or as the MCP host named. `None` if no answer came.
pub fn invoke(home: &Home, host: Option<&str>, action: &str, args: Value) -> Option<sayso_model::Result<Outcome>> {
    let mut connection = BlockingConnection::open(home).ok()?;
    let origin = Origin { mcp_host: host.map(str::to_owned), session_id: None };
    connection.send(&FromClient::Invoke { action: action.to_owned(), args, origin }).ok()?;
    loop {
        match connection.receive().ok()? {
            FromCore::Outcome(outcome) => return Some(Ok(outcome)),
            FromCore::Error(error) => return Some(Err(error)),
            _ => {}
        }
    }
}

/// What a hook would send, with the core's first word on it.
pub fn report_directly(home: &Home, id: &str, event: &Value) -> Option<(BlockingConnection, FromCore)> {
    let report = json!({
        "agent": "claude-code", "id": id, "resumed": false, "event": event, "environment": {}, "awaits_message": false,
    });
    let mut connection = BlockingConnection::open(home).ok()?;
    connection.send(&FromClient::Report(serde_json::from_str::<Report>(&report.to_string()).unwrap())).ok()?;
    loop {
        match connection.receive().ok()? {
            FromCore::InLine => {}
            word => return Some((connection, word)),
        }
    }
}

impl Sayso {
    pub fn closed() -> Self {
        Self { scratch: tempfile::tempdir().unwrap(), environment: Vec::new(), serve: None }
    }

    pub fn running() -> Self {
        let mut sayso = Self::closed();
        sayso.start();
        sayso
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn start(&mut self) {
        self.start_as(self.spawn(&["serve"]));
    }

    /// `preparation` is shell code, such as a `ulimit`.
    #[cfg(target_os = "linux")]
    pub fn start_after(&mut self, preparation: &str) {
        let script = format!("{preparation}; exec \"$SAYSO\" serve");
        self.start_as(Running::of(self.command("sh").args(["-ec", &script])));
    }

    pub fn start_as(&mut self, mut serve: Running) {
        let mut line = String::new();
        BufReader::new(serve.child().stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("ready"), "{:?}", serve.finish());
        self.serve = Some(serve);
    }

    pub fn kill(&mut self) {
        self.serve = None;
    }

    pub fn signal(&mut self, name: &str) {
        self.serve.as_mut().unwrap().signal(name);
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(system::environment(self.scratch.path()));
        command.env("SAYSO_HOME", self.path("data")).env("SAYSO", env!("CARGO_BIN_EXE_sayso"));
        command.envs(self.environment.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running::of(self.command(env!("CARGO_BIN_EXE_sayso")).args(arguments))
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.spawn(arguments).feed(b"").finish()
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).ok().json()
    }

    pub fn home(&self) -> Home {
        Home::at(self.path("data"))
    }

    pub fn hook_with(&self, event: &Value, environment: &[(&str, &str)]) -> Running {
        let mut hook = self.command(env!("CARGO_BIN_EXE_sayso"));
        Running::of(hook.args(["hook", "claude-code"]).envs(environment.iter().copied()))
            .feed(format!("{event:#}").as_bytes())
    }

    pub fn hook(&self, event: &Value) -> Running {
        self.hook_with(event, &[])
    }

    /// For an event that needs no person.
    pub fn report(&self, event: &Value) {
        self.hook(event).assert_silent();
    }

    pub fn open(&self) -> Vec<Value> {
        self.json(&["list"]).as_array().unwrap().clone()
    }

    /// Starts something that opens a request, and returns it with that request's id.
    pub fn opening(&self, start: impl FnOnce() -> Running) -> (Running, String) {
        let before: Vec<Value> = self.open().iter().map(|request| request["id"].clone()).collect();
        let mut running = start();
        let request = until("a request", || {
            assert!(running.is_running(), "it opened no request");
            self.open().into_iter().find(|request| !before.contains(&request["id"]))
        });
        (running, request["id"].as_str().unwrap().to_owned())
    }

    pub fn ask(&self, event: &Value) -> (Running, String) {
        self.opening(|| self.hook(event))
    }

    pub fn show(&self, id: &str) -> Value {
        self.json(&["show", id])
    }

    pub fn until_state(&self, id: &str, state: &str) -> Value {
        until(state, || Some(self.show(id)).filter(|request| request["state"] == state))
    }

    pub fn notices(&self) -> String {
        self.run(&["notices"]).ok().stdout
    }

    pub fn session(&self) -> Value {
        self.json(&["sessions"])
            .as_array()
            .unwrap()
            .iter()
            .find(|session| session["session_id"] == SESSION)
            .unwrap()
            .clone()
    }
}

impl Running {
    pub fn of(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap()))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub fn feed(mut self, input: &[u8]) -> Self {
        let _ = self.child().stdin.take().unwrap().write_all(input);
        self
    }

    pub fn is_running(&mut self) -> bool {
        self.child().try_wait().unwrap().is_none()
    }

    pub fn signal(&mut self, name: &str) {
        system::signal(self.child(), name);
    }

    pub fn finish(mut self) -> Finished {
        // Read meanwhile, since a process that fills its pipe cannot exit.
        let read = |mut pipe: Box<dyn std::io::Read + Send>| {
            std::thread::spawn(move || std::io::read_to_string(&mut pipe).unwrap())
        };
        let stdout = read(Box::new(self.child().stdout.take().unwrap()));
        let stderr = read(Box::new(self.child().stderr.take().unwrap()));
        let status = until("a process to exit", || self.child().try_wait().unwrap());
        Finished { code: status.code().unwrap(), stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
    }

    pub fn decision(self) -> Value {
        self.finish().ok().json()["hookSpecificOutput"]["decision"].clone()
    }

    pub fn assert_silent(self) {
        let Finished { code, stdout, stderr } = self.finish();
        assert_eq!((code, stdout.as_str(), stderr.as_str()), (0, "", ""));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{self:?}");
        self
    }

    #[track_caller]
    pub fn fails(self, code: i32, cause: &str) -> Self {
        assert!(self.code == code && self.stderr.contains(cause), "expected {code} and “{cause}”: {self:?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
