//! The core is killed at random moments under load. `scripts/test --full` sets `SAYSO_TEST_CRASHES` to 200.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    time::Duration,
};

use sayso_ipc::{FromCore, Home};
use sayso_model::Outcome;
use serde_json::{Value, json};

use crate::harness::*;

const PAUSE: Duration = Duration::from_millis(10);

/// What the clients were told, which must all be true afterwards.
#[derive(Default)]
struct Told {
    stored: Vec<String>,
    /// By request.
    decided: HashMap<String, &'static str>,
    /// What a hook printed, by its command.
    behaviours: HashMap<String, Value>,
    /// The id of the notice that an approved action made, by its title.
    runs: HashMap<String, Value>,
}

struct Load {
    home: Home,
    told: Mutex<Told>,
    is_over: AtomicBool,
    numbers: AtomicU32,
}

impl Load {
    fn repeat(&self, work: impl Fn(u32)) {
        while !self.is_over.load(SeqCst) {
            work(self.numbers.fetch_add(1, SeqCst));
            std::thread::sleep(PAUSE);
        }
    }

    fn read(&self, action: &str) -> Vec<Value> {
        match invoke(&self.home, None, action, json!({})) {
            Some(Ok(Outcome::Executed { result: Value::Array(rows) })) => rows,
            _ => Vec::new(),
        }
    }

    fn run_a_hook(&self, agent: &Sayso, number: u32) {
        let command = format!("{} file-{number}", if number.is_multiple_of(3) { "ls" } else { "make-thing" });
        let printed = agent.hook(&asks(&command)).finish().ok();
        if !printed.stdout.is_empty() {
            let behaviour = printed.json()["hookSpecificOutput"]["decision"]["behavior"].clone();
            self.told.lock().unwrap().behaviours.insert(command, behaviour);
        }
    }

    fn report_and_leave(&self, number: u32) {
        let id = format!("left-{number:08}");
        if let Some((_, FromCore::Accepted)) = report_directly(&self.home, &id, &asks(&format!("make-other {number}")))
        {
            self.told.lock().unwrap().stored.push(id);
        }
    }

    fn propose(&self, number: u32) {
        let args = json!({ "title": format!("Run {number}") });
        if let Some(Ok(Outcome::Queued { id })) = invoke(&self.home, Some("Host"), "user.notify", args) {
            self.told.lock().unwrap().stored.push(id);
        }
        std::thread::sleep(5 * PAUSE);
    }

    fn answer_all(&self, number: u32) {
        let mut random = fastrand::Rng::with_seed(number.into());
        for request in self.read("request.list") {
            let id = request["id"].as_str().unwrap().to_owned();
            let decision = if random.u8(..3) == 0 { "reject" } else { "approve" };
            let args = json!({ "id": id, "response": { "type": decision } });
            let answered = invoke(&self.home, None, "request.answer", args);
            let mut told = self.told.lock().unwrap();
            told.stored.push(id.clone());
            if let Some(Ok(Outcome::Executed { .. })) = answered {
                assert_eq!(told.decided.insert(id, decision), None, "two answers won");
            }
        }
    }

    /// A notice that still shows would hide its twin, so each is cleared once it is counted.
    fn count_runs(&self) {
        for notice in self.read("notice.list") {
            if notice["kind"] == "message" {
                let title = notice["title"].as_str().unwrap().to_owned();
                let before = self.told.lock().unwrap().runs.insert(title, notice["id"].clone());
                assert!(before.is_none_or(|id| id == notice["id"]), "it ran twice: {notice}");
            }
            invoke(&self.home, None, "notice.dismiss", json!({ "id": notice["id"] }));
        }
    }
}

/// Ends the load even if the test fails, which would otherwise wait for it for ever.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
fn all_that_was_acknowledged_survives_and_nothing_is_invented() {
    let crashes: u32 = std::env::var("SAYSO_TEST_CRASHES").map_or(15, |number| number.parse().unwrap());
    let mut sayso = Sayso::running();
    sayso.run(&["policy", "set", "user.notify", "mcp", "ask"]).ok();
    let mut agent = Sayso::closed();
    agent.environment.push(("SAYSO_HOME", sayso.path("data").display().to_string()));
    let (told, is_over, numbers) = Default::default();
    let load = Load { home: sayso.home(), told, is_over, numbers };

    std::thread::scope(|scope| {
        let ending = Ending(&load.is_over);
        let hooks = [(); 4].map(|()| scope.spawn(|| load.repeat(|number| load.run_a_hook(&agent, number))));
        scope.spawn(|| load.repeat(|number| load.report_and_leave(number)));
        scope.spawn(|| load.repeat(|number| load.propose(number)));
        scope.spawn(|| load.repeat(|number| load.answer_all(number)));
        scope.spawn(|| load.repeat(|number| load.answer_all(number)));
        scope.spawn(|| load.repeat(|_| load.count_runs()));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..crashes {
            // Each life gets some work done however slow the machine is, and then ends at a random moment.
            let before = load.told.lock().unwrap().decided.len();
            until("a decision", || (load.told.lock().unwrap().decided.len() > before).then_some(()));
            std::thread::sleep(Duration::from_millis(random.u64(..250)));
            sayso.kill();
            if random.u8(..4) == 0 {
                let _dies_while_starting = sayso.spawn(&["serve"]);
                std::thread::sleep(Duration::from_millis(random.u64(..40)));
            }
            sayso.start();
        }
        drop(ending);
        until("the hooks to end", || {
            load.answer_all(0);
            hooks.iter().all(|hook| hook.is_finished()).then_some(())
        });
    });
    load.count_runs();

    let all = sayso.json(&["list", "--state", "all"]);
    let by = |key: fn(&Value) -> &Value| -> HashMap<&str, &Value> {
        all.as_array().unwrap().iter().filter_map(|request| Some((key(request).as_str()?, request))).collect()
    };
    let (by_id, by_command) = (by(|it| &it["id"]), by(|it| &it["input"]["command"]));
    let by_title = by(|it| &it["input"]["title"]);
    assert_eq!(by_command.len() + by_title.len(), by_id.len(), "a request was stored twice");

    let told = load.told.into_inner().unwrap();
    assert!(!told.behaviours.is_empty() && !told.runs.is_empty());
    for id in &told.stored {
        assert!(by_id.contains_key(id.as_str()), "{id} was acknowledged, and is lost");
    }
    for (id, decision) in &told.decided {
        assert_eq!(by_id[id.as_str()]["response"]["type"], *decision, "{id}");
    }
    for (command, behaviour) in &told.behaviours {
        let decision = if behaviour == "allow" { "approve" } else { "reject" };
        assert_eq!(by_command[command.as_str()]["response"]["type"], decision, "{command}");
    }
    for (title, request) in by_title {
        match request["state"].as_str().unwrap() {
            "executed" => assert!(told.runs.contains_key(title), "{title} never ran"),
            "failed" => {}
            state => assert!(state != "approved" && !told.runs.contains_key(title), "{title} is {state}"),
        }
    }
    println!("{crashes} crashes, {} requests, {} acknowledged decisions", by_id.len(), told.decided.len());
}
