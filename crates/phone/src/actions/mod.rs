mod away;
pub mod devices;
pub mod push;
pub mod status;

use std::sync::Arc;

use sayso_inbox::{Action, Call};
use sayso_model::{Error, Result, Surface};

use crate::{Phone, server::Site};

const AREA: &str = "Devices";
const ON_THE_DEVICE: &[Surface] = &[Surface::Remote];

pub fn actions(phone: &Arc<Phone>) -> Vec<Action> {
    [devices::actions(phone), push::actions(phone), vec![status::action(phone), away::action()]]
        .into_iter()
        .flatten()
        .collect()
}

fn calling_device(call: &Call) -> Result<&str> {
    call.caller.device_id.as_deref().ok_or_else(|| Error::invalid("Only a paired device can do this"))
}

async fn site(phone: &Phone) -> Result<Site> {
    phone.service.serving().await?.ok_or_else(|| {
        Error::unavailable(
            "The phone app is off. Switch it on in Settings → Devices, or run \
             `sayso config set phone.listen 127.0.0.1:7420`",
        )
    })
}
