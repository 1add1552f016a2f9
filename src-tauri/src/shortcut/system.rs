//! The hot keys of macOS and Windows, which belong to the main thread.

use std::{cell::RefCell, sync::Mutex};

use global_hotkey::{Error, GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState, hotkey::HotKey};
use sayso_model::{Shortcut, lock};
use tauri::AppHandle;

use super::{Purpose, Refusal};

thread_local! {
    static MANAGER: RefCell<Option<GlobalHotKeyManager>> = const { RefCell::new(None) };
}

static HELD: Mutex<Vec<(HotKey, Purpose)>> = Mutex::new(Vec::new());

#[derive(Default)]
pub struct Keys {
    is_listening: bool,
}

impl Keys {
    pub(super) async fn release_all(&mut self, app: &AppHandle) {
        let _ = on_the_main_thread(app, |manager| {
            let held = std::mem::take(&mut *lock(&HELD));
            held.into_iter().for_each(|(keys, _)| drop(manager.unregister(keys)));
            Ok(())
        })
        .await;
    }

    pub(super) async fn hold(&mut self, app: &AppHandle, purpose: Purpose, shortcut: Shortcut) -> Result<(), Refusal> {
        if !std::mem::replace(&mut self.is_listening, true) {
            let app = app.clone();
            GlobalHotKeyEvent::set_event_handler(Some(move |event: GlobalHotKeyEvent| {
                let pressed = lock(&HELD).iter().find(|(keys, _)| keys.id() == event.id()).copied();
                if let Some((_, purpose)) = pressed {
                    purpose.serve(&app, event.state() == HotKeyState::Pressed);
                }
            }));
        }
        let keys: HotKey = shortcut.to_string().parse().map_err(unsupported)?;
        on_the_main_thread(app, move |manager| match manager.register(keys) {
            Ok(()) => {
                lock(&HELD).push((keys, purpose));
                Ok(())
            }
            Err(Error::AlreadyRegistered(_)) => Err(Refusal::Taken),
            Err(other) => Err(unsupported(other)),
        })
        .await
    }
}

async fn on_the_main_thread(
    app: &AppHandle,
    work: impl FnOnce(&GlobalHotKeyManager) -> Result<(), Refusal> + Send + 'static,
) -> Result<(), Refusal> {
    let (sender, outcome) = tokio::sync::oneshot::channel();
    let with_the_manager = move |kept: &mut Option<GlobalHotKeyManager>| match kept {
        Some(manager) => work(manager),
        None => work(kept.insert(GlobalHotKeyManager::new().map_err(unsupported)?)),
    };
    app.run_on_main_thread(move || drop(sender.send(MANAGER.with_borrow_mut(with_the_manager))))
        .map_err(unsupported)?;
    outcome.await.map_err(unsupported)?
}

fn unsupported(cause: impl ToString) -> Refusal {
    Refusal::Unsupported(cause.to_string())
}
