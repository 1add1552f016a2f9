//! Trying a relay, and the key with which it lets rooms be made.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Policy, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{AREA, chosen_relay, entering::make_on, for_agents};
use crate::{Rooms, relay::Exchange};

const SIZES: [usize; 7] = [1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000];

pub(super) fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    vec![
        for_agents(ActionSpec::reads("room.readiness", "Check a relay"), Policy::Allow)
            .about(AREA, "Whether a relay answers, and has what rooms need.")
            .asks_when(|call, input| std::future::ready(Ok(why_it_asks(&call, &input))))
            .run_with(rooms, readiness),
        for_agents(ActionSpec::writes("room.probe_limits", "Find a relay's limit"), Policy::Ask)
            .about(AREA, "Makes a room, and posts ever longer messages until the relay refuses one.")
            .run_with(rooms, probe),
        // The arguments of a queued call would be stored.
        ActionSpec::writes("room.key.set", "Set the relay's create key")
            .about(AREA, "Keeps the key with which the relay in the settings lets rooms be made, or removes it.")
            .only_at_the_desk()
            .reserved_for_people()
            .never_asks()
            .run_with(rooms, |rooms, call, Key { key, relay }| async move {
                let relay = if key.is_some() { chosen_relay(&call, relay.as_deref())? } else { String::new() };
                let set = rooms.tokens.set_create_key(call.settings().secret_store, &relay, key.as_deref()).await;
                call.publish(sayso_model::Topic::Settings);
                set
            }),
        ActionSpec::reads("room.key.status", "Read whether a create key is set")
            .about(AREA, "True if one is kept for the relay in the settings.")
            .only_at_the_desk()
            .internal()
            .run_with(rooms, |rooms, call, _: sayso_inbox::NoInput| async move {
                Ok(chosen_relay(&call, None).is_ok_and(|relay| rooms.tokens.has_create_key(&relay)))
            }),
        for_agents(ActionSpec::writes("room.key.lend", "Lend a create key"), Policy::Allow)
            .about(AREA, "Holds a key in memory for the caller's next room, so that no approval shows it.")
            .internal()
            .run_with(rooms, |rooms, call, Key { key, relay }| async move {
                let key = sayso_secrets::tidy_key(key.as_deref().unwrap_or_default())?.to_owned();
                rooms.tokens.lend_create_key(call.caller.identity(), chosen_relay(&call, relay.as_deref())?, key).await;
                Ok(())
            }),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Key {
    /// Without it, the key is removed.
    key: Option<String>,
    /// The one in the settings, if left out.
    relay: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Named {
    /// The one in the settings, if left out.
    relay: Option<String>,
}

/// An agent must not get a way to any address that it likes.
fn why_it_asks(call: &Call, input: &Named) -> Option<String> {
    let is_another =
        input.relay.is_some() && chosen_relay(call, input.relay.as_deref()).ok() != chosen_relay(call, None).ok();
    (call.caller.surface.is_agent() && is_another).then(|| "That is not the relay in your settings.".to_owned())
}

async fn readiness(rooms: Arc<Rooms>, call: Call, input: Named) -> Result<Value> {
    let relay = chosen_relay(&call, input.relay.as_deref())?;
    let reached = Exchange::get(&relay, "/threads/__readiness__/join").once(&rooms.http).await;
    let help = Exchange::get(&relay, "/__help__").once(&rooms.http).await.ok();
    let help: Value = help.and_then(|reply| serde_json::from_slice(&reply.body).ok()).unwrap_or_default();
    let mut endpoints = help["endpoints"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let has_events = endpoints.any(|endpoint| endpoint.contains("/events"));
    let problem = reached.as_ref().err().map(|error| &error.message);
    let report = json!({ "relay": relay, "relay_reachable": reached.is_ok(), "events_endpoint_present": has_events, "problem": problem });
    Ok(json!({ "ok": reached.is_ok() && has_events, "report": report }))
}

async fn probe(rooms: Arc<Rooms>, call: Call, input: Named) -> Result<Value> {
    let relay = chosen_relay(&call, input.relay.as_deref())?;
    let made = make_on(&rooms, &call, &relay, "probe-limits", "").await?;
    let (mut evidence, mut limit) = (Vec::new(), None);
    for (size, token) in SIZES.into_iter().zip([&made.host_token, &made.guest_token].into_iter().cycle()) {
        let body = Some(json!({ "text": "x".repeat(size) }));
        let exchange = Exchange { body, ..Exchange::get(&relay, format!("/threads/{}/messages", made.thread_id)) }
            .with_token(token);
        let reply = exchange.once(&rooms.http).await?;
        let Err(error) = exchange.read::<Value>(&reply) else {
            evidence.push(json!({ "n": size, "ok": true }));
            continue;
        };
        evidence.push(json!({ "n": size, "ok": false, "status": reply.status.as_u16(), "message": error.message }));
        limit = Some(size).filter(|_| reply.status.as_u16() == 413);
        break;
    }
    Ok(json!({ "room_id": made.thread_id, "message_limit_chars": limit, "message_limit_evidence": evidence }))
}
