//! Sayso on the desktop: what the app reports about itself, starting at login, and the command on the PATH.

pub mod autostart;
pub mod cli_link;

use std::{
    path::Path,
    sync::{Arc, Mutex, OnceLock},
};

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{DesktopStatus, Error, Result, Surface, Topic, lock};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot};
use ts_rs::TS;

use crate::Options;

/// Takes a wish for a test notification, and answers how it went.
pub type NotificationTester = mpsc::UnboundedSender<oneshot::Sender<Result<()>>>;

#[derive(Default)]
pub(crate) struct Desk {
    problems: Mutex<DesktopStatus>,
    pub tester: OnceLock<NotificationTester>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Switch {
    enabled: bool,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(tag = "about", content = "problem", rename_all = "snake_case")]
enum Report {
    Shortcut(Option<String>),
    TalkShortcut(Option<String>),
    Notifications(Option<String>),
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Reported {
    report: Report,
}

impl Desk {
    pub fn change(&self, call: &Call, change: impl FnOnce(&mut DesktopStatus)) {
        let mut problems = lock(&self.problems);
        let before = problems.clone();
        change(&mut problems);
        if *problems != before {
            call.publish(Topic::Settings);
        }
    }

    fn status(&self, options: &Options) -> DesktopStatus {
        let problems = lock(&self.problems).clone();
        let offers_cli_link = cli_link::is_offered(&options.cli);
        DesktopStatus { start_at_login: autostart::is_on(options), offers_cli_link, ..problems }
    }

    async fn test_notification(self: Arc<Self>) -> Result<()> {
        let (reply, outcome) = oneshot::channel();
        // Without a tester the reply is dropped, which ends the wait.
        drop(self.tester.get().map(move |tester| tester.send(reply)));
        outcome.await.map_err(|_| Error::unavailable("Only the desktop app notifies, and it is not running"))?
    }
}

pub(crate) fn actions(options: &Options, desk: &Arc<Desk>) -> [Action; 5] {
    let [read, switched, linked] = std::array::from_fn(|_| options.clone());
    let [shown, told, tested] = std::array::from_fn(|_| desk.clone());
    let then_publish = |call: Call| call.publish(Topic::Settings);
    [
        ActionSpec::reads("desktop.status", "Read the desktop's state")
            .about(
                "Settings",
                "Whether Sayso starts at login, and what keeps its shortcut, notifications or feed from working.",
            )
            .only_at_the_desk()
            .run(move |_, _: NoInput| std::future::ready(Ok(shown.status(&read)))),
        ActionSpec::writes("desktop.report", "Report on the desktop")
            .about("Settings", "The app says whether its shortcut and its notifications work.")
            .only_on(&[Surface::App])
            .internal()
            .run(move |call, input: Reported| {
                told.change(&call, |status| match input.report {
                    Report::Shortcut(problem) => status.shortcut_problem = problem,
                    Report::TalkShortcut(problem) => status.talk_shortcut_problem = problem,
                    Report::Notifications(problem) => status.notification_problem = problem,
                });
                std::future::ready(Ok(()))
            }),
        ActionSpec::writes("notification.test", "Send a test notification")
            .about("Settings", "Shows a notification, after asking the system's permission, or says why it cannot.")
            .only_at_the_desk()
            .never_asks()
            .unrecorded()
            .run(move |_, _: NoInput| tested.clone().test_notification()),
        ActionSpec::writes("autostart.set", "Start at login")
            .about("Settings", "Has the app start in the tray at login, or no longer.")
            .only_at_the_desk()
            .reserved_for_people()
            .summary(|input: &Switch| if input.enabled { "Start at login" } else { "Do not start at login" }.to_owned())
            .run(move |call, input| {
                let done = if input.enabled { autostart::switch_on(&switched) } else { autostart::switch_off() };
                std::future::ready(done.inspect(|()| then_publish(call)))
            }),
        ActionSpec::writes("cli.link", "Put the command on the PATH")
            .about("Settings", "Makes a link to the `sayso` command in a folder for programs.")
            .only_at_the_desk()
            .reserved_for_people()
            .run(move |call, _: NoInput| {
                std::future::ready(cli_link::create(&linked.cli).inspect(|_| then_publish(call)))
            }),
    ]
}

fn ensure_here_to_stay(program: &Path) -> Result<()> {
    if !program.is_file() {
        return Err(Error::not_found(format!("{} is not installed", program.display())));
    }
    if crate::launcher::is_on_a_passing_mount(program) {
        return Err(Error::invalid("Move Sayso to the Applications folder first, and open it from there"));
    }
    Ok(())
}

fn user_home() -> Result<std::path::PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute()).ok_or_else(|| Error::failed("There is no home folder"))
}
