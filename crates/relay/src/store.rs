//! The relay's database.
//!
//! Invariant: there is one writer, and the turn is checked in the transaction that takes it.

use std::path::Path;

use axum::http::StatusCode;
use sayso_model::{RoomRole, RoomRow};
use sqlx::{
    Row, SqliteExecutor, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow, SqliteSynchronous},
};

use crate::{
    now_ms,
    refusal::{Refusal, Reply},
};

/// So that a late client is told that the room has expired, and not that it never was.
const KEPT_AFTER_EXPIRY_MS: i64 = 30 * 24 * 60 * 60 * 1000;

pub struct Store {
    readers: SqlitePool,
    writer: SqlitePool,
}

pub struct Room {
    pub id: String,
    pub topic: String,
    pub goal: String,
    pub host_hash: String,
    pub guest_hash: String,
    pub created_at: i64,
    pub is_closed: bool,
}

pub struct Entry<'a> {
    pub from: RoomRole,
    pub kind: &'a str,
    pub text: &'a str,
    pub idempotency_key: Option<String>,
}

impl Store {
    pub async fn open(path: &Path) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let mut private = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
        private.append(true).create(true).open(path)?;
        let file = SqliteConnectOptions::new()
            .filename(path)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full);
        let pool =
            |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false).connect_with(file.clone());
        let writer = pool(1).await?;
        sqlx::migrate!().run(&writer).await?;
        Ok(Self { readers: pool(2).await?, writer })
    }

    pub async fn create(&self, room: &Room, life_ms: i64) -> Reply<()> {
        let forget = sqlx::query("DELETE FROM rooms WHERE NOT is_closed AND created_at < ?");
        forget.bind(room.created_at - life_ms - KEPT_AFTER_EXPIRY_MS).execute(&self.writer).await?;
        let insert = sqlx::query("INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?, 0)")
            .bind(&room.id)
            .bind(&room.topic)
            .bind(&room.goal);
        insert.bind(&room.host_hash).bind(&room.guest_hash).bind(room.created_at).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn room(&self, id: &str) -> Reply<Option<Room>> {
        let query =
            sqlx::query_as("SELECT topic, goal, host_hash, guest_hash, created_at, is_closed FROM rooms WHERE id = ?");
        let found = query.bind(id).fetch_optional(&self.readers).await?;
        Ok(found.map(|(topic, goal, host_hash, guest_hash, created_at, is_closed)| Room {
            id: id.to_owned(),
            topic,
            goal,
            host_hash,
            guest_hash,
            created_at,
            is_closed,
        }))
    }

    pub async fn rows_after(&self, room_id: &str, after: i64) -> Reply<Vec<RoomRow>> {
        rows_after(&self.readers, room_id, after).await
    }

    /// Gives the room's rows up to and with the entry, which is how a replay gets its first reply again.
    pub async fn append(&self, room_id: &str, entry: Entry<'_>, most_rows: u32) -> Reply<Vec<RoomRow>> {
        let mut transaction = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        let mut rows = rows_after(&mut *transaction, room_id, -1).await?;
        let earlier =
            sqlx::query_scalar("SELECT id FROM entries WHERE room_id = ? AND role = ? AND idempotency_key = ?");
        let earlier = earlier.bind(room_id).bind(entry.from.as_str()).bind(&entry.idempotency_key);
        if let Some::<i64>(id) = earlier.fetch_optional(&mut *transaction).await? {
            rows.retain(|row| row.id <= id);
            return Ok(rows);
        }
        ensure_it_may_write(&rows, &entry, most_rows)?;
        let row = RoomRow {
            id: rows.len() as i64,
            from: entry.from,
            text: entry.text.into(),
            ts: now_ms(),
            kind: entry.kind.into(),
        };
        let insert = sqlx::query("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)")
            .bind(room_id)
            .bind(row.id)
            .bind(row.from.as_str());
        insert
            .bind(&row.kind)
            .bind(&row.text)
            .bind(row.ts)
            .bind(&entry.idempotency_key)
            .execute(&mut *transaction)
            .await?;
        rows.push(row);
        if RoomRow::both_have_closed(&rows) {
            sqlx::query("UPDATE rooms SET is_closed = 1 WHERE id = ?").bind(room_id).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(rows)
    }
}

fn ensure_it_may_write(rows: &[RoomRow], entry: &Entry, most_rows: u32) -> Reply<()> {
    if entry.kind != RoomRow::CLOSE && rows.len() >= most_rows as usize {
        return Err(
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "room_message_limit_exceeded").with("max_messages", most_rows)
        );
    }
    if RoomRow::both_have_closed(rows) {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "thread is closed"));
    }
    match rows.last().filter(|last| last.from == entry.from) {
        Some(last) => Err(Refusal::new(StatusCode::CONFLICT, "not_your_turn")
            .with("last_from", last.from.as_str())
            .with("last_id", last.id)),
        None => Ok(()),
    }
}

async fn rows_after(db: impl SqliteExecutor<'_>, room_id: &str, after: i64) -> Reply<Vec<RoomRow>> {
    let read = |row: &SqliteRow| {
        let from =
            if row.try_get::<&str, _>("role")? == RoomRole::Host.as_str() { RoomRole::Host } else { RoomRole::Guest };
        Ok(RoomRow {
            id: row.try_get("id")?,
            from,
            text: row.try_get("text")?,
            ts: row.try_get("ts")?,
            kind: row.try_get("kind")?,
        })
    };
    let query = sqlx::query("SELECT * FROM entries WHERE room_id = ? AND id > ? ORDER BY id");
    query.bind(room_id).bind(after).fetch_all(db).await?.iter().map(read).collect()
}
