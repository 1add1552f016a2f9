//! What the person has chosen: settings and policies.

use sayso_model::{Policy, Surface};
use serde_json::Value;
use sqlx::{Row, SqliteConnection, SqliteExecutor, types::Json};

use crate::{Result, columns::Columns};

pub async fn settings(db: impl SqliteExecutor<'_>) -> Result<Vec<(String, Value)>> {
    let rows = sqlx::query("SELECT key, value FROM settings").fetch_all(db).await?;
    rows.iter().map(|row| Ok((row.try_get("key")?, row.json("value").unwrap_or(Value::Null)))).collect()
}

pub async fn set_setting(db: &mut SqliteConnection, key: &str, value: &Value) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO settings VALUES (?, ?)").bind(key).bind(Json(value)).execute(db).await?;
    Ok(())
}

/// A stored policy that cannot be read means `ask`.
pub async fn policies(db: impl SqliteExecutor<'_>) -> Result<Vec<(String, Surface, Policy)>> {
    let rows: Vec<(String, String, String)> =
        sqlx::query_as("SELECT action, surface, policy FROM policies").fetch_all(db).await?;
    let known = rows.into_iter().filter_map(|(action, surface, policy)| {
        Some((action, surface.parse().ok()?, policy.parse().unwrap_or(Policy::Ask)))
    });
    Ok(known.collect())
}

/// `None` returns the cell to the action's default.
pub async fn set_policy(db: &mut SqliteConnection, action: &str, surface: Surface, to: Option<Policy>) -> Result<()> {
    let statement = match to {
        Some(_) => "INSERT OR REPLACE INTO policies VALUES (?1, ?2, ?3)",
        None => "DELETE FROM policies WHERE action = ?1 AND surface = ?2 AND ?3 IS NULL",
    };
    sqlx::query(statement).bind(action).bind(surface.as_str()).bind(to.map(Policy::as_str)).execute(db).await?;
    Ok(())
}
