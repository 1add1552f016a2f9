//! Processes, as the kernel reports them.

#[cfg(unix)]
mod descriptor;
#[cfg(not(target_os = "linux"))]
mod listing;
#[cfg(target_os = "linux")]
pub mod procfs;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{ffi::OsStr, process::Command};

use sayso_model::ProcessId;
pub use system::command_line;
use system::inspect;

/// Bounds the walk, since on Windows a reused pid can make parents form a loop.
const MOST_ANCESTORS: usize = 256;

pub fn identify(pid: u32) -> Option<ProcessId> {
    inspect(pid).map(|(process, _)| process)
}

pub fn is_alive(process: ProcessId) -> bool {
    identify(process.pid) == Some(process)
}

/// The process and then its ancestors, nearest first. Empty if it is gone.
pub fn lineage(pid: u32) -> Vec<ProcessId> {
    std::iter::successors(inspect(pid), |(child, parent)| inspect_parent(*child, (*parent)?))
        .map(|(process, _)| process)
        .take(MOST_ANCESTORS)
        .collect()
}

/// Windows goes on naming a parent that has exited, whose pid may by now be a younger stranger's.
fn inspect_parent(child: ProcessId, pid: u32) -> Option<(ProcessId, Option<u32>)> {
    inspect(pid).filter(|(parent, _)| cfg!(unix) || parent.started <= child.started)
}

/// The nearest of the process and its ancestors whose program and arguments are the wanted ones.
pub fn nearest(pid: u32, is_wanted: impl Fn(&[String]) -> bool) -> Option<ProcessId> {
    lineage(pid).into_iter().find(|process| is_wanted(&command_line(process.pid)))
}

/// Resolves when the process has exited. If the system refuses to watch it, only if it already has.
pub async fn exited(process: ProcessId) {
    let watch = system::Watch::of(process.pid);
    // Checked once the watch has begun: the pid may have been reused since it was stored.
    match (is_alive(process), watch) {
        (false, _) => {}
        (true, Some(watch)) => watch.exit().await,
        (true, None) => std::future::pending().await,
    }
}

/// For a program that works out of sight. Windows would open a console window for each one that the app starts.
pub fn windowless(program: impl AsRef<OsStr>) -> Command {
    #[cfg_attr(unix, expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}

#[cfg(test)]
mod tests {
    use std::{
        process::{Child, Stdio},
        time::Duration,
    };

    use tokio::time::timeout;

    use super::*;

    const WAITS_FOR_INPUT: &str = if cfg!(windows) { "cmd" } else { "cat" };

    fn child() -> Child {
        windowless(WAITS_FOR_INPUT).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
    }

    #[tokio::test]
    async fn a_child_descends_from_us_until_it_exits() {
        let mut child = child();
        let found = lineage(child.id());
        assert_eq!(found[1], identify(std::process::id()).unwrap());
        let earlier_holder_of_the_pid = ProcessId { started: found[0].started - 1, ..found[0] };
        assert!(!is_alive(earlier_holder_of_the_pid));
        timeout(Duration::from_secs(60), exited(earlier_holder_of_the_pid)).await.unwrap();

        let mut exit = std::pin::pin!(exited(found[0]));
        assert!(timeout(Duration::from_millis(50), &mut exit).await.is_err());
        child.kill().unwrap();
        timeout(Duration::from_secs(60), exit).await.unwrap();
        assert!(!is_alive(found[0]));
        child.wait().unwrap();
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine 8 does not tell a process's command line")]
    fn a_command_line_is_read_as_it_was_given() {
        assert_eq!(command_line(std::process::id()), std::env::args().collect::<Vec<_>>());
    }

    #[cfg(windows)]
    #[test]
    fn a_younger_process_with_the_parents_pid_is_no_ancestor() {
        let mut younger = child();
        assert_eq!(inspect_parent(identify(std::process::id()).unwrap(), younger.id()), None);
        younger.kill().unwrap();
        younger.wait().unwrap();
    }
}
