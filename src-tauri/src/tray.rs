//! The tray icon, with the count of what needs the person.

use std::panic;

use sayso_attention::{
    Readings,
    language::{self, say, say_with},
};
use sayso_inbox::Inbox;
use sayso_model::{Caller, Settings, SettingsView};
use serde_json::json;
use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    include_image,
    menu::{CheckMenuItem, MenuBuilder, MenuItem},
    tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent},
};
use tokio::sync::watch;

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

const LISTENING: Image<'static> = include_image!("icons/tray/listening.png");

/// The settings that the menu switches, with their labels.
const SWITCHES: [(&str, &str); 2] =
    [("triage.paused", "Pause auto-approval"), ("notifications.paused", "Pause notifications")];

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Count(usize),
    Listening,
}

struct Tray {
    icon: TrayIcon,
    status: MenuItem<Wry>,
    open: MenuItem<Wry>,
    switches: Vec<CheckMenuItem<Wry>>,
    quit: MenuItem<Wry>,
}

/// Without a tray Sayso goes on, and launching it again opens the window.
pub fn install(app: &AppHandle, readings: Readings, is_listening: watch::Receiver<bool>) {
    // On Linux the tray library is loaded at this point, and a missing one is reported by a panic.
    match panic::catch_unwind(panic::AssertUnwindSafe(|| Tray::build(app))) {
        Ok(Ok(tray)) => drop(tauri::async_runtime::spawn(tray.follow(readings, is_listening))),
        Ok(Err(error)) => tracing::warn!(%error, "there is no tray icon"),
        Err(_) => {
            tracing::warn!("there is no tray icon: its library is missing");
            eprintln!("Sayso goes on without a tray icon. To get one, install libayatana-appindicator3.");
        }
    }
}

impl Tray {
    fn build(app: &AppHandle) -> tauri::Result<Self> {
        let status = MenuItem::new(app, describe(Sign::Count(0)), false, None::<&str>)?;
        let open = MenuItem::with_id(app, "open", say("Open Sayso"), true, None::<&str>)?;
        let quit = MenuItem::with_id(app, "quit", say("Quit"), true, None::<&str>)?;
        let mut menu = MenuBuilder::new(app).item(&status).item(&open).separator();
        let mut switches = Vec::new();
        for (key, label) in SWITCHES {
            let switch = CheckMenuItem::with_id(app, key, say(label), true, false, None::<&str>)?;
            menu = menu.item(&switch);
            switches.push(switch);
        }
        let chosen = switches.clone();
        let icon = TrayIconBuilder::with_id("sayso")
            .icon(ICONS[0].clone())
            .tooltip("Sayso")
            .menu(&menu.separator().item(&quit).build()?)
            .show_menu_on_left_click(false)
            .on_menu_event(move |app, event| match event.id.as_ref() {
                "open" => window::open(app),
                "quit" => app.exit(0),
                key => {
                    if let Some(switch) = chosen.iter().find(|switch| switch.id() == key) {
                        tauri::async_runtime::spawn(store(app.state::<Inbox>().inner().clone(), switch.clone()));
                    }
                }
            })
            .on_tray_icon_event(|icon, event| {
                if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } =
                    event
                {
                    window::open(icon.app_handle());
                }
            })
            .build(app)?;
        Ok(Self { icon, status, open, switches, quit })
    }

    async fn follow(self, mut readings: Readings, mut is_listening: watch::Receiver<bool>) {
        let (mut shown, mut spoken) = (Sign::Count(0), None);
        readings.mark_changed();
        loop {
            tokio::select! {
                Ok(()) = readings.changed() => {}
                Ok(()) = is_listening.changed() => {}
                else => return,
            }
            let Some(reading) = readings.borrow_and_update().clone() else { continue };
            if spoken != Some(language::tag()) && self.show_labels(shown).is_ok() {
                spoken = Some(language::tag());
            }
            let now = if *is_listening.borrow_and_update() { Sign::Listening } else { Sign::Count(reading.count()) };
            if now != shown && self.show(now).is_ok() {
                shown = now;
            }
            for switch in &self.switches {
                show_setting(switch, &reading.settings);
            }
        }
    }

    fn show_labels(&self, sign: Sign) -> tauri::Result<()> {
        self.status.set_text(describe(sign))?;
        self.open.set_text(say("Open Sayso"))?;
        self.quit.set_text(say("Quit"))?;
        self.switches.iter().zip(SWITCHES).try_for_each(|(switch, (_, label))| switch.set_text(say(label)))
    }

    fn show(&self, sign: Sign) -> tauri::Result<()> {
        self.status.set_text(describe(sign))?;
        self.icon.set_tooltip(Some(format!("Sayso: {}", describe(sign).to_lowercase())))?;
        self.icon.set_icon(Some(if let Sign::Count(count) = sign { icon_for(count) } else { LISTENING }))
    }
}

pub fn icon_for(count: usize) -> Image<'static> {
    ICONS[count.min(ICONS.len() - 1)].clone()
}

/// The menu has ticked the switch already. An administrator's file may overrule that.
async fn store(inbox: Inbox, switch: CheckMenuItem<Wry>) {
    let Ok(value) = switch.is_checked() else { return };
    let args = json!({ "key": switch.id().as_ref(), "value": value });
    match inbox.call::<SettingsView>(&Caller::app(), "settings.set", args).await {
        Ok(settings) => show_setting(&switch, &settings.values),
        Err(error) => {
            tracing::warn!(%error, "could not change a setting from the tray");
            let _ = switch.set_checked(!value);
        }
    }
}

fn show_setting(switch: &CheckMenuItem<Wry>, settings: &Settings) {
    let _ = switch.set_checked(settings.get(switch.id().as_ref()).is_ok_and(|value| value == true));
}

fn describe(sign: Sign) -> String {
    match sign {
        Sign::Listening => say("The microphone is open").to_owned(),
        Sign::Count(0) => say("Nothing needs you").to_owned(),
        Sign::Count(1) => say("1 thing needs you").to_owned(),
        Sign::Count(count) => say_with("{n} things need you", &[("n", &count.to_string())]),
    }
}
