//! Talking from outside the window: the shortcut's presses, and what shows that the microphone is open.

use std::time::Duration;

use sayso_attention::banner::Destination;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Result, Topic};
use sayso_voice::{Conversation, VoicePhase, VoiceStatus};
use serde_json::{Value, json};
use tauri::{AppHandle, Manager};
use tokio::sync::{Notify, mpsc, watch};

use crate::{overlay, window};

/// How long the last words stay to be read, outside the window.
const LINGER: Duration = Duration::from_secs(6);

#[derive(Clone, Copy)]
pub enum Gesture {
    Hold(bool),
    /// For a desktop that can run a command on a key, but not say when it is let go.
    Toggle,
    Cancel,
}

/// Gestures wait in line, so that a release never overtakes its press.
pub struct Talk {
    gestures: mpsc::UnboundedSender<Gesture>,
    focus_moved: Notify,
}

impl Talk {
    /// Needs the inbox to be managed. Gives whether the microphone is open, for the tray.
    pub fn install(app: &AppHandle) -> watch::Receiver<bool> {
        let (gestures, made) = mpsc::unbounded_channel();
        let (listening, is_listening) = watch::channel(false);
        app.manage(Self { gestures, focus_moved: Notify::new() });
        tauri::async_runtime::spawn(obey(app.clone(), made));
        tauri::async_runtime::spawn(indicate(app.clone(), listening));
        is_listening
    }

    pub fn make(app: &AppHandle, gesture: Gesture) {
        let _ = app.state::<Self>().gestures.send(gesture);
    }

    pub fn focus_moved(app: &AppHandle) {
        app.state::<Self>().focus_moved.notify_one();
    }
}

async fn status(app: &AppHandle) -> Result<VoiceStatus> {
    app.state::<Inbox>().call(&Caller::app(), "voice.status", json!({})).await
}

async fn obey(app: AppHandle, mut gestures: mpsc::UnboundedReceiver<Gesture>) {
    while let Some(gesture) = gestures.recv().await {
        let held = match gesture {
            Gesture::Cancel => {
                let _ = app.state::<Inbox>().invoke(&Caller::app(), "voice.cancel", json!({})).await;
                continue;
            }
            Gesture::Hold(held) => held,
            Gesture::Toggle => status(&app).await.is_ok_and(|now| now.conversation.phase != VoicePhase::Listening),
        };
        let outcome = app.state::<Inbox>().call::<Value>(&Caller::app(), "voice.talk", json!({ "held": held })).await;
        // The window offers the download.
        if held && outcome.is_err() && status(&app).await.is_ok_and(|now| !now.model.is_ready) {
            window::open(&app);
        }
    }
}

async fn indicate(app: AppHandle, listening: watch::Sender<bool>) {
    let mut changes = app.state::<Inbox>().subscribe(&Caller::app());
    let talk = app.state::<Talk>();
    let (mut before, mut is_shown) = (Conversation::default(), false);
    loop {
        tokio::select! {
            () = changes.until_any_of(&[Topic::Voice]) => {}
            () = talk.focus_moved.notified(), if before.phase != VoicePhase::Idle => {}
            () = tokio::time::sleep(LINGER), if is_shown && before.phase == VoicePhase::Idle => {
                is_shown = false;
                overlay::close(&app);
                continue;
            }
        }
        let Ok(VoiceStatus { conversation: now, model }) = status(&app).await else { continue };
        if now == before && now.phase == VoicePhase::Idle {
            continue;
        }
        listening.send_replace(now.phase == VoicePhase::Listening);
        if now.needs_screen && !before.needs_screen {
            window::open_at(&app, Destination::at(None, now.request_id.clone()));
        }
        let is_being_opened = now.phase != VoicePhase::Listening && (now.needs_screen || !model.is_ready);
        let has_the_window = is_being_opened || window::has_focus(&app);
        is_shown = now != Conversation::default() && !has_the_window;
        if is_shown {
            overlay::open(&app).await
        } else {
            overlay::close(&app)
        }
        before = now;
    }
}
