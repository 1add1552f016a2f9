//! Subscribing to pushes, trying them, and the press of a button on one.

use std::sync::Arc;

use futures_util::future::join_all;
use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, Request, Result, State, Surface, Topic};
use sayso_store::Durability;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::{AREA, ON_THE_DEVICE, calling_device, site};
use crate::{
    Phone,
    push::{Message, Subscription, Target},
    secret,
    stored::{devices, pushes},
};

pub(super) fn actions(phone: &Arc<Phone>) -> Vec<Action> {
    vec![
        ActionSpec::reads("push.status", "Read this device's subscription")
            .about(AREA, "The key to subscribe with, and where this device's notifications go.")
            .only_on(ON_THE_DEVICE)
            .run_with(phone, status),
        ActionSpec::writes("push.subscribe", "Switch this device's notifications")
            .about(AREA, "Sets or ends the calling device's Web Push subscription.")
            .only_on(ON_THE_DEVICE)
            .never_asks()
            .unrecorded()
            .run_with(phone, subscribe),
        ActionSpec::writes("push.test", "Send a test push")
            .about(AREA, "Pushes a test to every subscribed device and to ntfy. A device reaches only itself.")
            .only_on(&[Surface::App, Surface::Cli, Surface::Remote])
            .never_asks()
            .unrecorded()
            .run_with(phone, test),
        ActionSpec::writes("push.answer", "Answer with a notification's button")
            .about(AREA, "Uses up a button's token, and passes its answer to request.answer.")
            .only_on(ON_THE_DEVICE)
            .internal()
            .run(answer),
        // The arguments of a queued call would be stored.
        ActionSpec::writes("ntfy.token.set", "Set the token for ntfy")
            .about(AREA, "Keeps an access token for the present ntfy server, or removes it. It is sent to no other.")
            .only_at_the_desk()
            .reserved_for_people()
            .never_asks()
            .run_with(phone, set_ntfy_token),
    ]
}

#[derive(Serialize, TS)]
struct PushStatus {
    /// The `applicationServerKey`.
    key: String,
    endpoint: Option<String>,
    /// Why the last push failed.
    problem: Option<String>,
}

async fn status(phone: Arc<Phone>, call: Call, _: NoInput) -> Result<PushStatus> {
    let id = calling_device(&call)?;
    let device = devices::all(call.store().reader()).await?.into_iter().find(|device| device.id == id);
    Ok(PushStatus {
        key: phone.post.vapid.public_key(call.settings().secret_store).await?,
        endpoint: device.and_then(|device| device.subscription).map(|subscription| subscription.endpoint),
        problem: phone.post.problem(Some(id)),
    })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Subscribe {
    /// Null ends it.
    subscription: Option<Subscription>,
}

async fn subscribe(phone: Arc<Phone>, call: Call, Subscribe { subscription }: Subscribe) -> Result<()> {
    let id = calling_device(&call)?;
    if let Some(subscription) = &subscription {
        subscription.check(&site(&phone).await?.url)?;
    }
    let mut transaction = call.store().begin(Durability::Disk).await?;
    devices::set_subscription(&mut transaction, id, subscription.as_ref()).await?;
    if subscription.is_none() {
        pushes::forget_all(&mut transaction, Some(id)).await?;
    }
    transaction.commit().await?;
    phone.post.forget_problem(Some(id));
    call.publish(Topic::Devices);
    Ok(())
}

#[derive(Serialize, Deserialize, TS)]
pub struct PushTrial {
    /// A device's name, or "ntfy".
    pub to: String,
    pub problem: Option<String>,
}

async fn test(phone: Arc<Phone>, call: Call, _: NoInput) -> Result<Vec<PushTrial>> {
    let mut targets = Target::all(call.store(), &call.settings(), &site(&phone).await?.url).await?;
    if call.caller.surface == Surface::Remote {
        let id = calling_device(&call)?;
        targets.retain(|target| target.device_id() == Some(id));
    }
    if targets.is_empty() {
        return Err(Error::invalid(
            "There is nobody to push to. Switch notifications on in the phone app, or set up ntfy",
        ));
    }
    let trials = targets.iter().map(|target| async {
        let sent = phone.post.send(call.store(), target, &Message::test(target)).await;
        PushTrial { to: target.name().to_owned(), problem: sent.err().map(|failure| failure.error.message) }
    });
    let trials = join_all(trials).await;
    if trials.iter().any(|trial| trial.problem.is_none()) {
        phone.post.mended.notify_waiters();
    }
    call.publish(Topic::Devices);
    Ok(trials)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Press {
    request_id: String,
    token: String,
}

async fn answer(mut call: Call, Press { request_id, token }: Press) -> Result<Request> {
    let device_id = calling_device(&call)?;
    let mut transaction = call.store().begin(Durability::Process).await?;
    let response = pushes::use_token(&mut transaction, &secret::hash(&token), &request_id, device_id).await?;
    transaction.commit().await?;
    let Some(response) = response else {
        let row = call.forward::<Request>("request.get", json!({ "id": request_id })).await?.row;
        return Err(match row.state {
            State::Open => Error::refused("That button no longer works, so nothing was answered"),
            _ => row.too_late(),
        });
    };
    call.caller.from_notification = true;
    call.forward("request.answer", json!({ "id": request_id, "response": response })).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct NtfyToken {
    /// Null removes it.
    token: Option<String>,
}

async fn set_ntfy_token(phone: Arc<Phone>, call: Call, input: NtfyToken) -> Result<()> {
    let (kept, settings) = (&phone.post.ntfy_token, call.settings());
    let done = match (input.token, settings.ntfy_url) {
        (None, _) => kept.clear().await,
        (Some(_), None) => Err(Error::invalid("Put the topic's address in phone.ntfy_url first")),
        (Some(token), Some(topic)) => kept.set(settings.secret_store, &topic, sayso_secrets::tidy_key(&token)?).await,
    };
    phone.post.mended.notify_waiters();
    call.publish(Topic::Devices);
    done
}
