use sayso_model::{Grant, GrantForecast, Preview, Remember, Result, Topic, text};
use sayso_store::{Durability, grants};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput, Target};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("grant.revoke", "Revoke a “don't ask again”")
            .about("Permission rules", "Ends a grant, so that what it covered is asked again.")
            .summary(|input: &Named| format!("Revoke the “don't ask again” {}", text::short_id(&input.id)))
            .always_in_app()
            .preview(preview)
            .run(revoke),
        ActionSpec::reads("grant.forecast", "Try out a “don't ask again”")
            .about(
                "Permission rules",
                "What a grant made from this request would have approved in its project's history.",
            )
            .internal()
            .forwarded_for(Target::Request)
            .run(forecast),
        ActionSpec::writes("rule.always_ask", "Always ask about a request")
            .about(
                "Permission rules",
                "Adds a rule to your rules.toml, so that what this request asked is never approved unasked.",
            )
            .summary(|input: &Named| format!("Always ask about what request {} asked", text::short_id(&input.id)))
            .reserved_for_people()
            .run(always_ask),
        ActionSpec::reads("grant.list", "List grants")
            .about("Permission rules", "The standing “don't ask again” rules, with how often each was used.")
            .run(list),
    ]
}

async fn list(call: Call, _: NoInput) -> Result<Vec<Grant>> {
    Ok(grants::standing(call.store().reader(), sayso_model::now()).await?)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    id: String,
}

async fn find(call: &Call, input: &Named) -> Result<Grant> {
    super::by_prefix(list(call.clone(), NoInput {}).await?, &input.id, "grant", |grant| &grant.id)
}

async fn preview(call: Call, input: Named) -> Result<Preview> {
    let Grant { offer, holder_label, .. } = find(&call, &input).await?;
    Ok(Preview {
        targets: vec![format!("{} {}, for {holder_label}", offer.label, offer.pattern)],
        ..Preview::default()
    })
}

async fn revoke(call: Call, input: Named) -> Result<()> {
    let grant = find(&call, &input).await?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    grants::revoke(&mut transaction, &grant.id).await?;
    transaction.commit().await?;
    call.publish(Topic::Grants);
    Ok(())
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Proposed {
    /// The request that the grant would be made from.
    id: String,
    remember: Remember,
}

async fn forecast(call: Call, input: Proposed) -> Result<GrantForecast> {
    let request = call.inbox.find_request(&call.caller, &input.id).await?;
    call.inbox.forecast(&request, &input.remember).await
}

async fn always_ask(call: Call, input: Named) -> Result<()> {
    let request = call.inbox.find_request(&call.caller, &input.id).await?;
    call.inbox.0.rater.always_ask(&request)
}
