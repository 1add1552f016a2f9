use rustix::process::{Pid, PidfdFlags, pidfd_open};
use sayso_model::ProcessId;

use super::procfs::Stat;
pub use super::{descriptor::Watch, procfs::command_line};

/// The process, with its parent's pid.
pub fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
    let Stat { parent, started, .. } = Stat::of(pid).filter(|stat| !stat.is_zombie)?;
    Some((ProcessId { pid, started }, (parent != 0).then_some(parent)))
}

impl Watch {
    pub fn of(pid: u32) -> Option<Self> {
        Self::on(pidfd_open(Pid::from_raw(pid.try_into().ok()?)?, PidfdFlags::NONBLOCK).ok()?)
    }
}
