//! Pairing, listing and revoking devices.

use std::sync::Arc;

use qrcodegen::{QrCode, QrCodeEcc};
use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Caller, Error, Preview, Result, Timestamp, Topic, is_loopback, lock, text};
use sayso_store::Durability;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AREA, ON_THE_DEVICE, calling_device, site};
use crate::{
    Phone,
    stored::devices::{self, Paired},
};

pub(super) fn actions(phone: &Arc<Phone>) -> Vec<Action> {
    vec![
        // Its result is a secret, and that of a queued call would be stored.
        ActionSpec::writes("device.pair", "Pair a device")
            .about(AREA, "Makes a one-time code with which a phone can pair. It ends the code made before.")
            .only_at_the_desk()
            .reserved_for_people()
            .never_asks()
            .run_with(phone, pair),
        ActionSpec::reads("device.list", "List devices")
            .about(AREA, "The paired devices, with their last use.")
            .only_at_the_desk()
            .run_with(phone, list),
        ActionSpec::writes("device.revoke", "Revoke a device")
            .about(AREA, "Ends a device's pairing, its open connections, its notifications and what it has proposed.")
            .only_at_the_desk()
            .reserved_for_people()
            .always_in_app()
            .summary(|input: &Named| format!("Revoke the device {}", text::short_id(&input.id)))
            .preview(preview_revoking)
            .run_with(phone, revoke),
        ActionSpec::writes("device.leave", "Unpair this device")
            .about(AREA, "A device ends its own pairing.")
            .only_on(ON_THE_DEVICE)
            .never_asks()
            .run_with(phone, |phone, call, _: NoInput| async move {
                let device = find(&call, calling_device(&call)?).await?;
                remove(&phone, call, device).await
            }),
    ]
}

#[derive(Serialize, Deserialize, TS)]
pub struct Invitation {
    /// The app's address, with the code.
    pub url: String,
    pub code: String,
    pub expires_at: Timestamp,
    /// The URL as a QR code: a string for each row, with 1 for dark.
    pub qr: Vec<String>,
    /// No other device can open the URL.
    pub is_local: bool,
    /// Why the device will get no Web Push.
    pub push_problem: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub paired_at: Timestamp,
    pub last_used_at: Timestamp,
    pub connected: bool,
    /// It has subscribed to Web Push.
    pub push: bool,
    /// Why the last push failed.
    pub push_problem: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    /// The device's id, or a unique prefix of it.
    id: String,
}

async fn pair(phone: Arc<Phone>, call: Call, _: NoInput) -> Result<Invitation> {
    // Or a surface that may not answer could make itself a device that may.
    call.ensure_enabled("request.answer").await?;
    let site = site(&phone).await?;
    let push_problem = phone.post.vapid.public_key(call.settings().secret_store).await.err().map(|error| error.message);
    let (code, expires_at) = lock(&phone.pairing).offer(sayso_model::now())?;
    let url = format!("{}#pair={code}", site.url);
    Ok(Invitation { qr: qr_rows(&url)?, is_local: is_loopback(&site.url), url, code, expires_at, push_problem })
}

fn qr_rows(url: &str) -> Result<Vec<String>> {
    let code = QrCode::encode_text(url, QrCodeEcc::Low).map_err(|_| Error::invalid("phone.url is too long"))?;
    let row = |y| (0..code.size()).map(|x| if code.get_module(x, y) { '1' } else { '0' }).collect();
    Ok((0..code.size()).map(row).collect())
}

async fn list(phone: Arc<Phone>, call: Call, _: NoInput) -> Result<Vec<Device>> {
    let describe = |Paired { id, name, paired_at, last_used_at, subscription }| Device {
        connected: phone.presence.has(&id),
        push: subscription.is_some(),
        push_problem: phone.post.problem(Some(&id)),
        id,
        name,
        paired_at,
        last_used_at,
    };
    Ok(devices::all(call.store().reader()).await?.into_iter().map(describe).collect())
}

async fn find(call: &Call, id: &str) -> Result<Paired> {
    let prefix = id.trim().to_lowercase();
    let all = devices::all(call.store().reader()).await?;
    let mut matching = all.into_iter().filter(|device| !prefix.is_empty() && device.id.starts_with(&prefix));
    match (matching.next(), matching.next()) {
        (Some(device), None) => Ok(device),
        (Some(_), Some(_)) => Err(Error::invalid(format!("Several devices have an id that starts with “{id}”"))),
        (None, _) => Err(Error::not_found(format!("No device has the id “{id}”. `sayso devices` lists them"))),
    }
}

async fn preview_revoking(call: Call, input: Named) -> Result<Preview> {
    let Paired { id, name, .. } = find(&call, &input.id).await?;
    Ok(Preview { targets: vec![name], fingerprint: Some(id), ..Preview::default() })
}

async fn revoke(phone: Arc<Phone>, call: Call, input: Named) -> Result<()> {
    let device = find(&call, &input.id).await?;
    remove(&phone, call, device).await
}

async fn remove(phone: &Phone, call: Call, Paired { id, name, .. }: Paired) -> Result<()> {
    let mut transaction = call.store().begin(Durability::Disk).await?;
    devices::delete(&mut transaction, &id).await?;
    transaction.commit().await?;
    phone.presence.cut_off(&id);
    call.publish(Topic::Devices);
    call.withdraw_proposals_of(&Caller::device(id, name), "Its device is no longer paired.").await
}
