use std::{fmt, str::Split};

use sayso_model::{Error, Result, text};

const MAX_DEPTH: usize = 16;
const MAX_NAME_BYTES: usize = 255;

/// A path that stays inside its folder and means the same file on Linux, macOS and Windows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct InnerPath(String);

impl InnerPath {
    pub fn new(path: &str) -> Result<Self> {
        let too_deep = (path.split('/').count() > MAX_DEPTH).then_some("it is nested more than 16 folders deep");
        let absolute = path.starts_with('/').then_some("it is absolute");
        match absolute.or(too_deep).or_else(|| path.split('/').find_map(fault)) {
            Some(fault) => Err(Error::invalid(format!("The path “{}” cannot be used: {fault}.", text::visible(path)))),
            None => Ok(Self(path.to_owned())),
        }
    }

    pub fn join(&self, rest: &Self) -> Result<Self> {
        Self::new(&format!("{self}/{rest}"))
    }

    pub fn names(&self) -> Split<'_, char> {
        self.0.split('/')
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for InnerPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn fault(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let stem = lower.split('.').next().unwrap_or_default();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    Some(match lower.as_str() {
        ".." => "“..” leads out of the folder",
        "" | "." => "part of it has no name",
        ".git" | "git~1" => "git would take it for a repository's own folder",
        _ if name.len() > MAX_NAME_BYTES => "a name in it is longer than 255 bytes",
        _ if name.chars().any(text::is_hidden) => "it has a control or invisible character",
        _ if name.contains(['\\', ':']) => "“\\” and “:” lead elsewhere on Windows",
        _ if name.ends_with(['.', ' ']) => "Windows drops a dot or a space at the end of a name",
        _ if is_port || matches!(stem, "con" | "prn" | "aux" | "nul") => "it names a device on Windows",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_could_lead_elsewhere_is_refused() {
        for path in
            ["", "/etc/x", "a/../../x", "a//b", "..\\x", "C:x", "a/.GIT/config", "nul.txt", "a\u{202E}b", "a./b"]
        {
            assert!(InnerPath::new(path).is_err(), "{path:?}");
        }
    }

    #[test]
    fn ordinary_names_are_accepted() {
        for path in ["SKILL.md", "scripts/run it.sh", ".gitignore", "文档/a..b.md", "console.log", "com10"] {
            assert!(InnerPath::new(path).is_ok(), "{path:?}");
        }
    }
}
