use sayso_model::{ActionInfo, CancelReason, Outcome, PolicyCell, Progress, State, text::short_id};
use serde_json::{Value, json};

use crate::{
    arguments::Queueing,
    context::{Context, Done, Exit, Stop, result_of, tell},
    render::table,
};

pub async fn list(context: &Context) -> Done {
    let actions: Vec<ActionInfo> = context.call("action.list", json!({})).await?;
    context.show(&actions, |actions| {
        let cell = |cell: &PolicyCell| match cell {
            PolicyCell { offered: false, .. } => "never".to_owned(),
            PolicyCell { managed: true, policy, .. } => format!("{policy}!"),
            PolicyCell { policy, default, .. } => format!("{policy}{}", if policy == default { "" } else { "*" }),
        };
        let row = |action: &ActionInfo| {
            std::array::from_fn(|column| match column {
                0 => action.id.clone(),
                _ => action.cells.get(column - 1).map_or_else(|| action.title.clone(), cell),
            })
        };
        let header = ["ACTION", "APP", "CLI", "SESSION_AGENT", "MCP", "VOICE", "REMOTE", "DOES"];
        format!(
            "{}\n* changed from the default   ! limited by your administrator",
            table(header, actions.iter().map(row), "")
        )
    });
    Ok(())
}

pub async fn run(context: &Context, action: &str, args: &str, queueing: &Queueing) -> Done {
    let args: serde_json::Map<String, Value> = serde_json::from_str(args.trim_start_matches('\u{FEFF}'))
        .map_err(|error| Stop::new(Exit::Usage, format!("--args must be a JSON object: {error}")))?;
    perform(context, action, args.into(), queueing).await
}

pub async fn perform(context: &Context, action: &str, mut args: Value, queueing: &Queueing) -> Done {
    if let Some(seconds) = queueing.deadline {
        args["approval_deadline_secs"] = seconds.into();
    }
    let result: Value = match context.client.invoke(action, args).await? {
        Outcome::Queued { id } if queueing.wait => {
            let progress = await_approval(context, &id, queueing.timeout).await?;
            unless_executed(&progress).map_or(Ok(progress.result.unwrap_or_default()), Err)?
        }
        outcome => result_of(outcome)?,
    };
    let for_people = if result.is_null() { "Done.".to_owned() } else { format!("{result:#}") };
    context.show(&Outcome::Executed { result }, |_| for_people);
    Ok(())
}

pub async fn await_approval(context: &Context, id: &str, timeout_secs: Option<u32>) -> Done<Progress> {
    tell(&format!("Waiting for approval in the inbox ({}).", short_id(id)));
    result_of(context.client.await_approval(json!({ "id": id, "timeout_secs": timeout_secs })).await?)
}

pub fn unless_executed(progress: &Progress) -> Option<Stop> {
    let Progress { id, state, note, error, cancel_reason, .. } = progress;
    let (exit, message) = match (state, cancel_reason) {
        (State::Executed, _) => return None,
        (State::Open | State::Approved, _) => {
            (Exit::Pending, format!("Still open. `sayso show {}` follows it", short_id(id)))
        }
        (State::Rejected, _) => {
            (Exit::Refused, note.as_ref().map_or("Rejected".to_owned(), |note| format!("Rejected: {note}")))
        }
        (State::Failed, _) => {
            (Exit::Error, error.as_ref().map_or("Failed".to_owned(), |error| format!("Failed: {error}")))
        }
        (State::Canceled, Some(CancelReason::Expired)) => (Exit::Pending, "Nobody answered in time".to_owned()),
        (State::Canceled, _) => (Exit::Error, "The request was withdrawn".to_owned()),
    };
    let status = if matches!(state, State::Open | State::Approved) { "queued" } else { state.as_str() };
    let json = json!({ "status": status, "id": id, "note": note, "error": error, "cancel_reason": cancel_reason });
    Some(Stop::new(exit, message).with_json(&json))
}
