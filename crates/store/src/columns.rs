//! Reads the model's types out of a row.

use std::str::FromStr;

use sayso_model::{Error, Timestamp};
use sqlx::{Row, sqlite::SqliteRow};

use crate::{Result, StoreError};

pub trait Columns {
    fn optional_word<T: FromStr<Err = Error>>(&self, column: &'static str) -> Result<Option<T>>;
    fn optional_time(&self, column: &'static str) -> Result<Option<Timestamp>>;
    fn optional_json<T: serde::de::DeserializeOwned>(&self, column: &'static str) -> Result<Option<T>>;

    fn word<T: FromStr<Err = Error>>(&self, column: &'static str) -> Result<T> {
        self.optional_word(column)?.ok_or_else(|| unreadable(column, "it is null"))
    }

    fn time(&self, column: &'static str) -> Result<Timestamp> {
        self.optional_time(column)?.ok_or_else(|| unreadable(column, "it is not a time"))
    }

    fn json<T: serde::de::DeserializeOwned>(&self, column: &'static str) -> Result<T> {
        self.optional_json(column)?.ok_or_else(|| unreadable(column, "it is null"))
    }
}

impl Columns for SqliteRow {
    fn optional_word<T: FromStr<Err = Error>>(&self, column: &'static str) -> Result<Option<T>> {
        let text: Option<&str> = self.try_get(column)?;
        text.map(str::parse).transpose().map_err(|error| unreadable(column, error))
    }

    fn optional_time(&self, column: &'static str) -> Result<Option<Timestamp>> {
        Ok(self.try_get::<Option<i64>, _>(column)?.and_then(Timestamp::from_timestamp_millis))
    }

    fn optional_json<T: serde::de::DeserializeOwned>(&self, column: &'static str) -> Result<Option<T>> {
        let text: Option<&str> = self.try_get(column)?;
        text.map(serde_json::from_str).transpose().map_err(|error| unreadable(column, error))
    }
}

fn unreadable(column: &'static str, cause: impl ToString) -> StoreError {
    StoreError::Unreadable { column, cause: cause.to_string() }
}

pub fn millis(time: Option<Timestamp>) -> Option<i64> {
    time.map(|time| time.timestamp_millis())
}

/// With `prefix` as the lower bound, this upper bound finds what starts with it through an index.
pub fn after_prefix(prefix: &str) -> String {
    format!("{prefix}{}", char::MAX)
}
