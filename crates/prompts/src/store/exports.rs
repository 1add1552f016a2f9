//! What Sayso wrote into the agents' folders, so that it can tell its own files from the user's.

use sayso_store::Result;
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow};

use crate::files::{InnerPath, Root};

/// The entry of the library that a file came from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Owner {
    Prompt(i64),
    Skill(i64),
}

#[derive(Debug, Clone)]
pub struct ExportedFile {
    pub root: Root,
    pub path: String,
    pub digest: String,
    pub project: Option<String>,
    pub owner: Owner,
    /// The owner's version when the file was written.
    pub version: u32,
}

pub async fn all(db: impl SqliteExecutor<'_>) -> Result<Vec<ExportedFile>> {
    sqlx::query("SELECT * FROM exported_files ORDER BY root, path").fetch_all(db).await?.iter().map(read).collect()
}

pub async fn record(db: &mut SqliteConnection, file: &ExportedFile) -> Result<()> {
    let (prompt_id, skill_id) = match file.owner {
        Owner::Prompt(id) => (Some(id), None),
        Owner::Skill(id) => (None, Some(id)),
    };
    sqlx::query(
        "REPLACE INTO exported_files (root, path, digest, project, prompt_id, skill_id, version)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(file.root.folder().to_string_lossy())
    .bind(&file.path)
    .bind(&file.digest)
    .bind(&file.project)
    .bind(prompt_id)
    .bind(skill_id)
    .bind(file.version)
    .execute(db)
    .await?;
    Ok(())
}

pub async fn forget(db: &mut SqliteConnection, root: &Root, path: &InnerPath) -> Result<()> {
    let query = sqlx::query("DELETE FROM exported_files WHERE root = ? AND path = ?");
    query.bind(root.folder().to_string_lossy()).bind(path.as_str()).execute(db).await?;
    Ok(())
}

fn read(row: &SqliteRow) -> Result<ExportedFile> {
    let prompt_id: Option<i64> = row.try_get("prompt_id")?;
    Ok(ExportedFile {
        root: Root::recorded(row.try_get::<String, _>("root")?),
        path: row.try_get("path")?,
        digest: row.try_get("digest")?,
        project: row.try_get("project")?,
        owner: match prompt_id {
            Some(id) => Owner::Prompt(id),
            None => Owner::Skill(row.try_get("skill_id")?),
        },
        version: row.try_get("version")?,
    })
}
