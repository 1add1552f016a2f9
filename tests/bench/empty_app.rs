//! A Tauri app with a tray icon and nothing else, against which the benchmark weighs Sayso's memory.
//!
//! Its tray and window have Sayso's names, so that the same steps drive both.

use tauri::{RunEvent, WebviewUrl, WebviewWindowBuilder, http, menu::MenuBuilder, tray::TrayIconBuilder};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| http::Response::new(b"<!doctype html>".to_vec()))
        .build(tauri::generate_context!())?;
    TrayIconBuilder::with_id("sayso")
        .icon(tauri::include_image!("icons/tray/0.png"))
        .menu(&MenuBuilder::new(&app).text("open", "Open Sayso").build()?)
        .on_menu_event(|app, _| {
            // Tauri loads nothing for about:blank, and then no web process starts.
            let page = WebviewUrl::CustomProtocol("empty://localhost".parse().expect("it is a URL"));
            let window = WebviewWindowBuilder::new(app, "main", page).title("Sayso").inner_size(1280.0, 800.0);
            window.build().expect("the window opens");
        })
        .build(&app)?;
    app.run(|_, event| {
        if let RunEvent::ExitRequested { code: None, api, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}
