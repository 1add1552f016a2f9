//! Top-level windows on Windows.
#![allow(unsafe_code)]

use windows_sys::{
    Win32::{
        Foundation::{HWND, LPARAM},
        UI::WindowsAndMessaging::{
            EnumWindows, GA_ROOTOWNER, GetAncestor, GetWindowThreadProcessId, IsIconic, IsWindowVisible, SW_RESTORE,
            SetForegroundWindow, ShowWindow,
        },
    },
    core::BOOL,
};

use super::Window;
use crate::Attempt;

/// Each window counts as the one that owns it. Windows Terminal's owns a hidden one of each shell that it shows.
pub fn list(_display: Option<String>) -> Attempt<Vec<Window>> {
    let mut windows: Vec<Window> = Vec::new();
    // SAFETY: `note` is called only during this call, while `windows` lives and nothing else uses it.
    unsafe { EnumWindows(Some(note), (&raw mut windows) as LPARAM) };
    Ok(windows)
}

unsafe extern "system" fn note(handle: HWND, windows: LPARAM) -> BOOL {
    let mut pid = 0;
    // SAFETY: `windows` is the vector that `list` passed, and these calls accept a handle that has gone stale.
    let (windows, owner, is_visible) = unsafe {
        GetWindowThreadProcessId(handle, &raw mut pid);
        let owner = GetAncestor(handle, GA_ROOTOWNER);
        (&mut *(windows as *mut Vec<Window>), owner, IsWindowVisible(owner) != 0)
    };
    let window = Window { id: owner as u64, pid };
    if is_visible && !windows.contains(&window) {
        windows.push(window);
    }
    true.into()
}

pub fn raise(_display: Option<String>, window: Window) -> Attempt<()> {
    let handle = window.id as HWND;
    // SAFETY: these calls accept a handle that has gone stale.
    let is_in_front = unsafe {
        if IsIconic(handle) != 0 {
            ShowWindow(handle, SW_RESTORE);
        }
        SetForegroundWindow(handle) != 0
    };
    is_in_front.then_some(()).ok_or_else(|| "Windows did not let its window come to the front.".to_owned())
}
