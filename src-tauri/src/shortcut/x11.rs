//! A key grab on X11. global-hotkey would wake twenty times a second to look for a press; this sleeps until one.

use std::{error::Error, sync::Arc};

use sayso_model::{Shortcut, ShortcutKey};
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

use super::{Refusal, open_oldest};

const KEYSYM_F1: u32 = 0xffbe;

#[derive(Default)]
pub struct Keys(Option<Arc<Display>>);

struct Display {
    connection: RustConnection,
    root: u32,
}

impl Keys {
    pub(super) async fn hold_only(&mut self, app: &AppHandle, shortcut: Option<Shortcut>) -> Result<(), Refusal> {
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) {
            return Err(Refusal::Unsupported("Wayland leaves them to the desktop".to_owned()));
        }
        let outcome = tokio::task::block_in_place(|| {
            let display = match &self.0 {
                Some(display) => display,
                None => self.0.insert(Display::listen(app.clone())?),
            };
            display.release()?;
            shortcut.map_or(Ok(()), |shortcut| display.grab(shortcut).inspect_err(|_| drop(display.release())))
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
        let display = Arc::new(Self { root: connection.setup().roots[screen].root, connection });
        let listener = display.clone();
        std::thread::Builder::new().name("shortcut".to_owned()).spawn(move || {
            while let Ok(event) = listener.connection.wait_for_event() {
                if matches!(event, Event::KeyPress(_)) {
                    open_oldest(&app);
                }
            }
        })?;
        Ok(display)
    }

    fn release(&self) -> Result<(), Box<dyn Error>> {
        Ok(self.connection.ungrab_key(Grab::ANY, self.root, ModMask::ANY)?.check()?)
    }

    fn grab(&self, Shortcut { control, alt, shift, logo, key }: Shortcut) -> Result<(), Box<dyn Error>> {
        let held = [(control, ModMask::CONTROL), (alt, ModMask::M1), (shift, ModMask::SHIFT), (logo, ModMask::M4)];
        let held = held.iter().filter(|(is_held, _)| *is_held).fold(ModMask::default(), |all, (_, one)| all | *one);
        let code = self.keycode(key)?;
        // Caps Lock and Num Lock count as modifiers too.
        for locks in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
            self.connection
                .grab_key(false, self.root, held | locks, code, GrabMode::ASYNC, GrabMode::ASYNC)?
                .check()?;
        }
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
