//! Whoever drives the window can press Allow, so only a build with the `automation` feature lets the environment
//! attach a driver or replace the page.

use tauri::{Context, utils::config::FrontendDist};

const REMOTE_CONTROLS: [&str; 4] = [
    "TAURI_WEBVIEW_AUTOMATION",
    "WEBKIT_INSPECTOR_SERVER",
    "WEBKIT_INSPECTOR_HTTP_SERVER",
    "WEBVIEW2_ADDITIONAL_BROWSER_ARGUMENTS",
];

/// Must run before any thread is started.
pub fn configure(context: &mut Context) {
    if !cfg!(feature = "automation") {
        for name in REMOTE_CONTROLS {
            // SAFETY: no other thread exists yet that could read the environment.
            #[expect(unsafe_code)]
            unsafe {
                std::env::remove_var(name);
            }
        }
    } else if let Some(url) = std::env::var("SAYSO_UI_URL").ok().and_then(|url| url.parse().ok()) {
        context.config_mut().build.frontend_dist = Some(FrontendDist::Url(url));
    }
}
