//! The rooms and their rows in the database.

use sayso_model::{Error, Result, RoomRow, now};
use sayso_store::{Durability, StoreError, columns::Columns};
use sqlx::{SqliteConnection, SqliteExecutor, types::Json};

use crate::{
    Core,
    record::{Room, Status},
};

const MOST_LISTED: u32 = 2_000;

pub async fn get(db: impl SqliteExecutor<'_>, key: &str) -> sayso_store::Result<Option<Room>> {
    let found = sqlx::query("SELECT record FROM rooms WHERE key = ?").bind(key).fetch_optional(db).await?;
    found.map(|row| row.json("record")).transpose()
}

/// Open ones first, and then the newest.
pub async fn list(db: impl SqliteExecutor<'_>) -> sayso_store::Result<Vec<Room>> {
    let query = sqlx::query("SELECT record FROM rooms ORDER BY is_open DESC, rowid DESC LIMIT ?");
    query.bind(MOST_LISTED).fetch_all(db).await?.iter().map(|row| row.json("record")).collect()
}

pub async fn open_keys(db: impl SqliteExecutor<'_>) -> sayso_store::Result<Vec<String>> {
    Ok(sqlx::query_scalar("SELECT key FROM rooms WHERE is_open").fetch_all(db).await?)
}

pub async fn save(db: &mut SqliteConnection, room: &Room) -> sayso_store::Result<()> {
    let save = sqlx::query(
        "INSERT INTO rooms VALUES (?1, ?2, ?3, ?4) ON CONFLICT (key) DO UPDATE SET is_open = ?2, last_seen_at = ?3, record = ?4",
    );
    let save = save.bind(room.key()).bind(room.status == Status::Open).bind(room.last_seen_at.timestamp_millis());
    save.bind(Json(room)).execute(db).await?;
    Ok(())
}

pub async fn rows(db: impl SqliteExecutor<'_>, key: &str) -> sayso_store::Result<Vec<RoomRow>> {
    let query = sqlx::query("SELECT entry FROM room_rows WHERE room_key = ? ORDER BY id");
    query.bind(key).fetch_all(db).await?.iter().map(|row| row.json("entry")).collect()
}

impl Core {
    pub async fn room(&self, key: &str) -> Result<Room> {
        get(self.store.reader(), key).await?.ok_or_else(|| unknown(key))
    }

    pub async fn rows(&self, key: &str) -> Result<Vec<RoomRow>> {
        Ok(rows(self.store.reader(), key).await?)
    }

    /// Reads, changes and saves the room in one transaction. Nothing is saved if `change` fails.
    pub async fn change(&self, key: &str, change: impl FnOnce(&mut Room) -> Result<()>) -> Result<Room> {
        let mut transaction = self.store.begin(Durability::Disk).await?;
        let mut room = get(&mut *transaction, key).await?.ok_or_else(|| unknown(key))?;
        change(&mut room)?;
        room.last_seen_at = now();
        save(&mut transaction, &room).await?;
        transaction.commit().await?;
        self.publish(key);
        Ok(room)
    }

    pub async fn note(&self, key: &str, change: impl FnOnce(&mut Room)) -> Result<Room> {
        self.change(key, |room| {
            change(room);
            Ok(())
        })
        .await
    }

    /// A row that is known already stays as it was first read.
    pub async fn keep_rows(&self, key: &str, rows: &[RoomRow]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut transaction = self.store.begin(Durability::Process).await?;
        for row in rows {
            let insert =
                sqlx::query("INSERT OR IGNORE INTO room_rows VALUES (?, ?, ?)").bind(key).bind(row.id).bind(Json(row));
            insert.execute(&mut *transaction).await.map_err(StoreError::from)?;
        }
        transaction.commit().await?;
        self.publish(key);
        Ok(())
    }
}

pub fn unknown(key: &str) -> Error {
    let (room_id, role) = key.rsplit_once('-').unwrap_or_default();
    Error::not_found(format!("You are not the {role} of a room “{room_id}”. `sayso room list` shows yours"))
}
