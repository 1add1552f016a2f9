use std::{
    ffi::OsString,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{Child, Command},
};

pub const ENDING_SIGNALS: [&str; 2] = ["KILL", "TERM"];
pub const WAITS_FOR_INPUT: &str = "cat";

pub fn environment(home: &Path) -> Vec<(&'static str, OsString)> {
    vec![("PATH", "/usr/bin:/bin".into()), ("HOME", home.into())]
}

pub fn signal(child: &mut Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

#[track_caller]
pub fn assert_private(file: &Path) {
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
