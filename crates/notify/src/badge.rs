//! The count on the launcher icon, for the docks that follow Unity's signal: Ubuntu's, Plasma's, Plank.

use std::collections::HashMap;

use sayso_attention::Readings;
use zbus::{Connection, Variant};

const ENTRY: &str = "application://sayso-desktop.desktop";
const PATH: &str = "/app/sayso/desktop";

/// A dock drops the badge by itself when the connection closes.
pub async fn keep_launcher_badge(readings: Readings) {
    if let Err(error) = follow(readings).await {
        tracing::debug!(%error, "there is no badge on the launcher");
    }
}

async fn follow(mut readings: Readings) -> zbus::Result<()> {
    let bus: Connection = zbus::connection::Builder::session().build().await?;
    let mut shown = 0;
    readings.mark_changed();
    while readings.changed().await.is_ok() {
        let count = readings.borrow_and_update().as_ref().map_or(0, |reading| reading.count());
        if std::mem::replace(&mut shown, count) != count {
            let number = Variant::from(i64::try_from(count).unwrap_or(i64::MAX));
            let badge = HashMap::from([("count", number), ("count-visible", Variant::from(count > 0))]);
            bus.emit_signal(None::<&str>, PATH, "com.canonical.Unity.LauncherEntry", "Update", &(ENTRY, badge)).await?;
        }
    }
    Ok(())
}
