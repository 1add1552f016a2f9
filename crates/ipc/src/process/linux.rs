use rustix::process::{Pid, PidfdFlags, pidfd_open};
use sayso_model::ProcessId;

pub use super::descriptor::Watch;

/// The process, with its parent's pid.
pub fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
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

/// Empty if the process is gone.
pub fn command_line(pid: u32) -> Vec<String> {
    let line = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

impl Watch {
    pub fn of(pid: u32) -> Option<Self> {
        Self::on(pidfd_open(Pid::from_raw(pid.try_into().ok()?)?, PidfdFlags::NONBLOCK).ok()?)
    }
}
