//! From a connection's first message to a paired device.

use std::sync::Arc;

use sayso_inbox::notice;
use sayso_model::{Caller, Error, NoticeKind, Result, lock, now, text};
use sayso_store::Durability;
use tokio_util::sync::CancellationToken;

use super::wire::{FromDevice, ToDevice};
use crate::{secret, service::Context, stored::devices};

const LONGEST_NAME: usize = 40;

pub struct Admitted {
    pub device_id: String,
    pub caller: Caller,
    pub revoked: Arc<CancellationToken>,
    pub welcome: ToDevice,
}

pub fn not_paired() -> Error {
    Error::refused("This device is not paired, or was revoked. Pair it in Settings → Devices")
}

pub async fn admit(context: &Context, first: FromDevice) -> Result<Admitted> {
    let (credential, is_new) = match first {
        FromDevice::Hello { credential } => (credential, false),
        FromDevice::Pair { code, name } => (pair(context, &code, &name).await?, true),
        FromDevice::Invoke { .. } | FromDevice::Ping => return Err(not_paired()),
    };
    let (reader, hash) = (context.store.reader(), secret::hash(&credential));
    let device = devices::with_credential(reader, &hash).await?.ok_or_else(not_paired)?;
    let revoked = context.phone.presence.enter(&device.id);
    // Had it been revoked between those two lines, nothing would cut it off.
    devices::with_credential(reader, &hash).await?.ok_or_else(not_paired)?;
    let inbox_id = devices::inbox_id(reader).await?;
    note_use(context, &device.id).await;
    let welcome = ToDevice::Welcome {
        inbox_id,
        device_id: device.id.clone(),
        device_name: device.name.clone(),
        now: now().timestamp_millis(),
        credential: is_new.then_some(credential),
    };
    Ok(Admitted { caller: Caller::device(&device.id, device.name), device_id: device.id, revoked, welcome })
}

/// A full disk does not keep a device from reading.
pub async fn note_use(context: &Context, device_id: &str) {
    let noting = async {
        let mut transaction = context.store.begin(Durability::Process).await?;
        devices::note_use(&mut transaction, device_id).await?;
        transaction.commit().await
    };
    if let Err(error) = noting.await {
        tracing::warn!(%error, "could not note a device's use");
    }
    context.publish();
}

/// Gives the new credential.
async fn pair(context: &Context, code: &str, name: &str) -> Result<String> {
    lock(&context.phone.pairing).redeem(code, now())?;
    let credential = secret::token()?;
    let mut transaction = context.store.begin(Durability::Disk).await?;
    let taken: Vec<String> = devices::all(&mut *transaction).await?.into_iter().map(|device| device.name).collect();
    let name = free_name(name, &taken);
    devices::insert(&mut transaction, &name, &secret::hash(&credential)).await?;
    transaction.commit().await?;
    tracing::info!("paired a device");
    let body = "It can read this inbox and answer. If it is not yours, revoke it in Settings → Devices.";
    let told = notice(NoticeKind::Paired, &format!("Paired with the device {name}"), Some(body));
    if let Err(error) = context.inbox.post(told).await {
        tracing::warn!(%error, "could not tell of a new device");
    }
    Ok(credential)
}

/// History tells devices apart by their names.
fn free_name(wanted: &str, taken: &[String]) -> String {
    let wanted = text::visible_line(text::first_line(&text::shorten(wanted, LONGEST_NAME)).unwrap_or("Phone"));
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}
