//! How Sayso sits on the person's desktop.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DesktopStatus {
    pub start_at_login: bool,
    /// Why the shortcut does nothing.
    pub shortcut_problem: Option<String>,
    /// Why the shortcut for talking does nothing.
    pub talk_shortcut_problem: Option<String>,
    /// Why no notification can be shown.
    pub notification_problem: Option<String>,
    /// Why the release feed could not be read, the last time.
    pub update_problem: Option<String>,
    /// The `sayso` command is inside the app, and has no link on the PATH.
    pub offers_cli_link: bool,
}

/// A key with modifiers, such as `Ctrl+Alt+Y`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shortcut {
    pub control: bool,
    pub alt: bool,
    pub shift: bool,
    /// The Windows or Command key.
    pub logo: bool,
    pub key: ShortcutKey,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ShortcutKey {
    /// A capital letter, a digit or the space.
    Character(char),
    Function(u8),
}

impl Shortcut {
    pub const USUAL: Self =
        Self { control: true, alt: true, shift: true, logo: false, key: ShortcutKey::Character('Y') };
}

impl TryFrom<String> for Shortcut {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let wrong = || {
            "a shortcut is Ctrl, Alt or Super, maybe Shift, and a letter, digit, F1 to F12 or Space, as in Ctrl+Alt+Y"
                .to_owned()
        };
        let capitals = text.to_ascii_uppercase();
        let mut words: Vec<&str> = capitals.split('+').map(str::trim).collect();
        let key = words.pop().and_then(ShortcutKey::named).ok_or_else(wrong)?;
        let mut shortcut = Self { control: false, alt: false, shift: false, logo: false, key };
        for word in words {
            *match word {
                "CTRL" | "CONTROL" => &mut shortcut.control,
                "ALT" | "OPTION" => &mut shortcut.alt,
                "SHIFT" => &mut shortcut.shift,
                "SUPER" | "CMD" | "COMMAND" | "WIN" | "META" => &mut shortcut.logo,
                _ => return Err(wrong()),
            } = true;
        }
        // Without one of these, it would take a key from typing in every program.
        (shortcut.control || shortcut.alt || shortcut.logo).then_some(shortcut).ok_or_else(wrong)
    }
}

impl ShortcutKey {
    fn named(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"SPACE" => Some(Self::Character(' ')),
            [one] if one.is_ascii_alphanumeric() => Some(Self::Character(char::from(*one))),
            _ => name.strip_prefix('F')?.parse().ok().filter(|number| (1..=12).contains(number)).map(Self::Function),
        }
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modifiers = [(self.control, "Ctrl"), (self.alt, "Alt"), (self.shift, "Shift"), (self.logo, "Super")];
        modifiers.iter().filter(|(is_held, _)| *is_held).try_for_each(|(_, name)| write!(out, "{name}+"))?;
        match self.key {
            ShortcutKey::Character(' ') => write!(out, "Space"),
            ShortcutKey::Character(character) => write!(out, "{character}"),
            ShortcutKey::Function(number) => write!(out, "F{number}"),
        }
    }
}

impl From<Shortcut> for String {
    fn from(shortcut: Shortcut) -> Self {
        shortcut.to_string()
    }
}
