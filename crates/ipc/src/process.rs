//! Processes, as the kernel reports them.

use sayso_model::ProcessId;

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
    std::iter::successors(inspect(pid), |(_, parent)| inspect((*parent)?))
        .map(|(process, _)| process)
        .take(MOST_ANCESTORS)
        .collect()
}

/// The nearest of the process and its ancestors whose program and arguments are the wanted ones.
pub fn nearest(pid: u32, is_wanted: impl Fn(&[String]) -> bool) -> Option<ProcessId> {
    lineage(pid).into_iter().find(|process| is_wanted(&command_line(process.pid)))
}

/// Empty if the process is gone.
#[cfg(target_os = "linux")]
pub fn command_line(pid: u32) -> Vec<String> {
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

#[cfg(not(target_os = "linux"))]
pub fn command_line(pid: u32) -> Vec<String> {
    let wanted = sysinfo::ProcessRefreshKind::nothing().with_cmd(sysinfo::UpdateKind::Always);
    let words = |found: &sysinfo::Process| found.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    look_up(pid, wanted, words).unwrap_or_default()
}

/// Resolves when the process has exited. Where the system cannot be waited on, only if it already has.
pub async fn exited(process: ProcessId) {
    #[cfg(target_os = "linux")]
    if let Some(handle) = open_handle(process) {
        let _ = handle.readable().await;
        return;
    }
    if is_alive(process) {
        std::future::pending().await
    }
}

#[cfg(target_os = "linux")]
fn open_handle(process: ProcessId) -> Option<tokio::io::unix::AsyncFd<std::os::fd::OwnedFd>> {
    use rustix::process::{Pid, PidfdFlags, pidfd_open};
    let handle = pidfd_open(Pid::from_raw(process.pid.try_into().ok()?)?, PidfdFlags::NONBLOCK).ok()?;
    // Checked after opening: the pid may have been reused since it was stored.
    if !is_alive(process) {
        return None;
    }
    // SAFETY: the `AsyncFd` owns the descriptor, which therefore stays open and the same until it is dropped.
    #[allow(unsafe_code)]
    unsafe { tokio::io::unix::AsyncFd::register_with_interest(handle, tokio::io::Interest::READABLE) }.ok()
}

/// The process, with its parent's pid.
#[cfg(target_os = "linux")]
fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name comes before the last parenthesis and may hold anything, even bytes that are not UTF-8.
    let after_name = stat.rsplit(|byte| *byte == b')').next()?;
    let fields: Vec<&str> = std::str::from_utf8(after_name).ok()?.split_whitespace().collect();
    if *fields.first()? == "Z" {
        return None;
    }
    let parent = fields.get(1)?.parse().ok().filter(|parent| *parent != 0);
    Some((ProcessId { pid, started: fields.get(19)?.parse().ok()? }, parent))
}

#[cfg(not(target_os = "linux"))]
fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
    look_up(pid, sysinfo::ProcessRefreshKind::nothing(), |found| {
        (ProcessId { pid, started: found.start_time() }, found.parent().map(sysinfo::Pid::as_u32))
    })
}

#[cfg(not(target_os = "linux"))]
fn look_up<T>(pid: u32, facts: sysinfo::ProcessRefreshKind, read: impl FnOnce(&sysinfo::Process) -> T) -> Option<T> {
    let mut system = sysinfo::System::new().ok()?;
    let wanted = [sysinfo::Pid::from_u32(pid)];
    system.refresh_processes_specifics(sysinfo::ProcessesToUpdate::Some(&wanted), false, facts);
    system.process(wanted[0]).map(read)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_child_descends_from_us_until_it_exits() {
        let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
        let found = lineage(child.id());
        assert_eq!(found[1], identify(std::process::id()).unwrap());
        assert!(!is_alive(ProcessId { started: found[0].started + 1, ..found[0] }));

        child.kill().unwrap();
        child.wait().unwrap();
        exited(found[0]).await;
        assert!(!is_alive(found[0]));
    }
}
