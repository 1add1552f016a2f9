//! The hot keys of macOS and Windows, which belong to the main thread.

use std::cell::RefCell;

use global_hotkey::{Error, GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState, hotkey::HotKey};
use sayso_model::Shortcut;
use tauri::AppHandle;

use super::{Refusal, open_oldest};

thread_local! {
    static HELD: RefCell<Option<(GlobalHotKeyManager, HotKey)>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Keys {
    is_listening: bool,
}

impl Keys {
    pub(super) async fn hold_only(&mut self, app: &AppHandle, shortcut: Option<Shortcut>) -> Result<(), Refusal> {
        if !std::mem::replace(&mut self.is_listening, true) {
            let app = app.clone();
            GlobalHotKeyEvent::set_event_handler(Some(move |event: GlobalHotKeyEvent| {
                if event.state() == HotKeyState::Pressed {
                    open_oldest(&app);
                }
            }));
        }
        let (sender, outcome) = tokio::sync::oneshot::channel();
        app.run_on_main_thread(move || drop(sender.send(replace(shortcut)))).map_err(unsupported)?;
        outcome.await.map_err(unsupported)?
    }
}

fn replace(shortcut: Option<Shortcut>) -> Result<(), Refusal> {
    if let Some((manager, keys)) = HELD.take() {
        let _ = manager.unregister(keys);
    }
    let Some(shortcut) = shortcut else { return Ok(()) };
    let keys: HotKey = shortcut.to_string().parse().map_err(unsupported)?;
    let manager = GlobalHotKeyManager::new().map_err(unsupported)?;
    manager.register(keys).map_err(|error| match error {
        Error::AlreadyRegistered(_) => Refusal::Taken,
        other => unsupported(other),
    })?;
    HELD.set(Some((manager, keys)));
    Ok(())
}

fn unsupported(cause: impl ToString) -> Refusal {
    Refusal::Unsupported(cause.to_string())
}
