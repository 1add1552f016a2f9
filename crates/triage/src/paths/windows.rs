//! The many ways in which Windows lets one path be spelled.

use crate::arg::UNKNOWN;

/// Stands in for the drive of `\\server\share`, and of a device.
const REMOTE: &str = "/UNC";

/// `C:\code` becomes `/c/code`, as Git Bash spells it.
pub fn portable(path: &str) -> String {
    let path = path.replace('\\', "/");
    // The last is what remains of `file:///C:/code`.
    let mut starts = ["", "//?/", "//./", "/??/", "/"].into_iter();
    match starts.find_map(|start| split_drive(path.strip_prefix(start)?)) {
        Some((drive, rest)) if rest.is_empty() || rest.starts_with('/') => format!("/{drive}{rest}"),
        // `C:a` starts from a folder that each process remembers for the drive.
        Some((drive, rest)) => format!("/{drive}/{UNKNOWN}/{rest}"),
        None if path.starts_with("//") || path.starts_with("/??/") => format!("{REMOTE}{path}"),
        None => path,
    }
}

/// Never a path to another computer: looking at one would sign in there.
pub fn native(path: &str) -> String {
    let path = path.trim_start_matches('/');
    match path.split_once('/').unwrap_or((path, "")) {
        (drive, rest) if drive.len() == 1 => format!("{drive}:/{rest}"),
        _ => format!("/{path}"),
    }
}

pub fn is_remote(path: &str) -> bool {
    path.strip_prefix(REMOTE).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The name that Windows opens: it drops a stream such as `::$DATA`, and dots and spaces at the end.
pub fn opened_as(name: &str) -> Option<&str> {
    Some(name.split(':').next()?.trim_end_matches(['.', ' '])).filter(|name| !name.is_empty())
}

/// What `/Users/me` means to any program but Git Bash.
pub fn on_drive_of(folder: &str, path: &str) -> Option<String> {
    fn drive(path: &str) -> Option<&str> {
        path.split('/').nth(1).filter(|name| name.len() == 1)
    }
    drive(folder).filter(|_| drive(path).is_none()).map(|drive| format!("/{drive}{path}"))
}

fn split_drive(path: &str) -> Option<(char, &str)> {
    let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter.to_ascii_lowercase(), path[1..].strip_prefix(':')?))
}
