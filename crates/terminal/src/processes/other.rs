use std::{ffi::OsString, io};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Launch, Process};

/// `ps` also knows the terminal, and sees root's `login`, which stands between a terminal and its shell.
#[cfg(unix)]
pub fn all() -> io::Result<Vec<Process>> {
    let output = std::process::Command::new("/bin/ps").args(["-axww", "-o", "pid=,ppid=,tty=,comm="]).output()?;
    let process = |line: &str| {
        let mut words = line.split_whitespace();
        let (pid, parent, tty) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?);
        let name = words.collect::<Vec<_>>().join(" ").rsplit('/').next()?.to_owned();
        Some(Process { pid, parent, name, tty: (!tty.starts_with(['?', '-'])).then(|| format!("/dev/{tty}")) })
    };
    Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(process).collect())
}

#[cfg(windows)]
pub fn all() -> io::Result<Vec<Process>> {
    let mut system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, ProcessRefreshKind::nothing());
    let describe = |process: &sysinfo::Process| {
        // A parent that is younger than its child has only taken over the pid.
        let is_older = |pid: &Pid| system.process(*pid).is_some_and(|it| it.start_time() <= process.start_time());
        Process {
            pid: process.pid().as_u32(),
            parent: process.parent().filter(is_older).unwrap_or(process.pid()).as_u32(),
            name: process.name().to_string_lossy().trim_end_matches(".exe").to_owned(),
            tty: None,
        }
    };
    Ok(system.processes().values().map(describe).collect())
}

pub fn launch(pid: u32) -> Launch {
    let Ok(mut system) = System::new() else { return Launch::default() };
    let wanted = [Pid::from_u32(pid)];
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&wanted), false, ProcessRefreshKind::everything());
    let words = |words: &[OsString]| words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    system.process(wanted[0]).map_or_else(Launch::default, |process| {
        Launch::new(process.exe().map(Into::into), words(process.cmd()), words(process.environ()))
    })
}
