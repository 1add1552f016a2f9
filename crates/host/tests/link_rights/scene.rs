//! A real core with linking on, and peers that speak the protocol themselves, so that they can try anything.

use std::{net::Ipv4Addr, path::Path, process::Command};

use iroh::{
    Endpoint, EndpointAddr,
    endpoint::{Connection, presets},
};
use sayso_host::{Host, Options, Role};
use sayso_ipc::Home;
use sayso_link::wire::{self, ALPN, Card, Hello, LONGEST_FRAME, Letter, Question, VERSIONS};
use sayso_model::{Caller, Outcome, Report, Result, Surface};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

const IN_NAMESPACE: &str = "SAYSO_TEST_IN_NAMESPACE";

/// Runs the calling test again, with a scratch home and a network that has only loopback.
pub fn in_isolation(test: impl AsyncFnOnce(Scene)) {
    if let Some(home) = std::env::var_os(IN_NAMESPACE) {
        return tokio::runtime::Runtime::new()
            .unwrap()
            .block_on(async { test(Scene::set(Path::new(&home)).await).await });
    }
    let scratch = tempfile::tempdir().unwrap();
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net", "sh", "-c", r#"ip link set lo up && exec "$0" --exact "$1""#])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().unwrap())
        .env_clear()
        .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin")
        .envs([("HOME", scratch.path()), (IN_NAMESPACE, scratch.path())])
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("1 passed"), "{printed}{}", String::from_utf8_lossy(&output.stderr));
}

pub struct Scene {
    pub options: Options,
    host: Host,
}

impl Scene {
    async fn set(home: &Path) -> Self {
        std::fs::write(home.join("sayso"), "").unwrap();
        let options = Options { home: Home::at(home.join("data")), role: Role::Serve, cli: home.join("sayso") };
        let scene = Self { host: Host::start(options.clone()).await.unwrap(), options };
        for (key, value) in [("secrets.store", "file"), ("link.relay", "none"), ("link.enabled", "true")] {
            scene.own("settings.set", json!({ "key": key, "value": value })).await;
        }
        scene
    }

    /// As the person at the desk.
    pub async fn own(&self, action: &str, args: Value) -> Value {
        self.host.inbox().call(&Caller::app(), action, args).await.unwrap_or_else(|error| panic!("{action}: {error}"))
    }

    /// Opens a request, and gives its id. It stays open for as long as the test runs.
    pub async fn ask(&self, session: &str, mode: &str, tool: &str, input: Value) -> String {
        let id = format!("{}-0000-0000-0000", &sayso_inbox::fingerprint([session, &input.to_string()])[..8]);
        let event = json!({
            "hook_event_name": "PermissionRequest", "session_id": session, "cwd": format!("/projects/{session}"),
            "permission_mode": mode, "tool_name": tool, "tool_input": input, "permission_suggestions": [{}],
        });
        let event = serde_json::value::to_raw_value(&event).unwrap();
        let environment = [("TMUX_PANE".to_owned(), "%private".to_owned())].into();
        let report = Report {
            agent: "claude-code".into(),
            id: id.clone(),
            resumed: false,
            event,
            environment,
            awaits_message: false,
            pid: None,
        };
        std::mem::forget(self.host.inbox().report(report).await.unwrap());
        id
    }

    pub async fn ask_to_run(&self, session: &str, command: &str) -> String {
        self.ask(session, "default", "Bash", json!({ "command": command })).await
    }

    pub async fn connect(&self, endpoint: Endpoint) -> Visitor {
        let status = self.own("link.status", json!({})).await;
        let socket = (Ipv4Addr::LOCALHOST, status["port"].as_u64().unwrap() as u16).into();
        let address = EndpointAddr::new(status["id"].as_str().unwrap().parse().unwrap()).with_ip_addr(socket);
        Visitor { id: endpoint.id().to_string(), connection: endpoint.connect(address, ALPN).await.unwrap(), endpoint }
    }

    pub async fn silent_stranger(&self) -> Visitor {
        self.connect(Endpoint::builder(presets::Minimal).bind().await.unwrap()).await
    }

    pub async fn stranger(&self) -> Visitor {
        let visitor = self.silent_stranger().await;
        assert!(visitor.greet().await.card.is_none());
        visitor
    }

    /// With the same key, on a new connection.
    pub async fn again(&self, visitor: &Visitor) -> Visitor {
        let visitor = self.connect(visitor.endpoint.clone()).await;
        visitor.greet().await;
        visitor
    }

    pub async fn friend(&self, shares: &[(&str, &str)]) -> Visitor {
        let visitor = self.stranger().await;
        visitor.send("request", Letter::FriendRequest).await.unwrap();
        self.own("friend.accept", json!({ "id": visitor.id })).await;
        for (session, level) in shares {
            self.own("session.share", json!({ "session_id": session, "friend": visitor.id, "level": level })).await;
        }
        visitor
    }

    pub async fn machine(&self) -> Visitor {
        let (visitor, invitation) = (self.stranger().await, self.own("link.invite", json!({})).await);
        visitor.ask::<Card>(&wire::join_with(invitation["code"].as_str().unwrap()).unwrap()).await.unwrap();
        visitor
    }
}

pub struct Visitor {
    pub id: String,
    pub connection: Connection,
    endpoint: Endpoint,
}

impl Visitor {
    pub async fn ask<T: DeserializeOwned>(&self, question: &impl Serialize) -> Result<T> {
        let (mut sender, mut receiver) = self.connection.open_bi().await.map_err(wire::lost)?;
        wire::write(&mut sender, question).await?;
        wire::read(&mut receiver, LONGEST_FRAME).await?.0
    }

    async fn greet(&self) -> Hello {
        let card = Some(Card { name: "Ana".into(), ..Card::default() });
        self.ask(&Question::Hello(Hello { versions: VERSIONS, run: String::new(), card })).await.unwrap()
    }

    pub async fn send(&self, id: &str, letter: Letter) -> Result<()> {
        self.ask(&Question::Letter { id: id.to_owned(), letter }).await
    }

    pub async fn invoke(&self, action: &str, args: Value) -> Result<Outcome> {
        self.invoke_from(Surface::App, action, args).await
    }

    pub async fn invoke_from(&self, origin: Surface, action: &str, args: Value) -> Result<Outcome> {
        self.ask(&Question::Invoke { action: action.to_owned(), args, origin, from_notification: false }).await
    }

    /// All that the feed sends before its first `done`.
    pub async fn mirror(&self) -> Result<Vec<Value>> {
        let (mut sender, mut receiver) = self.connection.open_bi().await.map_err(wire::lost)?;
        wire::write(&mut sender, &Question::Watch).await?;
        let mut all = Vec::new();
        loop {
            match wire::read::<Result<Value>>(&mut receiver, LONGEST_FRAME).await?.0? {
                done if done == "done" => return Ok(all),
                news => all.push(news),
            }
        }
    }
}
