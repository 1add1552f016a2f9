//! Sayso's hook as one line of shell, for an agent that takes no list of arguments.

use sayso_model::{Error, Result, Shell};

use crate::{HookCommand, installer::names_sayso};

/// An agent takes a shell's "not found" for a denial, so a Sayso that was deleted would block every call.
const NEVER_FAILS: &str = " 2>/dev/null || true";
const HOME_OPTION: &str = " --home ";

pub fn write(command: &HookCommand, agent: &str, shell: Shell) -> Result<String> {
    let program = quote(command.program_text()?, shell)?;
    let home = command.home_text()?.map(|home| quote(home, shell)).transpose()?;
    let line = format!("{program} hook {agent}{}", home.map(|home| format!("{HOME_OPTION}{home}")).unwrap_or_default());
    Ok(match shell {
        Shell::Posix => line + NEVER_FAILS,
        Shell::Powershell => format!("& {line}"),
        Shell::Cmd => line,
    })
}

/// Whether [`write`] made this line, for any place of the program. A line that does anything more is someone else's.
pub fn is_ours(line: &str, agent: &str) -> bool {
    let line = line.strip_suffix(NEVER_FAILS).or(line.strip_prefix("& ")).unwrap_or(line);
    let Some((program, rest)) = line.split_once(&format!(" hook {agent}")) else { return false };
    is_one_word(program)
        && names_sayso(program)
        && (rest.is_empty() || rest.strip_prefix(HOME_OPTION).is_some_and(is_one_word))
}

fn quote(text: &str, shell: Shell) -> Result<String> {
    Ok(match shell {
        Shell::Posix if text.chars().all(is_plain) => text.to_owned(),
        Shell::Posix => format!("'{}'", text.replace('\'', r"'\''")),
        // PowerShell ends a string at a typographic quote too.
        Shell::Powershell => {
            let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
            format!("'{}'", ['\'', '‘', '’', '‚', '‛'].into_iter().fold(text.to_owned(), doubled))
        }
        Shell::Cmd if text.contains(['%', '"']) => {
            return Err(Error::invalid(format!("An agent cannot be given the path {text}: cmd.exe would alter it.")));
        }
        Shell::Cmd => format!("\"{text}\""),
    })
}

fn is_one_word(text: &str) -> bool {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    text.chars().all(is_plain)
        || inside('\'').is_some_and(|inside| !inside.replace(r"'\''", "").replace("''", "").contains('\''))
        || inside('"').is_some_and(|inside| !inside.contains('"'))
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "/._-".contains(character)
}
