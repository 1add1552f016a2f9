//! Saved prompts. A version is never changed: saving and restoring both add one.

use sayso_model::{Timestamp, now};
use sayso_store::{Result, columns::Columns};
use serde::Serialize;
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow};
use ts_rs::TS;

use crate::names::prompt_key;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PromptSummary {
    #[serde(skip)]
    pub id: i64,
    pub name: String,
    pub description: String,
    pub version: u32,
    pub saved_at: Timestamp,
    pub author: String,
    pub restored_from: Option<u32>,
    pub deleted_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Prompt {
    #[serde(flatten)]
    pub summary: PromptSummary,
    pub body: String,
}

#[derive(Debug)]
pub struct NewVersion {
    pub name: String,
    pub description: String,
    pub body: String,
    pub restored_from: Option<u32>,
}

/// By name. `search` looks in names, descriptions and texts.
pub async fn list(db: impl SqliteExecutor<'_>, with_deleted: bool, search: &str) -> Result<Vec<PromptSummary>> {
    let query = sqlx::query(
        "SELECT id, name, description, v.version, saved_at, author, restored_from, deleted_at
         FROM prompts p JOIN prompt_versions v ON prompt_id = id AND v.version = p.version
         WHERE (?1 OR deleted_at IS NULL)
           AND (instr(key, lower(?2)) OR instr(lower(description), lower(?2)) OR instr(lower(body), lower(?2)))
         ORDER BY key",
    );
    query.bind(with_deleted).bind(search).fetch_all(db).await?.iter().map(summary).collect()
}

/// The latest version, or the one named. Deleted prompts are found too.
pub async fn find(db: impl SqliteExecutor<'_>, name: &str, version: Option<u32>) -> Result<Option<Prompt>> {
    let query = sqlx::query(
        "SELECT id, name, deleted_at, v.* FROM prompts p JOIN prompt_versions v ON prompt_id = id
         WHERE key = ? AND v.version = coalesce(?, p.version)",
    );
    let row = query.bind(prompt_key(name)).bind(version).fetch_optional(db).await?;
    row.map(|row| Ok(Prompt { summary: summary(&row)?, body: row.try_get("body")? })).transpose()
}

/// Newest first.
pub async fn versions(db: impl SqliteExecutor<'_>, id: i64) -> Result<Vec<PromptSummary>> {
    let query = sqlx::query(
        "SELECT id, name, description, v.version, saved_at, author, restored_from, deleted_at
         FROM prompts JOIN prompt_versions v ON prompt_id = id WHERE id = ? ORDER BY v.version DESC",
    );
    query.bind(id).fetch_all(db).await?.iter().map(summary).collect()
}

/// Adds a version to the prompt `id`, or starts a new prompt. A deleted prompt comes back.
pub async fn save(db: &mut SqliteConnection, id: Option<i64>, new: &NewVersion, author: &str) -> Result<()> {
    let query = sqlx::query_as(
        "INSERT INTO prompts (id, key, name, version) VALUES (?1, ?2, ?3, 1)
         ON CONFLICT (id) DO UPDATE SET key = ?2, name = ?3, version = version + 1, deleted_at = NULL
         RETURNING id, version",
    );
    let (id, version): (i64, u32) =
        query.bind(id).bind(prompt_key(&new.name)).bind(&new.name).fetch_one(&mut *db).await?;
    sqlx::query(
        "INSERT INTO prompt_versions (prompt_id, version, description, body, saved_at, author, restored_from)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(id)
    .bind(version)
    .bind(&new.description)
    .bind(&new.body)
    .bind(now().timestamp_millis())
    .bind(author)
    .bind(new.restored_from)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn set_deleted(db: &mut SqliteConnection, id: i64, deleted: bool) -> Result<()> {
    let deleted_at = deleted.then(|| now().timestamp_millis());
    sqlx::query("UPDATE prompts SET deleted_at = ? WHERE id = ?").bind(deleted_at).bind(id).execute(db).await?;
    Ok(())
}

pub async fn erase(db: &mut SqliteConnection, id: i64) -> Result<()> {
    sqlx::query("DELETE FROM prompts WHERE id = ?").bind(id).execute(db).await?;
    Ok(())
}

fn summary(row: &SqliteRow) -> Result<PromptSummary> {
    Ok(PromptSummary {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        description: row.try_get("description")?,
        version: row.try_get("version")?,
        saved_at: row.time("saved_at")?,
        author: row.try_get("author")?,
        restored_from: row.try_get("restored_from")?,
        deleted_at: row.optional_time("deleted_at")?,
    })
}
