//! What Linux's /proc says of a process. Of one that is gone, it says nothing.

use std::{fs, io, path::PathBuf};

pub struct Stat {
    pub name: String,
    pub is_zombie: bool,
    /// 0 if it has none.
    pub parent: u32,
    /// The device number of its controlling terminal, or 0.
    pub terminal: u32,
    /// In clock ticks since the boot.
    pub started: u64,
}

impl Stat {
    pub fn of(pid: u32) -> Option<Self> {
        Self::parse(&read(pid, "stat"))
    }

    fn parse(line: &str) -> Option<Self> {
        // The name may hold anything, even parentheses.
        let (name, rest) = line.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        Some(Self {
            name: name.to_owned(),
            is_zombie: *fields.first()? == "Z",
            parent: fields.get(1)?.parse().ok()?,
            terminal: fields.get(4)?.parse::<i32>().ok()?.cast_unsigned(),
            started: fields.get(19)?.parse().ok()?,
        })
    }
}

pub fn pids() -> io::Result<impl Iterator<Item = u32>> {
    Ok(fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()))
}

pub fn command_line(pid: u32) -> Vec<String> {
    words(pid, "cmdline")
}

/// Each as `NAME=value`.
pub fn environment(pid: u32) -> Vec<String> {
    words(pid, "environ")
}

pub fn program(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/exe")).ok()
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

fn words(pid: u32, file: &str) -> Vec<String> {
    read(pid, file).split_terminator('\0').map(str::to_owned).collect()
}

fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::Stat;

    #[test]
    fn a_name_cannot_pass_for_the_fields_behind_it() {
        let stat = Stat::parse("7 (a) Z 1 (b) S 3 7 7 34816 7 0 0 0 0 0 0 0 0 0 20 0 1 0 99 0\n").unwrap();
        assert_eq!((&*stat.name, stat.is_zombie), ("a) Z 1 (b", false));
        assert_eq!((stat.parent, stat.terminal, stat.started), (3, 34816, 99));
    }
}
