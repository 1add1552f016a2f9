//! Backups. One is a whole database in one file, which can also carry other files of the data folder.
//!
//! Invariant: nothing here deletes or overwrites what the person has stored. What is replaced is moved aside.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use sayso_model::{Actor, CancelReason, Event, State};
use sqlx::{
    SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode},
};

use crate::{Result, StoreError, create_private, history, pool, requests, schema};

pub const FOLDER_NAME: &str = "backups";
const SIDE_FILES: [&str; 2] = ["-wal", "-shm"];

/// A file's name, and its bytes.
pub type Carried = (String, Vec<u8>);

/// A free name in the backups folder beside the database.
pub fn place_for(database: &Path, occasion: &str) -> PathBuf {
    let time = sayso_model::now().format("%Y%m%d-%H%M%S%3f");
    database.with_file_name(FOLDER_NAME).join(format!("sayso-{time}-{occasion}.db"))
}

/// The database may be in use. `to` appears only once it is complete and on disk.
pub async fn make(database: &Path, to: &Path, files: &[Carried]) -> Result<()> {
    let source = pool(1, SqliteConnectOptions::new().filename(database).read_only(true));
    let copied = copy(&source, to, files).await;
    source.close().await;
    copied
}

pub(crate) async fn copy(source: &SqlitePool, to: &Path, files: &[Carried]) -> Result<()> {
    let draft = Draft::of(source, to).await?;
    let carrying = async {
        sqlx::query("CREATE TABLE IF NOT EXISTS carried_files (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT")
            .execute(&draft.db)
            .await?;
        for (name, content) in files {
            let insert = sqlx::query("INSERT OR REPLACE INTO carried_files VALUES (?, ?)");
            insert.bind(name).bind(content).execute(&draft.db).await?;
        }
        Ok::<(), StoreError>(())
    };
    let carried = carrying.await;
    draft.db.close().await;
    carried?;
    draft.sync()?;
    Ok(draft.finish(to)?)
}

/// A backup that has been checked and upgraded, and waits beside the database that it will replace.
pub struct Restoration {
    draft: Draft,
    pub files: Vec<Carried>,
}

impl Restoration {
    /// `None` if the file is a database, but not one of Sayso's.
    pub async fn prepare(backup: &Path, database: &Path) -> Result<Option<Self>> {
        let source = pool(1, SqliteConnectOptions::new().filename(backup).read_only(true));
        let copying = async {
            if schema::applied(&source).await?.is_empty() {
                return Ok(None);
            }
            let findings: Vec<String> = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_all(&source).await?;
            if findings != ["ok"] {
                return Err(StoreError::Damaged);
            }
            Draft::of(&source, database).await.map(Some)
        };
        let copied = copying.await;
        source.close().await;
        let Some(draft) = copied? else { return Ok(None) };
        let files = make_current(&draft.db, &blocked_in(database).await).await;
        draft.db.close().await;
        draft.sync()?;
        Ok(Some(Self { files: files?, draft }))
    }

    /// No core may have the database open. Returns where the replaced one went.
    pub fn complete(self, database: &Path) -> Result<Option<PathBuf>> {
        let replaced = set_aside(database)?;
        self.draft.finish(database)?;
        Ok(replaced)
    }
}

/// A peer's key, name and address.
type Blocked = (String, String, String);

/// Nobody, if the database cannot be read, which is often why it is being replaced.
async fn blocked_in(database: &Path) -> Vec<Blocked> {
    let db = pool(1, SqliteConnectOptions::new().filename(database).read_only(true));
    let blocked =
        sqlx::query_as("SELECT id, name, address FROM peers WHERE friendship = 'blocked'").fetch_all(&db).await;
    db.close().await;
    blocked.unwrap_or_default()
}

async fn make_current(db: &SqlitePool, blocked: &[Blocked]) -> Result<Vec<Carried>> {
    schema::migrate(db).await?;
    let mut files = Vec::new();
    if sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = 'carried_files'").fetch_optional(db).await?.is_some() {
        files = sqlx::query_as("SELECT name, content FROM carried_files").fetch_all(db).await?;
        sqlx::query("DROP TABLE carried_files").execute(db).await?;
    }
    // What was open when the backup was made may have been decided and run since, and must not run again.
    let mut transaction = db.begin().await?;
    let (at, actor, note) = (sayso_model::now(), &Actor::SYSTEM, Some("It was open in a backup that was restored."));
    let cancel_reason = Some(CancelReason::Withdrawn);
    let withdrawn = requests::Settlement { state: State::Canceled, cancel_reason, response: None, actor, at };
    for row in requests::open_rows(&mut *transaction).await? {
        requests::settle(&mut transaction, &row.id, &withdrawn).await?;
        let (request_id, action) = (Some(row.id.as_str()), row.action.as_deref());
        let entry = history::NewEntry { at, event: Event::Canceled, actor, note, request_id, action };
        history::append_listed(&mut transaction, &entry, &row.summary, &[&row.summary, &row.asker]).await?;
    }
    // Likewise, whoever could answer then may have been revoked since.
    for statement in ["DELETE FROM devices", "DELETE FROM shares", "DELETE FROM outbox", "UPDATE peers SET is_desk = 0"]
    {
        sqlx::query(statement).execute(&mut *transaction).await?;
    }
    for (id, name, address) in blocked {
        let block = sqlx::query(
            "INSERT INTO peers (id, name, address, is_machine, is_desk, friendship)
             VALUES (?1, iif(?2 IN (SELECT name FROM peers), ?1, ?2), ?3, 0, 0, 'blocked')
             ON CONFLICT (id) DO UPDATE SET friendship = 'blocked'",
        );
        block.bind(id).bind(name).bind(address).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    Ok(files)
}

/// Moves the database into the backups folder as it is, however damaged. No core may have it open.
pub fn set_aside(database: &Path) -> Result<Option<PathBuf>> {
    let aside = place_for(database, "replaced");
    create_folder_of(&aside)?;
    let mut moved = None;
    // A log that stayed behind would be taken for the next database's own.
    for suffix in std::iter::once("").chain(SIDE_FILES) {
        match fs::rename(with_suffix(database, suffix), with_suffix(&aside, suffix)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            renamed => moved = Some(renamed.map(|()| aside.clone())?),
        }
    }
    Ok(moved)
}

/// A copy under a passing name, which is deleted unless it is finished.
struct Draft {
    path: PathBuf,
    db: SqlitePool,
}

impl Draft {
    async fn of(source: &SqlitePool, destination: &Path) -> Result<Self> {
        create_folder_of(destination)?;
        let path = with_suffix(destination, &format!(".{}.partial", std::process::id()));
        let options = SqliteConnectOptions::new().filename(&path).journal_mode(SqliteJournalMode::Delete);
        let draft = Self { db: pool(1, options), path };
        let _ = fs::remove_file(&draft.path);
        create_private(&draft.path);
        sqlx::query("VACUUM INTO ?").bind(draft.path.to_string_lossy()).execute(source).await?;
        Ok(draft)
    }

    fn sync(&self) -> io::Result<()> {
        fs::File::options().write(true).open(&self.path)?.sync_all()
    }

    /// Only a rename, so that nothing which can run out of room comes after the old database was moved.
    fn finish(self, destination: &Path) -> io::Result<()> {
        fs::rename(&self.path, destination)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn create_folder_of(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
