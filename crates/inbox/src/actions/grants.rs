use sayso_model::{Grant, Preview, Result, Topic, text};
use sayso_store::{Durability, grants};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("grant.revoke", "Revoke a “don't ask again”")
            .about("Permission rules", "Ends a grant, so that what it covered is asked again.")
            .summary(|input: &Named| format!("Revoke the “don't ask again” {}", text::short_id(&input.id)))
            .always_in_app()
            .preview(preview)
            .run(revoke),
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
