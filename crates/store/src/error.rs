use sayso_model::ErrorCode;
use sqlx::migrate::MigrateError;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("The disk is full, so Sayso cannot store anything. Free some space")]
    DiskFull,
    #[error("The database cannot be written. Check that its folder is yours, and that its disk is not read-only")]
    ReadOnly,
    #[error("The disk failed or is full ({0}). Check it, and free some space")]
    Disk(String),
    #[error(
        "The database is damaged, and was left as it is. `sayso restore` puts a backup, or an empty one, in its place"
    )]
    Damaged,
    #[error("The database was written by a newer Sayso. It is untouched; upgrade Sayso to open it")]
    FromNewerVersion,
    #[error("The database failed: {0}")]
    Sql(sqlx::Error),
    #[error("The database could not be opened: {0}")]
    Migration(MigrateError),
    #[error("The database needs an upgrade, and is untouched because it could not be backed up first. {0}")]
    NotBackedUp(Box<StoreError>),
    #[error("The database holds a value that cannot be read, in {column}: {cause}")]
    Unreadable { column: &'static str, cause: String },
}

/// SQLite's primary result codes.
mod code {
    pub const READ_ONLY: i32 = 8;
    pub const IO: i32 = 10;
    pub const CORRUPT: i32 = 11;
    pub const FULL: i32 = 13;
    pub const CANNOT_OPEN: i32 = 14;
    pub const NOT_A_DATABASE: i32 = 26;
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let Some(cause) = error.as_database_error() else { return Self::Sql(error) };
        match cause.code().and_then(|code| code.parse::<i32>().ok()).map(|extended| extended & 0xFF) {
            Some(code::FULL) => Self::DiskFull,
            Some(code::READ_ONLY | code::CANNOT_OPEN) => Self::ReadOnly,
            Some(code::IO) => Self::Disk(cause.message().to_owned()),
            Some(code::CORRUPT | code::NOT_A_DATABASE) => Self::Damaged,
            _ => Self::Sql(error),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Self::DiskFull,
            std::io::ErrorKind::ReadOnlyFilesystem | std::io::ErrorKind::PermissionDenied => Self::ReadOnly,
            _ => Self::Disk(error.to_string()),
        }
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::FromNewerVersion,
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            other => Self::Migration(other),
        }
    }
}

impl From<StoreError> for sayso_model::Error {
    fn from(error: StoreError) -> Self {
        let code = match error {
            StoreError::DiskFull | StoreError::ReadOnly | StoreError::Disk(_) | StoreError::Damaged => {
                ErrorCode::Storage
            }
            _ => ErrorCode::Failed,
        };
        Self::new(code, error.to_string())
    }
}
