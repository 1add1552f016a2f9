//! `sayso room`: ClawRoom's subcommands, flags, output and exit codes, over the rooms' actions.

mod flags;
mod watch;

use flags::Flags;
use sayso_model::{Error, ErrorCode, Outcome, RoomRole, text};
use sayso_rooms::{CLAWROOM_VERSION, Invite};
use serde_json::{Value, json};

use super::actions::{await_approval, unless_executed};
use crate::context::{Context, Done, Exit, Stop, print, result_of, write_line};

pub const USAGE: &str = include_str!("usage.txt");

pub async fn run(context: &Context, words: &[String]) -> Done {
    let (subcommand, flags) = (words.first().map_or("help", String::as_str), Flags::of(words));
    if subcommand == "help" || flags.has("help") {
        print(USAGE);
        return Ok(());
    }
    if subcommand == "watch" {
        return watch::run(context, &flags).await;
    }
    let output = output_of(context, subcommand, &flags).await?;
    write_line(&format!("{output:#}").lines().map(text::escape_hidden_in_json).collect::<Vec<_>>().join("\n"));
    let has_an_error =
        output["findings"].as_array().into_iter().flatten().any(|finding| finding["severity"] == "error");
    match subcommand {
        "lint" if has_an_error => Err(Stop::new(Exit::Refused, "It cannot be sent as it is")),
        "readiness" if output["ok"] != true => Err(Stop::new(Exit::Pending, "The relay is not ready")),
        _ => Ok(()),
    }
}

async fn output_of(context: &Context, subcommand: &str, flags: &Flags) -> Done<Value> {
    let (relay, disclose) = (flags.or_variable("relay", "CLAWROOM_RELAY"), flags.has("allow-private-figure"));
    if let ("create" | "probe-limits", Some(key)) = (subcommand, flags.or_variable("create-key", "CLAWROOM_CREATE_KEY"))
    {
        call(context, "room.key.lend", json!({ "key": key, "relay": relay }), false).await?;
    }
    let (action, args) = match subcommand {
        "version" => return Ok(json!({ "version": CLAWROOM_VERSION })),
        "resolve" => return Ok(json!(Invite::find_in(flags.needed("invite")?)?)),
        "list" => ("room.list", json!({})),
        "probe-limits" => ("room.probe_limits", json!({ "relay": relay })),
        "readiness" => {
            let mut readiness = call(context, "room.readiness", json!({ "relay": relay }), flags.has("wait")).await?;
            readiness["allow_tentative"] = flags.has("allow-tentative").into();
            return Ok(readiness);
        }
        "create" => (
            "room.create",
            json!({
                "topic": flags.needed("topic")?, "goal": flags.get("goal"), "opening": flags.get("opening"),
                "mandates": flags.mandates()?, "relay": relay, "allow_private_figure": disclose,
            }),
        ),
        "join" => (
            "room.join",
            json!({ "invite": flags.needed("invite")?, "mandates": flags.mandates()?, "relay": flags.get("relay") }),
        ),
        "resume" => ("room.resume", side(flags, json!({}))?),
        "post" => (
            "room.post",
            side(
                flags,
                json!({
                    "text": flags.needed("text")?, "logical_post_id": flags.get("logical-post-id"),
                    "allow_pending_owner_ask": flags.has("allow-pending-owner-ask"), "allow_private_figure": disclose,
                }),
            )?,
        ),
        "poll" => (
            "room.poll",
            side(
                flags,
                json!({
                    "after": flags.number("after")?, "wait": flags.number("wait")?.map(|secs| secs.clamp(0, 60)), "no_state": flags.has("no-state"),
                }),
            )?,
        ),
        "close" => ("room.close", side(flags, json!({ "draft": flags.draft()?, "allow_private_figure": disclose }))?),
        "lint" if flags.has("before-close") => ("room.lint", side(flags, json!({ "draft": flags.draft()? }))?),
        "lint" => ("room.lint", side(flags, json!({ "text": flags.needed("text")? }))?),
        "ask-owner" => ("room.ask_owner", side(flags, question(flags)?)?),
        "owner-reply" => (
            "room.owner_reply",
            side(
                flags,
                json!({
                    "question_id": flags.needed("question-id")?, "decision": flags.needed("decision")?,
                    "evidence": flags.needed("evidence")?, "source": flags.get("source"),
                }),
            )?,
        ),
        unknown => {
            return Err(Stop::new(
                Exit::Usage,
                format!("`sayso room` has no subcommand “{unknown}”. See `sayso room help`"),
            ));
        }
    };
    call(context, action, args, flags.has("wait")).await.map_err(|stop| match (subcommand, stop.exit) {
        ("owner-reply", Exit::Refused) => {
            Stop::new(stop.exit, format!("{} The owner answers in the Sayso inbox.", stop.message))
        }
        _ => stop,
    })
}

fn side(flags: &Flags, mut args: Value) -> Done<Value> {
    (args["room_id"], args["role"]) = (flags.needed("room")?.into(), json!(flags.needed("role")?.parse::<RoomRole>()?));
    Ok(args)
}

fn question(flags: &Flags) -> Done<Value> {
    let context = flags.get("context-json").map(serde_json::from_str::<Value>).transpose();
    let context = context.map_err(|error| Error::invalid(format!("--context-json is not JSON: {error}")))?;
    let covered: Vec<&str> = flags.all("covers").collect();
    Ok(json!({
        "question_id": flags.needed("question-id")?, "question_text": flags.needed("question-text")?,
        "background": flags.get("background"), "recommendation": flags.get("recommendation"), "options": flags.options(),
        "mandates": Some(covered).filter(|covered| !covered.is_empty()), "timeout_seconds": flags.number("timeout-seconds")?,
        "context": context,
    }))
}

/// An error is plain text, with nothing on stdout.
async fn call(context: &Context, action: &str, args: Value, waits: bool) -> Done<Value> {
    let outcome = match context.client.invoke(action, args).await.map_err(stop_for)? {
        Outcome::Queued { id } if waits => {
            let progress = await_approval(context, &id, None).await?;
            match progress.error.clone() {
                Some(error) => Err(stop_for(error)),
                None => unless_executed(&progress).map_or(Ok(progress.result.unwrap_or_default()), Err),
            }
        }
        outcome => result_of(outcome),
    };
    outcome.map_err(|stop| Stop { json: None, ..stop })
}

fn stop_for(error: Error) -> Stop {
    let exit = match error.code {
        ErrorCode::RelayRefused => Exit::Usage,
        ErrorCode::DraftRejected => Exit::Refused,
        ErrorCode::OwnerAskPending => Exit::OwnerAskPending,
        ErrorCode::TimedOut => Exit::TimedOut,
        ErrorCode::NotYourTurn => Exit::NotYourTurn,
        _ => return error.into(),
    };
    Stop::new(exit, error.message)
}
