//! `sayso hook` runs on every tool call of every agent: no async runtime, no database, no argument parser.
//!
//! Invariant: failure is neither yes nor no. Whatever goes wrong, it prints nothing and exits 0, and the agent does
//! what it would without us.

use std::{
    ffi::OsString,
    io::{self, Read, Write},
    process::ExitCode,
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::{Duration, Instant},
};

use sayso_ipc::{BlockingConnection, FromClient, FromCore, Home, RECONNECT_PAUSE, RECONNECT_WINDOW};
use sayso_model::{HookOutput, Report, limits};
use serde_json::value::RawValue;

const ACKNOWLEDGE_TIME: Duration = Duration::from_secs(2);
/// The one exception to exiting 0: only a hook installed with `--await-message` uses it, to wake its agent.
const WAKE_THE_AGENT: u8 = 2;

/// Counts acknowledgements, so that a watchdog can tell whether the one it waits for has come.
static ACKNOWLEDGED: AtomicU32 = AtomicU32::new(0);

pub fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    std::panic::set_hook(Box::new(|_| std::process::exit(0)));
    attend(arguments).unwrap_or(ExitCode::SUCCESS)
}

fn attend(mut arguments: impl Iterator<Item = OsString>) -> Option<ExitCode> {
    let agent = sayso_agents::find(arguments.next()?.to_str()?).ok()?;
    let (mut home, mut awaits_message) = (None, false);
    while let Some(argument) = arguments.next() {
        match argument.to_str()? {
            "--home" => home = Some(Home::at(arguments.next()?)),
            "--await-message" => awaits_message = true,
            _ => {}
        }
    }
    let home = home.or_else(|| Home::locate().ok())?;

    exit_unless_acknowledged(ACKNOWLEDGE_TIME)?;
    // Read first, even if no inbox is running: an agent whose write fails reports a hook error.
    let input = read_input()?;
    let mut connection = BlockingConnection::open(&home).ok()?;
    let variable = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
    let mut report = FromClient::Report(Report {
        agent: agent.id.to_owned(),
        id: uuid::Uuid::new_v4().to_string(),
        resumed: false,
        event: as_event(input)?,
        environment: agent.forwarded_variables().filter_map(variable).collect(),
        awaits_message,
        pid: None,
    });
    connection.send(&report).ok()?;
    let mut message = connection.receive().ok()?;
    loop {
        ACKNOWLEDGED.fetch_add(1, Ordering::SeqCst);
        message = match message {
            FromCore::InLine => {
                exit_unless_acknowledged(ACKNOWLEDGE_TIME)?;
                connection.receive().ok()?
            }
            FromCore::Accepted => match connection.receive() {
                Ok(message) => message,
                Err(_) => reconnect(&home, &mut connection, &mut report)?,
            },
            FromCore::Release(output) => return deliver(output?, awaits_message, &mut connection),
            _ => return None,
        };
    }
}

/// Covers every way of being stuck, on every system: an stdin left open, a full backlog, a frozen core.
fn exit_unless_acknowledged(time: Duration) -> Option<()> {
    let before = ACKNOWLEDGED.load(Ordering::SeqCst);
    let watch = move || {
        thread::sleep(time);
        if ACKNOWLEDGED.load(Ordering::SeqCst) == before {
            std::process::exit(0);
        }
    };
    thread::Builder::new().stack_size(64 * 1024).spawn(watch).ok().map(drop)
}

fn read_input() -> Option<Vec<u8>> {
    let mut input = Vec::with_capacity(8 * 1024);
    let mut stdin = io::stdin().lock();
    (&mut stdin).take(limits::MESSAGE_BYTES as u64 + 1).read_to_end(&mut input).ok()?;
    if input.len() > limits::MESSAGE_BYTES {
        let _ = io::copy(&mut stdin.take(4 * limits::MESSAGE_BYTES as u64), &mut io::sink());
        return None;
    }
    Some(input)
}

fn as_event(input: Vec<u8>) -> Option<Box<RawValue>> {
    if limits::nests_deeper_than(&input, limits::MESSAGE_DEPTH) {
        return None;
    }
    serde_json::from_str(str::from_utf8(&input).ok()?.trim_start_matches('\u{FEFF}')).ok()
}

/// The core may only be restarting. The same id finds the request again, or the decision made meanwhile.
fn reconnect(home: &Home, connection: &mut BlockingConnection, message: &mut FromClient) -> Option<FromCore> {
    if let FromClient::Report(report) = message {
        report.resumed = true;
    }
    exit_unless_acknowledged(RECONNECT_WINDOW + ACKNOWLEDGE_TIME)?;
    let deadline = Instant::now() + RECONNECT_WINDOW;
    while Instant::now() < deadline {
        thread::sleep(RECONNECT_PAUSE);
        let reply = BlockingConnection::open(home).and_then(|opened| {
            *connection = opened;
            connection.send(message)?;
            connection.receive()
        });
        if let Ok(reply) = reply {
            return Some(reply);
        }
    }
    None
}

fn deliver(output: HookOutput, awaits_message: bool, connection: &mut BlockingConnection) -> Option<ExitCode> {
    let code = match output {
        HookOutput::Reply(reply) => {
            io::stdout().write_all(format!("{reply}\n").as_bytes()).ok()?;
            ExitCode::SUCCESS
        }
        HookOutput::Wake(text) if awaits_message => {
            io::stderr().write_all(text.as_bytes()).ok()?;
            ExitCode::from(WAKE_THE_AGENT)
        }
        HookOutput::Wake(_) => return None,
    };
    let _ = connection.send(&FromClient::Delivered);
    Some(code)
}
