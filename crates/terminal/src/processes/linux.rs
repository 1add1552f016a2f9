use std::{fs, io};

use super::{Launch, Process};

/// The major device number of `/dev/pts`.
const PSEUDO_TERMINALS: u32 = 136;

pub fn all() -> io::Result<Vec<Process>> {
    let pids = fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    Ok(pids.filter_map(process).collect())
}

fn process(pid: u32) -> Option<Process> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
    let fields: Vec<&str> = rest.split_whitespace().collect();
    let tty = tty(fields.get(4)?.parse::<i32>().ok()?.cast_unsigned());
    Some(Process { pid, parent: fields.get(1)?.parse().ok()?, name: name.to_owned(), tty })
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
    let words = |file: &str| -> Vec<String> {
        let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
    };
    Launch::new(fs::read_link(format!("/proc/{pid}/exe")).ok(), words("cmdline"), words("environ"))
}
