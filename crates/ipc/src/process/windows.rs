#![allow(unsafe_code)]

use std::{
    ffi::c_void,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    ptr,
    sync::Arc,
};

use sayso_model::ProcessId;
use tokio::sync::Notify;
use windows_sys::{
    Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation},
    Win32::{
        Foundation::{FILETIME, HANDLE, INVALID_HANDLE_VALUE, WAIT_TIMEOUT},
        System::Threading::{
            GetProcessTimes, INFINITE, OpenProcess, PROCESS_BASIC_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION,
            PROCESS_SYNCHRONIZE, RegisterWaitForSingleObject, UnregisterWaitEx, WT_EXECUTEONLYONCE,
            WaitForSingleObject,
        },
    },
};

pub use super::listing::command_line;

const MICROSECONDS_FROM_1601_TO_1970: u64 = 11_644_473_600_000_000;

/// The process, with its parent's pid.
pub fn inspect(pid: u32) -> Option<(ProcessId, Option<u32>)> {
    // A process that has exited can still be opened, for as long as anyone has a handle to it.
    let process = open(pid).filter(is_running)?;
    Some((ProcessId { pid, started: start_time(&process)? }, parent(&process)))
}

fn open(pid: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes no pointer, and a handle that it returns is ours alone.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE, 0, pid);
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

fn is_running(process: &OwnedHandle) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), 0) == WAIT_TIMEOUT }
}

/// In microseconds, since Windows can reuse a pid within a second. From 1970, so that JavaScript can hold it.
fn start_time(process: &OwnedHandle) -> Option<u64> {
    let [mut start, mut exit, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a `FILETIME`.
    let is_read = unsafe { GetProcessTimes(process.as_raw_handle(), &mut start, &mut exit, &mut kernel, &mut user) };
    let ticks = (u64::from(start.dwHighDateTime) << 32) | u64::from(start.dwLowDateTime);
    (is_read != 0).then(|| (ticks / 10).saturating_sub(MICROSECONDS_FROM_1601_TO_1970))
}

fn parent(process: &OwnedHandle) -> Option<u32> {
    let mut facts = PROCESS_BASIC_INFORMATION::default();
    let (place, size) = ((&raw mut facts).cast(), size_of_val(&facts) as u32);
    // SAFETY: the handle is open, and the buffer has the type and size that go with the class.
    let status = unsafe {
        NtQueryInformationProcess(process.as_raw_handle(), ProcessBasicInformation, place, size, ptr::null_mut())
    };
    u32::try_from(facts.InheritedFromUniqueProcessId).ok().filter(|pid| status >= 0 && *pid != 0)
}

/// A wait in the system's thread pool, which takes no thread of ours.
pub struct Watch {
    registration: HANDLE,
    exited: Arc<Notify>,
    _process: OwnedHandle,
}

// SAFETY: a registration belongs to no thread, and only `drop` uses it.
unsafe impl Send for Watch {}
// SAFETY: as above.
unsafe impl Sync for Watch {}

impl Watch {
    pub fn of(pid: u32) -> Option<Self> {
        let (process, exited) = (open(pid)?, Arc::new(Notify::new()));
        let (handle, context) = (process.as_raw_handle(), Arc::as_ptr(&exited).cast());
        let mut registration = ptr::null_mut();
        // SAFETY: the watch owns the handle and the context, and ends the wait before it frees them.
        let is_registered = unsafe {
            RegisterWaitForSingleObject(
                &mut registration,
                handle,
                Some(announce),
                context,
                INFINITE,
                WT_EXECUTEONLYONCE,
            )
        };
        (is_registered != 0).then(|| Self { registration, exited, _process: process })
    }

    pub async fn exit(&self) {
        self.exited.notified().await;
    }
}

unsafe extern "system" fn announce(exited: *mut c_void, _timed_out: bool) {
    // SAFETY: this is the context that `Watch::of` gave, and the watch outlives the call.
    unsafe { &*exited.cast::<Notify>() }.notify_one();
}

impl Drop for Watch {
    fn drop(&mut self) {
        // SAFETY: the registration is ended once. With this argument the call waits for a running `announce`.
        unsafe { UnregisterWaitEx(self.registration, INVALID_HANDLE_VALUE) };
    }
}
