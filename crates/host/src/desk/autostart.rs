//! Starting at login: an XDG autostart entry, a LaunchAgent, or a value in the registry's Run key.

use std::path::PathBuf;

use sayso_model::{Error, Result};

use super::ensure_here_to_stay;
use crate::Options;

/// False also if the entry starts a Sayso that is elsewhere, or the desktop's own settings have switched it off.
pub(super) fn is_on(options: &Options) -> bool {
    system::is_on(&app(options).to_string_lossy(), home(options).as_deref())
}

pub(super) fn switch_on(options: &Options) -> Result<()> {
    let app = app(options);
    ensure_here_to_stay(&app)?;
    let home = home(options);
    let is_plain = |path: &&str| !path.contains(char::is_control) && !path.contains(char::REPLACEMENT_CHARACTER);
    match app.to_str().filter(is_plain).filter(|_| home.as_deref().is_none_or(|home| is_plain(&home))) {
        Some(app) => system::write(app, home.as_deref()),
        None => Err(Error::invalid("Sayso's path has characters that a login entry cannot hold")),
    }
}

pub fn switch_off() -> Result<()> {
    system::remove()
}

fn app(options: &Options) -> PathBuf {
    options.cli.with_file_name(format!("sayso-desktop{}", std::env::consts::EXE_SUFFIX))
}

fn home(options: &Options) -> Option<String> {
    options.home.chosen_folder().map(|folder| folder.to_string_lossy().into_owned())
}

#[cfg(unix)]
mod system {
    use std::{env, fs, io::ErrorKind, path::PathBuf};

    use sayso_model::{Error, Result};

    use crate::desk::user_home;

    const IS_MACOS: bool = cfg!(target_os = "macos");

    pub fn is_on(app: &str, home: Option<&str>) -> bool {
        let text = file().ok().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        let is_veto = |line: &str| {
            let line = line.replace(' ', "").to_lowercase();
            line == "hidden=true" || line == "x-gnome-autostart-enabled=false"
        };
        text.contains(&command(app, home)) && !text.lines().any(is_veto)
    }

    pub fn write(app: &str, home: Option<&str>) -> Result<()> {
        let (file, command) = (file()?, command(app, home));
        let text = if IS_MACOS {
            format!(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n\
                 <key>Label</key><string>app.sayso.desktop</string>\n\
                 <key>ProgramArguments</key><array>{command}</array>\n\
                 <key>RunAtLoad</key><true/>\n<key>AbandonProcessGroup</key><true/>\n\
                 <key>ProcessType</key><string>Interactive</string>\n</dict></plist>\n"
            )
        } else {
            format!("[Desktop Entry]\nType=Application\nName=Sayso\nIcon=sayso-desktop\nExec={command}\n")
        };
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, text));
        written.map_err(|error| Error::failed(format!("Cannot write {}: {error}", file.display())))
    }

    pub fn remove() -> Result<()> {
        let file = file()?;
        match fs::remove_file(&file) {
            Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Err(Error::failed(format!("Cannot remove {}: {error}", file.display())))
            }
            _ => Ok(()),
        }
    }

    fn file() -> Result<PathBuf> {
        if IS_MACOS {
            return Ok(user_home()?.join("Library/LaunchAgents/app.sayso.desktop.plist"));
        }
        let chosen = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        Ok(chosen
            .map_or_else(|| user_home().map(|home| home.join(".config")), Ok)?
            .join("autostart/sayso-desktop.desktop"))
    }

    fn command(app: &str, home: Option<&str>) -> String {
        let setting = home.map(|home| ["/usr/bin/env".to_owned(), format!("SAYSO_HOME={home}")]);
        let words = setting.into_iter().flatten().chain([app.to_owned(), "--background".to_owned()]);
        words.map(|word| if IS_MACOS { as_xml(&word) } else { as_argument(&word) }).collect::<Vec<_>>().join(" ")
    }

    fn as_xml(word: &str) -> String {
        format!("<string>{}</string>", sayso_model::text::escape_markup(word))
    }

    /// A desktop entry is unescaped twice: as a string, and then as a command line.
    fn as_argument(word: &str) -> String {
        let quoted =
            ['\\', '"', '`', '$'].iter().fold(word.to_owned(), |word, sign| word.replace(*sign, &format!("\\{sign}")));
        format!("\"{}\"", quoted.replace('\\', "\\\\").replace('%', "%%"))
    }
}

#[cfg(windows)]
mod system {
    use sayso_model::{Error, Result};

    const KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run";

    /// `reg` prints in the console's code page, so the path is not compared.
    pub fn is_on(_app: &str, home: Option<&str>) -> bool {
        home.is_none() && reg("query", &[]).is_ok()
    }

    pub fn write(app: &str, home: Option<&str>) -> Result<()> {
        if home.is_some() {
            return Err(Error::invalid("A login entry on Windows cannot set SAYSO_HOME. Use the usual data folder"));
        }
        reg("add", &["/d", &format!("\"{app}\" --background"), "/f"])
    }

    pub fn remove() -> Result<()> {
        reg("query", &[]).map_or(Ok(()), |()| reg("delete", &["/f"]))
    }

    fn reg(verb: &str, more: &[&str]) -> Result<()> {
        let mut reg = sayso_ipc::process::windowless("reg");
        let cause = match reg.args([verb, KEY, "/v", "Sayso"]).args(more).output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Error::failed(format!("Cannot change the registry: {cause}")))
    }
}
