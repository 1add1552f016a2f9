use std::path::Path;

use sayso_model::Error;
use serde_json::{Value, json};

use super::prompt::confirm;
use crate::context::{Context, Done};

pub async fn back_up(context: &Context, to: Option<&Path>) -> Done {
    let to = to.map(std::path::absolute).transpose().map_err(|error| Error::invalid(error.to_string()))?;
    let made: Value = if sayso_host::core_is_running(&context.home) {
        context.call("data.backup", json!({ "to": to })).await?
    } else {
        json!({ "path": sayso_host::back_up(&context.home, to.as_deref()).await? })
    };
    context.show(&made, |made| format!("Backed up to {}", made["path"].as_str().unwrap_or_default()));
    Ok(())
}

pub async fn restore(context: &Context, from: Option<&Path>, yes: bool) -> Done {
    let what = from.map_or_else(|| "an empty database".to_owned(), |from| from.display().to_string());
    confirm(&format!("Put {what} in place of Sayso's history, settings, grants and prompts?"), yes)?;
    let replaced = sayso_host::restore(&context.home, from).await?;
    let kept = replaced.as_ref().map(|path| format!(" What it replaced is kept as {}", path.display()));
    context.show(&json!({ "replaced": replaced }), |_| format!("Restored {what}.{}", kept.unwrap_or_default()));
    Ok(())
}
