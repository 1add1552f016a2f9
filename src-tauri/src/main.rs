//! The desktop shell: the core, with a window, a tray icon and notifications around it. It decides nothing.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod automation;
mod badge;
mod bridge;
mod failure;
mod instance;
mod link;
mod microphone;
mod overlay;
mod shell;
mod shortcut;
mod talk;
mod tray;
mod window;
mod window_size;

use std::process::ExitCode;

use sayso_host::{Options, Role};
use sayso_ipc::Home;
use sayso_model::{Error, ErrorCode, Result};

use crate::instance::{Instance, Opening};

const USAGE: &str = "\
Usage: sayso-desktop [--background | --oldest | --talk | LINK]

Opens Sayso's window. If Sayso is running already, it opens that one's window.

  LINK          Open sayso://request/ID or sayso://session/KEY
  --background  Start in the tray, without a window
  --oldest      Open the request that has waited longest
  --talk        Open the microphone, or close it and act on what was said
  --version     Print the version

SAYSO_HOME names the data folder. The `sayso` command does everything else.";

fn main() -> ExitCode {
    let mut context = tauri::generate_context!();
    automation::configure(&mut context);

    let arguments: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let opening = match arguments.join(" ").as_str() {
        "" => Opening::Window,
        "--oldest" => Opening::Oldest,
        "--talk" => Opening::Talk,
        "--background" => Opening::Nothing,
        link if arguments.len() == 1 && link::is_link(link) => Opening::Link(link.to_owned()),
        "--version" | "-V" => return print(concat!("sayso-desktop ", env!("CARGO_PKG_VERSION"))),
        "--help" | "-h" => return print(USAGE),
        unknown => {
            eprintln!("sayso-desktop does not take “{unknown}”.\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if !has_display() {
        eprintln!("There is no display for Sayso's window. To run the inbox without one: sayso serve");
        return ExitCode::FAILURE;
    }

    let outcome = match tauri::async_runtime::block_on(start(&opening)) {
        Ok(Some(instance)) => shell::run(context, instance, opening),
        Ok(None) => return print("Sayso is running already."),
        // The running app's word on a link, which its window shows too.
        Err(error)
            if matches!(opening, Opening::Link(_))
                && matches!(error.code, ErrorCode::Invalid | ErrorCode::NotFound) =>
        {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
        Err(error) => failure::show(context, &error),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("Sayso could not open its window: {error}");
        ExitCode::FAILURE
    })
}

/// `None` if another Sayso has this data folder.
async fn start(opening: &Opening) -> Result<Option<Instance>> {
    let home = Home::locate()?;
    sayso_host::start_logging(&home);
    let program =
        std::env::current_exe().map_err(|error| Error::failed(format!("Cannot find this program: {error}")))?;
    let cli = program.with_file_name(format!("sayso{}", std::env::consts::EXE_SUFFIX));
    Instance::claim(Options { home, role: Role::Desktop, cli }, opening).await
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn print(text: &str) -> ExitCode {
    println!("{text}");
    ExitCode::SUCCESS
}
