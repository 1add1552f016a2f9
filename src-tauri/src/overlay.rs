//! A strip above all other windows that shows the conversation while Sayso's own window is not in front.
//!
//! Invariant: it never takes the focus, so whoever is typing elsewhere goes on.

use tauri::{AppHandle, LogicalPosition, Manager};

use crate::{bridge::Audience, window};

const LABEL: &str = "voice";
const SIZE: (f64, f64) = (680.0, 132.0);
const FROM_THE_TOP: f64 = 48.0;

pub async fn open(app: &AppHandle) {
    let app = app.clone();
    match tauri::async_runtime::spawn_blocking(move || create(&app)).await {
        Ok(Ok(())) => {}
        Ok(Err(error)) | Err(error) => tracing::warn!(%error, "could not show that the microphone is open"),
    }
}

pub fn close(app: &AppHandle) {
    if let Some(overlay) = app.get_webview_window(LABEL) {
        app.state::<Audience>().dismiss(LABEL);
        let _ = overlay.destroy();
    }
}

fn create(app: &AppHandle) -> tauri::Result<()> {
    if app.get_webview_window(LABEL).is_some() {
        return Ok(());
    }
    let mut overlay = window::with_the_page(app, LABEL)
        .title("Sayso Voice")
        .initialization_script("window.saysoOverlay = true;")
        .inner_size(SIZE.0, SIZE.1)
        .decorations(false)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .skip_taskbar(true)
        .focused(false)
        .focusable(false);
    if let Some(screen) = app.primary_monitor()?.or(app.available_monitors()?.pop()) {
        let corner: LogicalPosition<f64> = screen.position().to_logical(screen.scale_factor());
        let width = f64::from(screen.size().width) / screen.scale_factor();
        overlay = overlay.position(corner.x + (width - SIZE.0) / 2.0, corner.y + FROM_THE_TOP);
    }
    overlay.build().map(drop)
}
