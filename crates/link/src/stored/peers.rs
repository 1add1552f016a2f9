use sayso_model::{Caller, Friendship, Peer, Surface, Timestamp, now, text};
use sayso_store::{
    Durability, Result, Store,
    columns::{Columns, millis},
};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow, types::Json};

use crate::wire::{Address, Card};

const LONGEST_NAME: usize = 40;

/// The migration says what the fields mean.
#[derive(Clone)]
pub struct Known {
    pub id: String,
    pub name: String,
    pub address: Address,
    pub login: Option<String>,
    pub is_machine: bool,
    pub is_desk: bool,
    pub friendship: Option<Friendship>,
    pub last_seen_at: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Machine,
    Friend,
}

impl Known {
    fn role(&self, is_own: bool) -> Option<Role> {
        if is_own { Some(Role::Machine) } else { (self.friendship == Some(Friendship::Friend)).then_some(Role::Friend) }
    }

    /// How this inbox mirrors it, if at all.
    pub fn mirrored_as(&self) -> Option<Role> {
        self.role(self.is_machine)
    }

    /// The rights with which it calls this inbox, if any.
    pub fn calls_as(&self) -> Option<Role> {
        self.role(self.is_desk)
    }

    /// It is one of the person's own machines, in either direction.
    pub fn is_linked(&self) -> bool {
        self.is_machine || self.is_desk
    }

    pub fn is_trusted(&self) -> bool {
        self.mirrored_as().or(self.calls_as()).is_some()
    }

    /// Has the identity of its calls, and no rights.
    pub fn as_requester(&self) -> Caller {
        Caller::linked(
            Peer { id: self.id.clone(), origin: Surface::Remote, shares: Some(Default::default()) },
            &self.name,
        )
    }
}

pub fn tidy_name(claimed: &str) -> String {
    text::shorten(&text::visible_line(text::first_line(claimed).unwrap_or("Someone")), LONGEST_NAME)
}

fn read(row: &SqliteRow) -> Result<Known> {
    Ok(Known {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        address: row.json("address")?,
        login: row.try_get("login")?,
        is_machine: row.try_get("is_machine")?,
        is_desk: row.try_get("is_desk")?,
        friendship: row.optional_word("friendship")?,
        last_seen_at: row.optional_time("last_seen_at")?,
    })
}

pub async fn all(db: impl SqliteExecutor<'_>) -> Result<Vec<Known>> {
    sqlx::query("SELECT * FROM peers ORDER BY name COLLATE NOCASE").fetch_all(db).await?.iter().map(read).collect()
}

pub async fn get(db: impl SqliteExecutor<'_>, id: &str) -> Result<Option<Known>> {
    sqlx::query("SELECT * FROM peers WHERE id = ?").bind(id).fetch_optional(db).await?.as_ref().map(read).transpose()
}

/// At the card's address. A new one is not saved, and has no ties.
pub async fn get_or_new(db: &mut SqliteConnection, id: &str, card: &Card) -> Result<Known> {
    let address = card.address.clone();
    if let Some(known) = get(&mut *db, id).await? {
        return Ok(Known { address, ..known });
    }
    let (id, name) = (id.to_owned(), free_name(db, id, &card.name).await?);
    Ok(Known {
        id,
        name,
        address,
        login: None,
        is_machine: false,
        is_desk: false,
        friendship: None,
        last_seen_at: None,
    })
}

/// People tell peers apart by their names, so a second Ana carries the start of her key.
async fn free_name(db: &mut SqliteConnection, id: &str, claimed: &str) -> Result<String> {
    let (others, name) = (all(db).await?, tidy_name(claimed));
    let is_free =
        |name: &String| others.iter().all(|other| other.id == id || other.name.to_lowercase() != name.to_lowercase());
    let choices = [name.clone(), format!("{name} {}", text::short_id(id))];
    Ok(choices.into_iter().find(is_free).unwrap_or_else(|| id.to_owned()))
}

pub async fn save(db: &mut SqliteConnection, peer: &Known) -> Result<()> {
    sqlx::query(
        "INSERT INTO peers VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
         SET name = ?2, address = ?3, login = ?4, is_machine = ?5, is_desk = ?6, friendship = ?7, last_seen_at = ?8",
    )
    .bind(&peer.id)
    .bind(&peer.name)
    .bind(Json(&peer.address))
    .bind(&peer.login)
    .bind(peer.is_machine)
    .bind(peer.is_desk)
    .bind(peer.friendship.map(Friendship::as_str))
    .bind(millis(peer.last_seen_at))
    .execute(db)
    .await?;
    Ok(())
}

/// Only the person's own machines can change their names: a friend stays who they were when accepted.
pub async fn note_card(store: &Store, id: &str, card: Card) -> sayso_model::Result<Known> {
    let mut transaction = store.begin(Durability::Process).await?;
    let known = get(&mut *transaction, id).await?.ok_or_else(|| crate::wire::lost(()))?;
    let mut peer = Known { address: card.address, last_seen_at: Some(now()), ..known };
    if peer.is_linked() {
        (peer.name, peer.login) = (free_name(&mut transaction, id, &card.name).await?, card.login);
    }
    save(&mut transaction, &peer).await?;
    transaction.commit().await?;
    Ok(peer)
}

/// Those with no tie left, and nothing left to be told.
pub async fn forget_strangers(db: &mut SqliteConnection) -> Result<()> {
    super::outbox::remove_expired(db).await?;
    let delete = sqlx::query(
        "DELETE FROM peers WHERE NOT is_machine AND NOT is_desk AND friendship IS NULL
         AND id NOT IN (SELECT peer_id FROM outbox)",
    );
    delete.execute(db).await?;
    Ok(())
}
