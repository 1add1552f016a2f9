use sayso_model::{ErrorCode, Jump, RequestDetail, Resumption};
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Done, Exit, Stop, result_of};

pub async fn jump(context: &Context, target: &str) -> Done {
    let jump: Jump = match context.client.invoke("session.jump", json!({ "session_id": target })).await {
        Err(error) if error.code == ErrorCode::NotFound => {
            context.call("session.jump", json!({ "session_id": session_of_request(context, target).await? })).await?
        }
        outcome => result_of(outcome?)?,
    };
    let way_there = match &jump.attach_command {
        Some(command) => labelled("Attach", Some(command)),
        None => labelled("Resume", jump.resume_command.as_ref()),
    };
    let done = jump.place.as_ref().map(|place| format!("Jumped to {place}."));
    report(context, &jump, done, &jump.reason, &(labelled("Folder", jump.folder.as_ref()) + &way_there))
}

pub async fn resume(context: &Context, session: &str) -> Done {
    let resumed: Resumption = context.call("session.resume", json!({ "session_id": session })).await?;
    let done = resumed.place.as_ref().map(|place| format!("Resumed in {place}."));
    let by_hand = labelled("Folder", resumed.folder.as_ref()) + &labelled("Resume", resumed.resume_command.as_ref());
    report(context, &resumed, done, &resumed.reason, &by_hand)
}

async fn session_of_request(context: &Context, id: &str) -> Done<String> {
    let detail: RequestDetail = match context.client.invoke("request.get", json!({ "id": id })).await {
        Err(error) if error.code == ErrorCode::NotFound => {
            let message = format!("No session or request matches “{id}”. See `sayso sessions` and `sayso list`");
            return Err(Stop::new(Exit::Error, message));
        }
        outcome => result_of(outcome?)?,
    };
    detail.request.row.session_key.ok_or_else(|| Stop::new(Exit::Error, "That request comes from no session"))
}

fn report(
    context: &Context,
    result: &impl Serialize,
    done: Option<String>,
    reason: &Option<String>,
    by_hand: &str,
) -> Done {
    let reason = reason.as_deref().unwrap_or_default();
    let done = done.ok_or_else(|| Stop::new(Exit::Error, format!("{reason}{by_hand}")).with_json(result))?;
    context.show(result, |_| format!("{done}\n{reason}"));
    Ok(())
}

fn labelled(label: &str, value: Option<&String>) -> String {
    value.map(|value| format!("\n{label}: {value}")).unwrap_or_default()
}
