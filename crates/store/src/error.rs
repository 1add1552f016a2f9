use sqlx::migrate::MigrateError;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("The database failed: {0}")]
    Sql(#[from] sqlx::Error),
    #[error("The database was written by a newer Sayso. It is untouched; upgrade Sayso to open it")]
    FromNewerVersion,
    #[error("The database could not be opened: {0}")]
    Migration(MigrateError),
    #[error("The database holds a value that cannot be read, in {column}: {cause}")]
    Unreadable { column: &'static str, cause: String },
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::FromNewerVersion,
            other => Self::Migration(other),
        }
    }
}

impl From<StoreError> for sayso_model::Error {
    fn from(error: StoreError) -> Self {
        Self::failed(error.to_string())
    }
}
