//! The life of the running app. It ends with Quit or a signal, never with its window.

use std::{process::ExitCode, sync::Arc};

use sayso_attention::Reading;
use sayso_notify::Notifications;
use tauri::{
    AppHandle, Context, RunEvent, WindowEvent,
    async_runtime::{block_on, spawn},
};

use crate::{
    badge, bridge,
    instance::{self, Instance, Opening},
    link,
    microphone::SystemMicrophone,
    shortcut,
    talk::{Gesture, Talk},
    tray, window,
};

pub fn run(context: Context, instance: Instance, opening: Opening) -> tauri::Result<ExitCode> {
    let Instance { home, mut host, doorbell } = instance;
    let inbox = host.inbox().clone();
    let app = tauri::Builder::default()
        .manage(inbox.clone())
        .manage(bridge::Audience::default())
        .manage(window::Windows::new(instance::corner(&home).folder().to_owned()))
        .invoke_handler(tauri::generate_handler![
            bridge::invoke,
            bridge::subscribe,
            bridge::next_news,
            window::take_destination
        ])
        .build(context)?;

    let handle = app.handle().clone();
    spawn(exit_on_signal(handle.clone()));
    let is_listening = Talk::install(&handle);
    let doorbell = spawn(instance::answer(doorbell, handle.clone()));
    let (readings, notifications) = block_on(async {
        host.listen_with(Arc::new(SystemMicrophone));
        let readings = Reading::follow(inbox.clone());
        let open = move |destination| window::open_at(&handle, destination);
        (readings.clone(), Notifications::start(inbox, readings, open))
    });

    host.test_notifications_with(notifications.tester.clone());

    let mut running = Some((notifications, host));
    let code = app.run_return(move |app, event| match event {
        RunEvent::Ready => {
            tray::install(app, readings.clone(), is_listening.clone());
            spawn(badge::follow(app.clone(), readings.clone()));
            spawn(shortcut::follow(app.clone(), readings.clone()));
            match &opening {
                Opening::Oldest => shortcut::open_oldest(app),
                Opening::Talk => Talk::make(app, Gesture::Toggle),
                Opening::Nothing => {}
                Opening::Window => window::open(app),
                Opening::Link(link) => follow(app, link),
            }
        }
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::ExitRequested { .. } => window::take_leave(app),
        RunEvent::WindowEvent { event: WindowEvent::CloseRequested { .. }, label, .. } => {
            // What showed that the microphone is open goes with the window.
            Talk::make(app, Gesture::Cancel);
            if label == window::LABEL {
                window::take_leave(app);
            }
        }
        RunEvent::WindowEvent { event: WindowEvent::Focused(_), .. } => Talk::focus_moved(app),
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        RunEvent::WindowEvent { event: WindowEvent::Destroyed, .. } => drop(spawn(sayso_host::return_memory())),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(app),
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => urls.iter().for_each(|url| follow(app, url.as_str())),
        // Here and not below, since on macOS Quit ends the process before the loop returns.
        RunEvent::Exit => {
            #[cfg(target_os = "macos")]
            window::take_leave(app);
            // From now on a new launch waits its turn, and does not ring an app that is leaving.
            doorbell.abort();
            if let Some((notifications, host)) = running.take() {
                block_on(notifications.stop());
                block_on(host.stop());
            }
        }
        _ => {}
    });
    Ok(if code == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn follow(app: &AppHandle, link: &str) {
    let following = link::follow(app.clone(), link.to_owned());
    spawn(async move { following.await.inspect_err(|error| eprintln!("{error}")) });
}

async fn exit_on_signal(app: AppHandle) {
    sayso_host::exit_signal().await;
    app.exit(0);
}
