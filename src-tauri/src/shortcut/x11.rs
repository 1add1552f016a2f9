//! A key grab on X11. global-hotkey would wake twenty times a second to look for a press; this sleeps until one.

use std::{
    error::Error,
    sync::{Arc, Mutex},
};

use sayso_model::{Shortcut, ShortcutKey, lock};
use tauri::AppHandle;
use x11rb::{
    connection::Connection,
    errors::ReplyError,
    protocol::{
        ErrorKind, Event,
        xproto::{ConnectionExt, Grab, GrabMode, ModMask},
    },
    rust_connection::RustConnection,
};

use super::{Purpose, Refusal};

const KEYSYM_F1: u32 = 0xffbe;

#[derive(Default)]
pub struct Keys(Option<Arc<Display>>);

struct Display {
    connection: RustConnection,
    root: u32,
    /// By key code and modifiers.
    held: Mutex<Vec<(u8, ModMask, Purpose)>>,
}

impl Keys {
    pub(super) async fn release_all(&mut self, _: &AppHandle) {
        if let Some(display) = &self.0 {
            lock(&display.held).clear();
            let _ = tokio::task::block_in_place(|| display.release());
        }
    }

    pub(super) async fn hold(&mut self, app: &AppHandle, purpose: Purpose, shortcut: Shortcut) -> Result<(), Refusal> {
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) {
            return Err(Refusal::Unsupported("Wayland leaves them to the desktop".to_owned()));
        }
        let outcome = tokio::task::block_in_place(|| {
            let display = match &self.0 {
                Some(display) => display,
                None => self.0.insert(Display::listen(app.clone())?),
            };
            display.grab(purpose, shortcut)
        });
        outcome.map_err(|error| match error.downcast_ref() {
            Some(ReplyError::X11Error(refused)) if refused.error_kind == ErrorKind::Access => Refusal::Taken,
            _ => Refusal::Unsupported(error.to_string()),
        })
    }
}

impl Display {
    fn listen(app: AppHandle) -> Result<Arc<Self>, Box<dyn Error>> {
        let (connection, screen) = RustConnection::connect(None)?;
        let display =
            Arc::new(Self { root: connection.setup().roots[screen].root, connection, held: Mutex::default() });
        let listener = display.clone();
        std::thread::Builder::new().name("shortcut".to_owned()).spawn(move || listener.follow_keys(&app))?;
        Ok(display)
    }

    fn follow_keys(&self, app: &AppHandle) {
        let mut down: Option<(u8, Purpose)> = None;
        let mut released_at = None;
        while let Ok(event) = self.connection.wait_for_event() {
            match (event, down) {
                // A repeat that was still queued when the key came up. Its press has the time of its release.
                (Event::KeyPress(press), None) if released_at == Some(press.time) => {}
                (Event::KeyPress(press), None) => {
                    let modifiers = u16::from(press.state)
                        & u16::from(ModMask::CONTROL | ModMask::M1 | ModMask::SHIFT | ModMask::M4);
                    let is_pressed =
                        |held: &&(u8, ModMask, Purpose)| held.0 == press.detail && u16::from(held.1) == modifiers;
                    down = lock(&self.held).iter().find(is_pressed).map(|(code, _, purpose)| (*code, *purpose));
                    down.iter().for_each(|(_, purpose)| purpose.serve(app, true));
                }
                // A key that is held repeats as releases and presses.
                (Event::KeyRelease(release), Some((code, purpose))) if !self.is_down(code) => {
                    (down, released_at) = (None, Some(release.time));
                    purpose.serve(app, false);
                }
                (Event::KeyRelease(release), None) => released_at = Some(release.time),
                _ => {}
            }
        }
    }

    fn is_down(&self, code: u8) -> bool {
        let state = self.connection.query_keymap().ok().and_then(|asked| asked.reply().ok());
        state.is_some_and(|state| state.keys[usize::from(code / 8)] & (1 << (code % 8)) != 0)
    }

    fn release(&self) -> Result<(), Box<dyn Error>> {
        Ok(self.connection.ungrab_key(Grab::ANY, self.root, ModMask::ANY)?.check()?)
    }

    fn grab(
        &self,
        purpose: Purpose,
        Shortcut { control, alt, shift, logo, key }: Shortcut,
    ) -> Result<(), Box<dyn Error>> {
        let held = [(control, ModMask::CONTROL), (alt, ModMask::M1), (shift, ModMask::SHIFT), (logo, ModMask::M4)];
        let held = held.iter().filter(|(is_held, _)| *is_held).fold(ModMask::default(), |all, (_, one)| all | *one);
        let code = self.keycode(key)?;
        // Caps Lock and Num Lock count as modifiers too.
        let variants =
            [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2].map(|locks| held | locks);
        for (index, modifiers) in variants.into_iter().enumerate() {
            let grabbing =
                self.connection.grab_key(false, self.root, modifiers, code, GrabMode::ASYNC, GrabMode::ASYNC)?;
            if let Err(refusal) = grabbing.check() {
                // Or they would swallow the keys, and do nothing.
                for grabbed in &variants[..index] {
                    self.connection.ungrab_key(code, self.root, *grabbed)?.check()?;
                }
                return Err(refusal.into());
            }
        }
        lock(&self.held).push((code, held, purpose));
        Ok(())
    }

    fn keycode(&self, key: ShortcutKey) -> Result<u8, Box<dyn Error>> {
        let symbol = match key {
            ShortcutKey::Character(character) => character.to_ascii_lowercase().into(),
            ShortcutKey::Function(number) => KEYSYM_F1 + u32::from(number) - 1,
        };
        let (first, last) = (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let map = self.connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let mut keys = (first..=last).zip(map.keysyms.chunks(usize::from(map.keysyms_per_keycode).max(1)));
        Ok(keys.find(|(_, symbols)| symbols.contains(&symbol)).ok_or("the keyboard has no such key")?.0)
    }
}
