use std::io;

use sayso_ipc::process::procfs::{self, Stat};

use super::{Launch, Process};

/// The major device number of `/dev/pts`.
const PSEUDO_TERMINALS: u32 = 136;

pub fn all() -> io::Result<Vec<Process>> {
    Ok(procfs::pids()?.filter_map(process).collect())
}

fn process(pid: u32) -> Option<Process> {
    let Stat { name, parent, terminal, .. } = Stat::of(pid)?;
    Some(Process { pid, parent, name, tty: tty(terminal) })
}

fn tty(device: u32) -> Option<String> {
    let (major, minor) = ((device >> 8) & 0xfff, (device & 0xff) | ((device >> 12) & 0xf_ff00));
    match major {
        0 => None,
        PSEUDO_TERMINALS => Some(format!("/dev/pts/{minor}")),
        _ => Some(format!("/dev/char/{major}:{minor}")),
    }
}

pub fn launch(pid: u32) -> Launch {
    Launch::new(procfs::program(pid), procfs::command_line(pid), procfs::environment(pid))
}
