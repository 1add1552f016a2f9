//! SQLite through sqlx: the pool, migrations and the core's queries, a module for each subject.

pub mod backup;
pub mod columns;
mod error;
pub mod grants;
pub mod history;
pub mod marks;
pub mod notices;
pub mod preferences;
pub mod requests;
mod schema;
pub mod sessions;
mod trigrams;

use std::{
    ops::{Deref, DerefMut},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub use error::{Result, StoreError};
use sayso_model::Timestamp;
use sqlx::{
    Sqlite, SqliteConnection, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::{Mutex, OwnedMutexGuard};

/// For each connection, in KiB: half of SQLite's default. The system's own cache holds the rest, and can give it back.
const PAGE_CACHE: &str = "-1024";

/// What a commit must survive.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Durability {
    /// A crash of the process. Enough for arrivals and automatic decisions.
    Process,
    /// A loss of power. A person's decision is synced before the agent gets it.
    Disk,
}

#[derive(Clone)]
pub struct Store {
    readers: SqlitePool,
    quick_writer: SqlitePool,
    synced_writer: SqlitePool,
    /// Writers queue here, in order, rather than sleep in SQLite's busy handler.
    write_turn: Arc<Mutex<()>>,
    commits: Arc<AtomicU64>,
}

/// Rolls back unless committed. There is one at a time, so never begin another while holding one.
pub struct Transaction {
    inner: sqlx::Transaction<'static, Sqlite>,
    commits: Arc<AtomicU64>,
    _turn: OwnedMutexGuard<()>,
}

impl Store {
    pub async fn open(path: &Path) -> Result<Self> {
        create_private(path);
        let file = SqliteConnectOptions::new().filename(path).foreign_keys(true).pragma("cache_size", PAGE_CACHE);
        let writer = file.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
        let synced_writer = pool(1, writer.clone().synchronous(SqliteSynchronous::Full).pragma("fullfsync", "on"));
        if let Err(error) = schema::upgrade(&synced_writer, path).await {
            synced_writer.close().await;
            return Err(error);
        }
        Ok(Self {
            readers: pool(2, file.pragma("query_only", "on")),
            quick_writer: pool(1, writer.synchronous(SqliteSynchronous::Normal)),
            synced_writer,
            write_turn: Arc::default(),
            commits: Arc::default(),
        })
    }

    /// Sees all that has been committed, and cannot write.
    pub fn reader(&self) -> &SqlitePool {
        &self.readers
    }

    pub async fn begin(&self, durability: Durability) -> Result<Transaction> {
        let turn = self.write_turn.clone().lock_owned().await;
        let writer = match durability {
            Durability::Process => &self.quick_writer,
            Durability::Disk => &self.synced_writer,
        };
        Ok(Transaction {
            inner: writer.begin_with("BEGIN IMMEDIATE").await?,
            commits: self.commits.clone(),
            _turn: turn,
        })
    }

    /// How many transactions have been committed since it was opened.
    pub fn commits(&self) -> u64 {
        self.commits.load(Ordering::Relaxed)
    }

    /// Deletes what was settled, dismissed or ended before `cutoff`. Open requests stay however old they are.
    pub async fn forget_before(&self, cutoff: Timestamp) -> Result<()> {
        let mut transaction = self.begin(Durability::Process).await?;
        for statement in [
            "DELETE FROM requests WHERE state != 'open' AND decided_at < ?1",
            "DELETE FROM history WHERE at < ?1 AND NOT EXISTS (SELECT 1 FROM requests WHERE id = request_id)",
            "DELETE FROM notices WHERE dismissed AND created_at < ?1",
            "DELETE FROM session_processes
             WHERE session_key IN (SELECT key FROM sessions WHERE (status = 'ended') = 1 AND last_seen_at < ?1)",
            "DELETE FROM sessions WHERE (status = 'ended') = 1 AND last_seen_at < ?1",
            "DELETE FROM grants WHERE expires_at < ?1",
            "DELETE FROM rooms WHERE NOT is_open AND last_seen_at < ?1",
        ] {
            sqlx::query(statement).bind(cutoff.timestamp_millis()).execute(&mut *transaction).await?;
        }
        transaction.commit().await
    }

    pub async fn close(&self) {
        for pool in [&self.readers, &self.quick_writer, &self.synced_writer] {
            pool.close().await;
        }
    }
}

/// The folder may be one that others can read. SQLite gives its side files the database's permissions, and reports
/// whatever goes wrong here when it opens the file itself.
fn create_private(path: &Path) {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let _ = options.write(true).create_new(true).open(path);
}

/// Connections have no lifetime or idle limit, because enforcing one takes a timer.
fn pool(connections: u32, options: SqliteConnectOptions) -> SqlitePool {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .max_lifetime(None)
        .idle_timeout(None)
        .test_before_acquire(false)
        .connect_lazy_with(sqlx::ConnectOptions::disable_statement_logging(options))
}

impl Transaction {
    pub async fn commit(self) -> Result<()> {
        self.inner.commit().await?;
        self.commits.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.inner
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }
}
