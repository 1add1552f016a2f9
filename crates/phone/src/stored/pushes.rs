//! What was pushed, and the tokens of its buttons. No device means ntfy.

use std::collections::HashMap;

use sayso_model::Response;
use sayso_store::{Result, columns::Columns};
use sqlx::{SqliteConnection, SqliteExecutor, types::Json};

/// By the request's id, whether it was folded.
pub async fn of(db: impl SqliteExecutor<'_>, device_id: Option<&str>) -> Result<HashMap<String, bool>> {
    let query = sqlx::query_as("SELECT request_id, folded FROM pushes WHERE device_id IS ?").bind(device_id);
    Ok(query.fetch_all(db).await?.into_iter().collect())
}

pub async fn note(db: &mut SqliteConnection, request_id: &str, device_id: Option<&str>, folded: bool) -> Result<()> {
    sqlx::query("INSERT INTO pushes VALUES (?, ?, ?)")
        .bind(request_id)
        .bind(device_id)
        .bind(folded)
        .execute(db)
        .await?;
    Ok(())
}

pub async fn forget(db: &mut SqliteConnection, request_id: &str, device_id: Option<&str>) -> Result<()> {
    let delete = sqlx::query("DELETE FROM pushes WHERE request_id = ? AND device_id IS ?");
    delete.bind(request_id).bind(device_id).execute(db).await?;
    Ok(())
}

pub async fn forget_tokens(db: &mut SqliteConnection, request_id: &str, device_id: Option<&str>) -> Result<()> {
    let delete = sqlx::query("DELETE FROM push_tokens WHERE request_id = ? AND device_id IS ?");
    delete.bind(request_id).bind(device_id).execute(db).await?;
    Ok(())
}

/// With the tokens, so that the buttons which are out there stop working.
pub async fn forget_all(db: &mut SqliteConnection, device_id: Option<&str>) -> Result<()> {
    sqlx::query("DELETE FROM pushes WHERE device_id IS ?").bind(device_id).execute(&mut *db).await?;
    sqlx::query("DELETE FROM push_tokens WHERE device_id IS ?").bind(device_id).execute(db).await?;
    Ok(())
}

pub async fn add_token(
    db: &mut SqliteConnection,
    hash: &[u8],
    request_id: &str,
    device_id: Option<&str>,
    response: &Response,
) -> Result<()> {
    let insert = sqlx::query("INSERT INTO push_tokens (hash, request_id, device_id, response) VALUES (?, ?, ?, ?)");
    insert.bind(hash).bind(request_id).bind(device_id).bind(Json(response)).execute(db).await?;
    Ok(())
}

/// The response that the token stands for, if it is unused and was made for this request and this device or ntfy.
pub async fn use_token(
    db: &mut SqliteConnection,
    hash: &[u8],
    request_id: &str,
    device_id: &str,
) -> Result<Option<Response>> {
    let update = sqlx::query(
        "UPDATE push_tokens SET used = 1
         WHERE hash = ?1 AND request_id = ?2 AND coalesce(device_id, ?3) = ?3 AND NOT used RETURNING response",
    );
    let used = update.bind(hash).bind(request_id).bind(device_id).fetch_all(db).await?;
    used.first().map(|row| row.json("response")).transpose()
}
