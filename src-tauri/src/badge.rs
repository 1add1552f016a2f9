//! The count on the dock or the taskbar.

#[cfg(target_os = "linux")]
pub async fn follow(_app: tauri::AppHandle, readings: sayso_attention::Readings) {
    // Tauri's own badge needs libunity, and an open window.
    sayso_notify::keep_launcher_badge(readings).await;
}

#[cfg(not(target_os = "linux"))]
pub use through_the_window::*;

#[cfg(not(target_os = "linux"))]
mod through_the_window {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use sayso_attention::Readings;
    use tauri::{AppHandle, WebviewWindow};

    static COUNT: AtomicUsize = AtomicUsize::new(0);

    pub async fn follow(app: AppHandle, mut readings: Readings) {
        readings.mark_changed();
        while readings.changed().await.is_ok() {
            let count = readings.borrow_and_update().as_ref().map_or(0, |reading| reading.count());
            if COUNT.swap(count, Ordering::Relaxed) != count {
                crate::window::current(&app).iter().for_each(show);
            }
        }
    }

    pub fn show(window: &WebviewWindow) {
        set(window, COUNT.load(Ordering::Relaxed));
    }

    /// Without a window nothing could keep it true.
    pub fn clear(window: &WebviewWindow) {
        set(window, 0);
    }

    fn set(window: &WebviewWindow, count: usize) {
        #[cfg(windows)]
        let shown = window.set_overlay_icon((count > 0).then(|| crate::tray::icon_for(count)));
        #[cfg(not(windows))]
        let shown = window.set_badge_count(i64::try_from(count).ok().filter(|count| *count > 0));
        if let Err(error) = shown {
            tracing::debug!(%error, "could not set the badge");
        }
    }
}
