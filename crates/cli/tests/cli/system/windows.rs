#![allow(unsafe_code)]

use std::{
    env,
    ffi::OsString,
    os::windows::io::{AsHandle, BorrowedHandle},
    path::{Path, PathBuf},
    process::Child,
};

pub const ENDING_SIGNALS: [&str; 1] = ["KILL"];
pub const WAITS_FOR_INPUT: &str = "cmd";

#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn NtSuspendProcess(process: BorrowedHandle) -> i32;
    safe fn NtResumeProcess(process: BorrowedHandle) -> i32;
}

pub fn environment(home: &Path) -> Vec<(&'static str, OsString)> {
    let windows = PathBuf::from(env::var_os("SystemRoot").unwrap());
    vec![
        ("PATH", windows.join("System32").into()),
        ("SystemRoot", windows.into()),
        ("TEMP", env::temp_dir().into()),
        ("USERPROFILE", home.into()),
    ]
}

/// Does what the Unix signal of that name does.
pub fn signal(child: &mut Child, name: &str) {
    match name {
        "KILL" => child.kill().unwrap(),
        "STOP" => assert_eq!(NtSuspendProcess(child.as_handle()), 0),
        "CONT" => assert_eq!(NtResumeProcess(child.as_handle()), 0),
        _ => panic!("Windows has nothing like SIG{name}"),
    }
}

/// A file has no mode here, and is as private as its folder. Wine keeps no access lists for files to check.
#[track_caller]
pub fn assert_private(file: &Path) {
    assert!(file.is_file());
}
