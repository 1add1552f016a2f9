//! The system's list of processes, where there is no /proc.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// Empty if the process is gone.
pub fn command_line(pid: u32) -> Vec<String> {
    let words = |found: &Process| found.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect();
    look_up(pid, ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always), words).unwrap_or_default()
}

pub fn look_up<T>(pid: u32, facts: ProcessRefreshKind, read: impl FnOnce(&Process) -> T) -> Option<T> {
    let mut system = System::new().ok()?;
    let wanted = [Pid::from_u32(pid)];
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&wanted), false, facts);
    system.process(wanted[0]).map(read)
}
