use rustix::{
    event::kqueue::{Event, EventFilter, EventFlags, ProcessEvents, kevent, kqueue},
    process::Pid,
};
use sayso_model::ProcessId;
use sysinfo::{ProcessRefreshKind, ProcessStatus};

use super::listing::look_up;
pub use super::{descriptor::Watch, listing::command_line};

/// The process, with its parent's pid.
pub fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
    look_up(pid, ProcessRefreshKind::nothing(), |found| {
        let process = ProcessId { pid, started: found.start_time() };
        (found.status() != ProcessStatus::Zombie).then(|| (process, found.parent().map(sysinfo::Pid::as_u32)))
    })?
}

impl Watch {
    /// A kqueue is readable while it holds an event, and this one can get no other.
    pub fn of(pid: u32) -> Option<Self> {
        let exit = EventFilter::Proc { pid: Pid::from_raw(pid.try_into().ok()?)?, flags: ProcessEvents::EXIT };
        let changes = [Event::new(exit, EventFlags::ADD, std::ptr::null_mut())];
        let no_events: &mut [Event] = &mut [];
        let queue = kqueue().ok()?;
        // SAFETY: the event names a process, and no descriptor that would have to stay open.
        #[allow(unsafe_code)]
        unsafe { kevent(&queue, &changes, no_events, None) }.ok()?;
        Self::on(queue)
    }
}
