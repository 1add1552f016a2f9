use sayso_host::{Host, app_has_gone, app_is_open, start_logging};

use crate::context::{Context, Done, print};

pub async fn run(context: &Context) -> Done {
    let options = context.host_options()?;
    let home = &context.home;
    start_logging(home);
    let mut told_to_exit = std::pin::pin!(sayso_host::exit_signal());
    loop {
        if app_is_open(home) {
            print("waiting: the Sayso app has the inbox, until it quits");
            tokio::select! {
                () = app_has_gone(home) => {}
                () = &mut told_to_exit => return Ok(()),
            }
        }
        let host = match Host::start(options.clone()).await {
            Err(_) if app_is_open(home) => continue,
            started => started?,
        };
        print(&format!("ready: the inbox is in {}", home.folder().display()));
        let exiting = tokio::select! {
            () = host.asked_to_hand_over() => false,
            () = &mut told_to_exit => true,
        };
        host.stop().await;
        if exiting {
            return Ok(());
        }
    }
}
