//! Installed skills. The library keeps their bytes, so an export writes what was reviewed and fetches nothing.

use sayso_model::Timestamp;
use sayso_store::{Result, StoreError, columns::Columns};
use serde::Serialize;
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow};
use ts_rs::TS;

use crate::files::{Blob, Bundle, InnerPath};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Skill {
    #[serde(skip)]
    pub id: i64,
    pub name: String,
    pub description: String,
    pub source: String,
    pub subfolder: Option<String>,
    pub revision: Option<String>,
    /// The commit that was installed, for a skill from git.
    pub commit: Option<String>,
    /// Goes up when an install changes the files.
    pub version: u32,
    pub installed_at: Timestamp,
}

pub async fn list(db: impl SqliteExecutor<'_>) -> Result<Vec<Skill>> {
    sqlx::query("SELECT * FROM skills ORDER BY name").fetch_all(db).await?.iter().map(read).collect()
}

pub async fn find(db: impl SqliteExecutor<'_>, name: &str) -> Result<Option<Skill>> {
    sqlx::query("SELECT * FROM skills WHERE name = ?")
        .bind(name)
        .fetch_optional(db)
        .await?
        .as_ref()
        .map(read)
        .transpose()
}

pub async fn files(db: impl SqliteExecutor<'_>, id: i64) -> Result<Bundle> {
    let query = sqlx::query_as("SELECT path, executable, content FROM skill_files WHERE skill_id = ?");
    let rows: Vec<(String, bool, Vec<u8>)> = query.bind(id).fetch_all(db).await?;
    let mut files = Bundle::default();
    for (path, executable, bytes) in rows {
        InnerPath::new(&path)
            .and_then(|path| files.add(path, Blob { bytes, executable }))
            .map_err(|error| StoreError::Unreadable { column: "skill_files", cause: error.message })?;
    }
    Ok(files)
}

/// Adds the skill, or replaces the one of its name. Returns its id.
pub async fn save(db: &mut SqliteConnection, skill: &Skill, files: &Bundle) -> Result<i64> {
    let id: i64 = sqlx::query_scalar(
        "INSERT INTO skills (name, description, source, subfolder, revision, git_commit, version, installed_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
         ON CONFLICT (name) DO UPDATE SET description = ?2, source = ?3, subfolder = ?4, revision = ?5,
             git_commit = ?6, version = ?7, installed_at = ?8
         RETURNING id",
    )
    .bind(&skill.name)
    .bind(&skill.description)
    .bind(&skill.source)
    .bind(&skill.subfolder)
    .bind(&skill.revision)
    .bind(&skill.commit)
    .bind(skill.version)
    .bind(skill.installed_at.timestamp_millis())
    .fetch_one(&mut *db)
    .await?;
    sqlx::query("DELETE FROM skill_files WHERE skill_id = ?").bind(id).execute(&mut *db).await?;
    for (path, blob) in files.iter() {
        let insert = sqlx::query("INSERT INTO skill_files (skill_id, path, executable, content) VALUES (?, ?, ?, ?)");
        insert.bind(id).bind(path.as_str()).bind(blob.executable).bind(&blob.bytes).execute(&mut *db).await?;
    }
    Ok(id)
}

pub async fn remove(db: &mut SqliteConnection, id: i64) -> Result<()> {
    sqlx::query("DELETE FROM skills WHERE id = ?").bind(id).execute(db).await?;
    Ok(())
}

fn read(row: &SqliteRow) -> Result<Skill> {
    Ok(Skill {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        description: row.try_get("description")?,
        source: row.try_get("source")?,
        subfolder: row.try_get("subfolder")?,
        revision: row.try_get("revision")?,
        commit: row.try_get("git_commit")?,
        version: row.try_get("version")?,
        installed_at: row.time("installed_at")?,
    })
}
