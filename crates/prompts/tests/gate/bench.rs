use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use sayso_inbox::{Config, Inbox, ManagedFiles};
use sayso_model::{Caller, Error, Outcome, Preview, Request, Surface};
use sayso_prompts::Places;
use sayso_store::{Durability, Store, sessions};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Bench {
    pub inbox: Inbox,
    store: Store,
    root: PathBuf,
    _folder: TempDir,
}

pub fn agent() -> Caller {
    Caller::mcp_host("Draftboard")
}

pub fn cli() -> Caller {
    Caller::on(Surface::Cli)
}

impl Bench {
    pub async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for name in ["home", "project", "outside"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        let store = Store::open(&root.join("sayso.db")).await.unwrap();
        let config = Config {
            mirrors: None,
            store: store.clone(),
            data_folder: root.clone(),
            user_home: root.join("home"),
            agents: Vec::new(),
            judge: None,
            actions: sayso_prompts::actions(Places::new(&root.join("home"), None)),
            managed_files: ManagedFiles { system: None, extra: None },
            grace: Duration::from_secs(60),
        };
        Self { inbox: Inbox::open(config).await.unwrap(), store, root, _folder: folder }
    }

    pub fn path(&self, inner: &str) -> PathBuf {
        self.root.join(inner)
    }

    pub fn write(&self, inner: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(inner);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, inner: &str) -> String {
        fs::read_to_string(self.path(inner)).unwrap()
    }

    /// Every file below a folder, relative to it.
    pub fn files(&self, inner: &str) -> Vec<String> {
        fn below(folder: &Path, prefix: &str) -> Vec<String> {
            let entries = fs::read_dir(folder).into_iter().flatten().map(Result::unwrap);
            let paths = entries.flat_map(|entry| {
                let path = format!("{prefix}{}", entry.file_name().display());
                if entry.file_type().unwrap().is_dir() { below(&entry.path(), &format!("{path}/")) } else { vec![path] }
            });
            paths.collect()
        }
        let mut files = below(&self.path(inner), "");
        files.sort();
        files
    }

    /// A skill named `sql-review`, with a second file.
    pub fn skill_source(&self, inner: &str) -> PathBuf {
        self.write(
            &format!("{inner}/SKILL.md"),
            "---\nname: sql-review\ndescription: Reviews SQL\n---\nRead the plan.\n",
        );
        self.write(&format!("{inner}/docs/indexes.md"), "Indexes\n");
        self.path(inner)
    }

    /// The agent of a session that works in this folder.
    pub async fn agent_in(&self, inner: &str) -> Caller {
        let now = sayso_model::now();
        let session = json!({
            "key": "test:1", "session_id": "1", "agent": "test", "agent_name": "Test", "status": "working",
            "cwd": self.path(inner), "unattended": false, "sample": false, "environment": {},
            "started_at": now, "last_seen_at": now,
        });
        let mut db = self.store.begin(Durability::Process).await.unwrap();
        sessions::save(&mut db, &serde_json::from_value(session).unwrap()).await.unwrap();
        db.commit().await.unwrap();
        Caller::session_agent("test:1")
    }

    pub async fn run(&self, action: &str, args: Value) -> Value {
        self.inbox.call(&Caller::app(), action, args).await.unwrap()
    }

    pub async fn fails(&self, caller: &Caller, action: &str, args: Value) -> Error {
        self.inbox.invoke(caller, action, args).await.unwrap_err()
    }

    pub async fn preview(&self, action: &str, args: Value) -> Preview {
        serde_json::from_value(self.run("action.preview", json!({ "action": action, "args": args })).await).unwrap()
    }

    /// Expects the call to wait in the inbox.
    pub async fn propose(&self, caller: &Caller, action: &str, args: Value) -> Request {
        let outcome = self.inbox.invoke(caller, action, args).await.unwrap();
        let Outcome::Queued { id } = outcome else { panic!("{action} was not queued: {outcome:?}") };
        self.request(&id).await
    }

    pub async fn approve(&self, request: &Request) -> Request {
        self.run("request.answer", json!({ "id": request.row.id, "response": { "type": "approve" } })).await;
        self.request(&request.row.id).await
    }

    pub async fn set_policy(&self, action: &str, surface: &str, policy: &str) {
        self.run("policy.set", json!({ "action": action, "surface": surface, "policy": policy })).await;
    }

    async fn request(&self, id: &str) -> Request {
        serde_json::from_value(self.run("request.get", json!({ "id": id })).await).unwrap()
    }
}

pub fn changed_lines(preview: &Preview) -> Vec<String> {
    let lines = preview.files.iter().flat_map(|file| file.hunks.iter().flatten()).filter(|line| line.sign() != ' ');
    lines.map(|line| format!("{}{}", line.sign(), line.parts.concat())).collect()
}
