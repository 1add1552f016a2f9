use std::{fs, path::Path};

use sayso_store::{Store, StoreError};
use sqlx::{SqlitePool, migrate::Migrator, sqlite::SqliteConnectOptions};

async fn connect(path: &Path) -> SqlitePool {
    SqlitePool::connect_with(SqliteConnectOptions::new().filename(path).create_if_missing(true)).await.unwrap()
}

async fn numbers(path: &Path, query: &'static str) -> Vec<i64> {
    let db = connect(path).await;
    let found = sqlx::query_scalar(query).fetch_all(&db).await.unwrap();
    db.close().await;
    found
}

/// A database that has had only the first migration, with one setting.
async fn oldest_database(folder: &Path) -> std::path::PathBuf {
    fs::create_dir(folder.join("first")).unwrap();
    fs::write(folder.join("first/0001_core.sql"), include_bytes!("../../../migrations/0001_core.sql")).unwrap();
    let path = folder.join("sayso.db");
    let db = connect(&path).await;
    Migrator::new(folder.join("first")).await.unwrap().run(&db).await.unwrap();
    sqlx::query("INSERT INTO settings VALUES ('history.days', '7')").execute(&db).await.unwrap();
    db.close().await;
    path
}

#[tokio::test]
async fn a_database_is_backed_up_before_it_is_upgraded_and_only_then() {
    let folder = tempfile::tempdir().unwrap();
    let path = oldest_database(folder.path()).await;
    for _ in 0..2 {
        Store::open(&path).await.unwrap().close().await;
    }
    let backups: Vec<_> = fs::read_dir(folder.path().join("backups")).unwrap().map(|it| it.unwrap().path()).collect();
    let [backup] = &backups[..] else { panic!("{backups:?}") };
    assert_eq!(numbers(backup, "SELECT version FROM _sqlx_migrations").await, [1]);
    for database in [backup, &path] {
        assert_eq!(numbers(database, "SELECT CAST(value AS INTEGER) FROM settings").await, [7]);
    }
}

#[tokio::test]
async fn without_a_backup_there_is_no_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let path = oldest_database(folder.path()).await;
    fs::write(folder.path().join("backups"), "A file is in the way").unwrap();
    assert!(matches!(Store::open(&path).await, Err(StoreError::NotBackedUp(_))));
    assert_eq!(numbers(&path, "SELECT version FROM _sqlx_migrations").await, [1]);
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sayso.db");
    Store::open(&path).await.unwrap().close().await;
    let future = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                  VALUES (9999, 'future', TRUE, x'00', 0) RETURNING version";
    numbers(&path, future).await;
    let before = fs::read(&path).unwrap();

    let error = Store::open(&path).await.err().unwrap();
    assert!(error.to_string().contains("newer Sayso"), "{error}");
    assert!(fs::read(&path).unwrap() == before);
}
