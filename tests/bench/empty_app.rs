//! A Tauri app with a tray icon and nothing else, against which the benchmark weighs Sayso's memory.
//!
//! Its tray and window have Sayso's names, so that the same steps drive both.

use tauri::{RunEvent, WebviewUrl, WebviewWindowBuilder, menu::MenuBuilder, tray::TrayIconBuilder};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default().build(tauri::generate_context!())?;
    TrayIconBuilder::with_id("sayso")
        .icon(tauri::include_image!("icons/tray/0.png"))
        .menu(&MenuBuilder::new(&app).text("open", "Open Sayso").build()?)
        .on_menu_event(|app, _| {
            let blank = WebviewUrl::External("about:blank".parse().expect("it is a URL"));
            let window = WebviewWindowBuilder::new(app, "main", blank).title("Sayso").inner_size(1280.0, 800.0);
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
