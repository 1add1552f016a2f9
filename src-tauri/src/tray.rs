//! The tray icon, with the count of what needs the person.

use std::{panic, time::Duration};

use futures_util::FutureExt;
use sayso_inbox::Inbox;
use sayso_model::{Caller, InboxView, Topic};
use serde_json::json;
use tauri::{
    AppHandle, Wry,
    image::Image,
    include_image,
    menu::{MenuBuilder, MenuItem},
    tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent},
};

use crate::window;

/// The count is drawn into the icon, because most Linux trays show neither a title nor a tooltip.
const ICONS: [Image<'static>; 11] = [
    include_image!("icons/tray/0.png"),
    include_image!("icons/tray/1.png"),
    include_image!("icons/tray/2.png"),
    include_image!("icons/tray/3.png"),
    include_image!("icons/tray/4.png"),
    include_image!("icons/tray/5.png"),
    include_image!("icons/tray/6.png"),
    include_image!("icons/tray/7.png"),
    include_image!("icons/tray/8.png"),
    include_image!("icons/tray/9.png"),
    include_image!("icons/tray/more.png"),
];
/// Changes within this time share one count.
const GATHER: Duration = Duration::from_millis(100);

struct Tray {
    icon: TrayIcon,
    status: MenuItem<Wry>,
}

/// Without a tray Sayso goes on, and launching it again opens the window.
pub fn install(app: &AppHandle, inbox: Inbox) {
    // On Linux the tray library is loaded at this point, and a missing one is reported by a panic.
    match panic::catch_unwind(panic::AssertUnwindSafe(|| Tray::build(app))) {
        Ok(Ok(tray)) => drop(tauri::async_runtime::spawn(tray.follow(inbox))),
        Ok(Err(error)) => tracing::warn!(%error, "there is no tray icon"),
        Err(_) => {
            tracing::warn!("there is no tray icon: its library is missing");
            eprintln!("Sayso goes on without a tray icon. To get one, install libayatana-appindicator3.");
        }
    }
}

impl Tray {
    fn build(app: &AppHandle) -> tauri::Result<Self> {
        let status = MenuItem::new(app, describe(0), false, None::<&str>)?;
        let menu = MenuBuilder::new(app).item(&status).text("open", "Open Sayso").separator().text("quit", "Quit");
        let icon = TrayIconBuilder::with_id("sayso")
            .icon(ICONS[0].clone())
            .tooltip("Sayso")
            .menu(&menu.build()?)
            .show_menu_on_left_click(false)
            .on_menu_event(|app, event| match event.id.as_ref() {
                "open" => window::open(app),
                "quit" => app.exit(0),
                _ => {}
            })
            .on_tray_icon_event(|icon, event| {
                if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } =
                    event
                {
                    window::open(icon.app_handle());
                }
            })
            .build(app)?;
        Ok(Self { icon, status })
    }

    async fn follow(self, inbox: Inbox) {
        let mut changes = inbox.subscribe(&Caller::app());
        let mut shown = 0;
        loop {
            match inbox.call::<InboxView>(&Caller::app(), "inbox.get", json!({})).await {
                Ok(view) => {
                    let count = view.requests.len() + view.your_turn.len();
                    if count != shown && self.show(count).is_ok() {
                        shown = count;
                    }
                }
                Err(error) => tracing::warn!(%error, "could not count for the tray icon"),
            }
            while !matches!(changes.next().await.topic, Topic::Requests | Topic::Sessions | Topic::All) {}
            tokio::time::sleep(GATHER).await;
            while changes.next().now_or_never().is_some() {}
        }
    }

    fn show(&self, count: usize) -> tauri::Result<()> {
        self.status.set_text(describe(count))?;
        self.icon.set_tooltip(Some(format!("Sayso: {}", describe(count).to_lowercase())))?;
        self.icon.set_icon(Some(ICONS[count.min(ICONS.len() - 1)].clone()))
    }
}

fn describe(count: usize) -> String {
    match count {
        0 => "Nothing needs you".to_owned(),
        1 => "1 thing needs you".to_owned(),
        _ => format!("{count} things need you"),
    }
}
