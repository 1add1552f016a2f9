//! The window's size, kept from one opening to the next. Where it goes is left to the window manager.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tauri::WebviewWindow;

const FILE: &str = "window.json";
/// Larger than any screen, so anything beyond it is damage.
const LARGEST: f64 = 16_000.0;

/// In logical pixels. While it is maximized, the size is the one that it returns to.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: f64,
    pub height: f64,
    pub maximized: bool,
}

impl Size {
    pub const SMALLEST: (f64, f64) = (480.0, 400.0);

    pub fn load(folder: &Path) -> Self {
        let saved: Value = serde_json::from_slice(&fs::read(folder.join(FILE)).unwrap_or_default()).unwrap_or_default();
        let side = |name: &str, least: f64| saved[name].as_f64().filter(|side| (least..=LARGEST).contains(side));
        Self {
            width: side("width", Self::SMALLEST.0).unwrap_or(1280.0),
            height: side("height", Self::SMALLEST.1).unwrap_or(800.0),
            maximized: saved["maximized"] == true,
        }
    }

    pub fn save(window: &WebviewWindow, folder: &Path) -> tauri::Result<()> {
        if window.is_minimized()? || window.is_fullscreen()? {
            return Ok(());
        }
        let now = window.inner_size()?.to_logical(window.scale_factor()?);
        let Self { width, height, maximized } = match window.is_maximized()? {
            true => Self { maximized: true, ..Self::load(folder) },
            false => Self { width: now.width, height: now.height, maximized: false },
        };
        Ok(fs::write(
            folder.join(FILE),
            json!({ "width": width, "height": height, "maximized": maximized }).to_string(),
        )?)
    }
}
