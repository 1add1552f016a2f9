//! The main window. Closing destroys it, which frees its memory.
//!
//! Invariant: it opens or takes focus only when the person asks, and never shows a page that is not the app's.

use std::{path::PathBuf, sync::Mutex};

use sayso_attention::{banner::Destination, language};
use sayso_model::lock;
use tauri::{
    AppHandle, Manager, State, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Wry, utils::config::FrontendDist,
    webview::NewWindowResponse,
};

use crate::{bridge::Audience, window_size::Size};

pub const LABEL: &str = "main";

pub struct Windows {
    data_folder: PathBuf,
    /// Kept until the page takes it, since a page that is still loading hears no news.
    destination: Mutex<Option<Destination>>,
    opening: Mutex<()>,
}

impl Windows {
    pub fn new(data_folder: PathBuf) -> Self {
        Self { data_folder, destination: Mutex::default(), opening: Mutex::default() }
    }
}

#[tauri::command]
pub fn take_destination(windows: State<'_, Windows>) -> Option<Destination> {
    lock(&windows.destination).take()
}

pub fn current(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Call it before the window closes, or the app ends.
pub fn take_leave(app: &AppHandle) {
    app.state::<Audience>().dismiss(LABEL);
    let Some(window) = current(app) else { return };
    #[cfg(not(target_os = "linux"))]
    crate::badge::clear(&window);
    if let Err(error) = Size::save(&window, &app.state::<Windows>().data_folder) {
        tracing::warn!(%error, "could not save the window's size");
    }
}

pub fn has_focus(app: &AppHandle) -> bool {
    current(app).is_some_and(|window| window.is_focused().unwrap_or(false))
}

pub fn open_at(app: &AppHandle, destination: Destination) {
    *lock(&app.state::<Windows>().destination) = Some(destination);
    app.state::<Audience>().tell_to_navigate(LABEL);
    open(app);
}

pub fn open(app: &AppHandle) {
    let app = app.clone();
    // On Windows, creating a window inside an event handler deadlocks.
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(error) = raise_or_create(&app) {
            tracing::error!(%error, "could not open the window");
        }
    });
}

fn raise_or_create(app: &AppHandle) -> tauri::Result<()> {
    let windows = app.state::<Windows>();
    let _one_at_a_time = lock(&windows.opening);
    if let Some(window) = current(app) {
        window.unminimize()?;
        return window.set_focus();
    }
    let size = Size::load(&windows.data_folder);
    with_the_page(app, LABEL)
        .title("Sayso")
        .inner_size(size.width, size.height)
        .maximized(size.maximized)
        .min_inner_size(Size::SMALLEST.0, Size::SMALLEST.1)
        .zoom_hotkeys_enabled(true)
        .prevent_overflow()
        .build()?;
    #[cfg(not(target_os = "linux"))]
    current(app).iter().for_each(crate::badge::show);
    Ok(())
}

/// A window that shows the app's page, and can be led to no other.
pub fn with_the_page<'a>(app: &'a AppHandle, label: &str) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    let served_at = server(app);
    WebviewWindowBuilder::new(app, label, WebviewUrl::default())
        .data_directory(app.state::<Windows>().data_folder.join("webview"))
        .initialization_script(format!("window.saysoSystemLanguage = '{}';", language::system_tag()))
        .on_navigation(move |url| is_the_app(url, served_at.as_ref()))
        .on_new_window(|_, _| NewWindowResponse::Deny)
}

/// During development a server has the page; otherwise it is built in.
fn server(app: &AppHandle) -> Option<Url> {
    let build = &app.config().build;
    match &build.frontend_dist {
        _ if tauri::is_dev() => build.dev_url.clone(),
        Some(FrontendDist::Url(url)) => Some(url.clone()),
        _ => None,
    }
}

fn is_the_app(url: &Url, server: Option<&Url>) -> bool {
    let built_in = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    match server {
        Some(server) => url.origin() == server.origin(),
        None => (url.scheme(), url.host_str()) == built_in && url.port().is_none(),
    }
}
