use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, Tool, ToolAnnotations};
use sayso_ipc::Client;
use sayso_model::{ActionInfo, Caller, Effect, Outcome, Policy};
use serde_json::{Value, json};

use crate::context::{Done, result_of};

/// The enabled actions with their policy for this caller. With no inbox running there are none.
pub(super) async fn enabled(client: &Client) -> Vec<(ActionInfo, Policy)> {
    let reading = async {
        let caller: Caller = result_of(client.invoke("caller.get", Value::Null).await?)?;
        let actions: Vec<ActionInfo> = result_of(client.invoke("action.list", Value::Null).await?)?;
        let with_policy =
            |action: ActionInfo| action.policies.get(&caller.surface).copied().map(|policy| (action, policy));
        Done::Ok(
            actions.into_iter().filter_map(with_policy).filter(|(_, policy)| *policy != Policy::Disabled).collect(),
        )
    };
    reading.await.unwrap_or_default()
}

pub(super) async fn list(client: &Client) -> Vec<Tool> {
    enabled(client).await.into_iter().map(|(action, policy)| tool(action, policy)).collect()
}

fn tool(mut action: ActionInfo, policy: Policy) -> Tool {
    if policy == Policy::Ask {
        action.description += " The user must approve it first: the call returns an id for approval_wait.";
        let properties = &mut action.input_schema["properties"];
        properties["approval_reason"] = json!({ "type": "string", "description": "Why you want this, for the user." });
        properties["approval_deadline_secs"] =
            json!({ "type": "integer", "description": "The request expires if it is not decided within this long." });
    }
    let schema = action.input_schema.as_object().cloned().unwrap_or_default();
    let hints =
        ToolAnnotations::new().read_only(action.effect == Effect::Reads).destructive(action.effect == Effect::Destroys);
    Tool::new(action.id.replace('.', "_"), action.description, schema).with_title(action.title).with_annotations(hints)
}

pub(super) async fn call(client: &Client, request: CallToolRequestParams) -> CallToolResult {
    let mut args = request.arguments.unwrap_or_default();
    let name = request.name.as_ref();
    // The two that wait are safe to repeat, so they carry on if the core restarts.
    let outcome = match name {
        "user_ask" => {
            args.entry("id").or_insert_with(|| uuid::Uuid::new_v4().to_string().into());
            client.invoke_across_restarts(name, args.into()).await
        }
        "approval_wait" => client.await_approval(args.into()).await,
        _ => client.invoke(name, args.into()).await,
    };
    match outcome {
        Ok(Outcome::Queued { id }) => {
            let next = "It waits for the user's approval. Call approval_wait with this id for the result.";
            CallToolResult::structured(json!({ "status": "queued", "id": id, "next": next }))
        }
        Ok(Outcome::Executed { result }) => {
            CallToolResult::structured(json!({ "status": "executed", "result": result }))
        }
        Ok(Outcome::Disabled { reason }) => {
            CallToolResult::structured_error(json!({ "status": "disabled", "reason": reason }))
        }
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.message)]),
    }
}
