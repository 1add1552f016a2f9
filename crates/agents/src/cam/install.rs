//! CAM's `config.json`: the gateway that it posts to, and the token that it sends.

use std::path::PathBuf;

use sayso_model::{AgentInfo, Connection, Error, Result};
use serde_json::{Value, json};

use super::{SUPPORTED, files};
use crate::{
    ConfigPlan, HookCommand, Installer,
    config::{
        JsonDocument,
        Step::{self, Key},
    },
    installer::is_on_path,
};

/// By this, Sayso knows its own entry with no inbox running.
pub(super) const TOKEN_PREFIX: &str = "sayso-";
const LOOPBACK: &str = "http://127.0.0.1:";
const WEBHOOK: &[Step] = &[Key("webhook")];
const URL: &str = "gateway_url";
const TOKEN: &str = "hook_token";

pub(super) struct CamInstaller;

/// What the file says of Sayso.
pub(super) struct Entry {
    /// `None` if the address has been changed to one that is not Sayso's.
    pub port: Option<u16>,
    pub token: String,
}

impl Installer for CamInstaller {
    fn status(&self, _command: &HookCommand) -> AgentInfo {
        let (connection, problem) = connection().unwrap_or_else(|error| (Connection::Unreadable, Some(error.message)));
        AgentInfo {
            installed: files::folder().is_ok_and(|folder| folder.is_dir()) || is_on_path("cam"),
            connection,
            config_path: path().map(|path| path.display().to_string()).unwrap_or_default(),
            problem,
            ..SUPPORTED.info()
        }
    }

    fn plan_connect(&self, _command: &HookCommand, _mcp: bool) -> Result<ConfigPlan> {
        Err(Error::unavailable("Only a running inbox can connect CAM. Start the app or `sayso serve`"))
    }

    /// Puts back the gateway that Sayso displaced.
    fn plan_disconnect(&self) -> Result<ConfigPlan> {
        let mut config = JsonDocument::read(&path()?)?;
        let Some(entry) = entry_in(&config)? else { return Ok(ConfigPlan::new([], Vec::new())) };
        let original = config.original();
        let mut step = format!("Remove Sayso's address and token from {}.", config.path().display());
        for key in [TOKEN, URL] {
            match original.as_ref().and_then(|original| setting(original, key).ok()).unwrap_or_default() {
                Value::Null => config.remove(&[WEBHOOK[0], Key(key)])?,
                before => {
                    config.set(WEBHOOK, key, &before)?;
                    step = format!("Put back the gateway that {} named before Sayso.", config.path().display());
                }
            }
        }
        config.prune(WEBHOOK)?;
        let ours = Vec::from_iter(entry.port.map(|port| url(&port.to_string())));
        Ok(ConfigPlan::new([config.into_edit(step, false, &ours)?], Vec::new()))
    }
}

pub(super) fn installed() -> Result<Option<Entry>> {
    entry_in(&JsonDocument::read(&path()?)?)
}

/// The preview shows the address, and masks the token with all else.
pub(super) fn plan_connect(port: &str, token: &str) -> Result<ConfigPlan> {
    let mut config = JsonDocument::read(&path()?)?;
    let is_original = entry_in(&config)?.is_none();
    let mut warnings = Vec::from_iter(strict_json_warning(&config));
    if is_original && setting(&config, TOKEN)?.as_str().is_some_and(|token| !token.is_empty()) {
        let displaced = "CAM posts to one gateway only, so the one that it uses now will hear nothing more. \
                         `sayso disconnect cam` puts that one back.";
        warnings.push(displaced.to_owned());
    }
    if config.get(WEBHOOK)?.is_null() {
        config.set(&[], "webhook", &json!({}))?;
    }
    config.expect_object(WEBHOOK)?;
    config.set(WEBHOOK, URL, &url(port))?;
    config.set(WEBHOOK, TOKEN, &token.into())?;
    let step = format!(
        "Listen for CAM on this machine alone, and put that address and a new token in {}.",
        config.path().display()
    );
    Ok(ConfigPlan::new([config.into_edit(step, is_original, &[url(port)])?], warnings))
}

fn path() -> Result<PathBuf> {
    Ok(files::folder()?.join("config.json"))
}

fn url(port: &str) -> Value {
    format!("{LOOPBACK}{port}").into()
}

fn setting(config: &JsonDocument, key: &str) -> Result<Value> {
    config.get(&[WEBHOOK[0], Key(key)])
}

fn entry_in(config: &JsonDocument) -> Result<Option<Entry>> {
    let (url, token) = (setting(config, URL)?, setting(config, TOKEN)?);
    let port = url.as_str().and_then(|url| url.strip_prefix(LOOPBACK)?.parse().ok());
    Ok(token.as_str().filter(|token| token.starts_with(TOKEN_PREFIX)).map(|token| Entry { port, token: token.into() }))
}

fn connection() -> Result<(Connection, Option<String>)> {
    let config = JsonDocument::read(&path()?)?;
    Ok(match entry_in(&config)? {
        None => (Connection::NotConnected, None),
        Some(Entry { port: Some(_), .. }) => (Connection::Connected, strict_json_warning(&config)),
        Some(_) => (Connection::Stale, Some("CAM has Sayso's token and another address. Connect it again.".into())),
    })
}

/// CAM takes a file that is not plain JSON for no file.
fn strict_json_warning(config: &JsonDocument) -> Option<String> {
    let flaw = match config.first_loose_line() {
        Some(line) => format!("a comment or a trailing comma on line {line}"),
        None if config.has_byte_order_mark() => "a byte order mark (save it as UTF-8 without one)".to_owned(),
        None => return None,
    };
    Some(format!("{} has {flaw}. CAM ignores the whole file until you remove it.", config.path().display()))
}
