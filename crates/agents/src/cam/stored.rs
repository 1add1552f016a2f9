//! CAM's two tables.

use sayso_model::Result;
use sayso_store::{Durability, Store, StoreError};

use super::server::TokenHash;

const OUTPUT_KEPT: chrono::Duration = chrono::Duration::days(7);

pub(super) async fn gateway(store: &Store) -> Result<Option<(u16, TokenHash)>> {
    let query = sqlx::query_as::<_, (u16, Vec<u8>)>("SELECT port, token_hash FROM cam_gateway");
    let row = query.fetch_optional(store.reader()).await.map_err(StoreError::from)?;
    Ok(row.and_then(|(port, hash)| Some((port, TokenHash(hash.try_into().ok()?)))))
}

pub(super) async fn set_gateway(store: &Store, gateway: Option<(u16, &TokenHash)>) -> Result<()> {
    let statement = match gateway {
        Some((port, hash)) => {
            sqlx::query("INSERT OR REPLACE INTO cam_gateway VALUES (1, ?, ?)").bind(port).bind(hash.0.to_vec())
        }
        None => sqlx::query("DELETE FROM cam_gateway"),
    };
    let mut transaction = store.begin(Durability::Disk).await?;
    statement.execute(&mut *transaction).await.map_err(StoreError::from)?;
    Ok(transaction.commit().await?)
}

pub(super) async fn output(store: &Store, agent_id: &str) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT text FROM cam_output WHERE agent_id = ?").bind(agent_id);
    Ok(query.fetch_optional(store.reader()).await.map_err(StoreError::from)?)
}

pub(super) async fn keep_output(store: &Store, agent_id: &str, text: &str) -> Result<()> {
    let now = sayso_model::now();
    let mut transaction = store.begin(Durability::Process).await?;
    for statement in [
        sqlx::query("DELETE FROM cam_output WHERE at < ?").bind((now - OUTPUT_KEPT).timestamp_millis()),
        sqlx::query("INSERT OR REPLACE INTO cam_output VALUES (?, ?, ?)")
            .bind(agent_id)
            .bind(text)
            .bind(now.timestamp_millis()),
    ] {
        statement.execute(&mut *transaction).await.map_err(StoreError::from)?;
    }
    Ok(transaction.commit().await?)
}
