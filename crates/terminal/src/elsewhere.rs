//! The way to a session on a linked machine. It is a line to copy, and is never run here.

use sayso_model::{Machine, Session};

use crate::program::shell_line;

pub fn reason(machine: &Machine) -> String {
    match machine.share {
        Some(_) => format!("Only {} has its terminal.", machine.name),
        None => format!("It runs on {}.", machine.name),
    }
}

/// For a shell over there: into the session's multiplexer, or else into its folder.
pub fn way_in(session: &Session) -> Option<String> {
    let variable = |name: &str| session.environment.get(name).map(String::as_str);
    if let (Some(tmux), Some(pane)) = (variable("TMUX"), variable("TMUX_PANE")) {
        return shell_line(["tmux", "-S", tmux.split(',').next()?, "attach", "-t", pane]);
    }
    match variable("ZELLIJ_SESSION_NAME") {
        Some(name) => shell_line(["zellij", "attach", name]),
        None => Some(format!("{} && exec $SHELL -l", shell_line(["cd", session.cwd.as_deref()?])?)),
    }
}

pub fn over_ssh(machine: &Machine, line: &str) -> Option<String> {
    // The machine chose it, and ssh would read a leading dash as an option.
    let login = machine.login.as_deref().filter(|login| !login.starts_with('-'))?;
    let is_plain = login.chars().all(|letter| letter.is_ascii_alphanumeric() || "@._-".contains(letter));
    shell_line(["ssh", "-t", login, line]).filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_login_makes_a_command() {
        let command = |login: &str| {
            let (id, name, login) = (String::new(), String::new(), Some(login.to_owned()));
            over_ssh(&Machine { id, name, reachable: true, share: None, login }, "tmux attach")
        };
        assert_eq!(command("me@build-1.lan").unwrap(), "ssh -t me@build-1.lan 'tmux attach'");
        assert_eq!([command("-oProxyCommand"), command("a b"), command("a;b")], [None, None, None]);
    }
}
