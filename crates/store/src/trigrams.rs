//! Finds a word through the search index, which holds each run of three characters.
//!
//! A shorter word, as most are in Chinese, is found through the trigrams that start with it.

use sqlx::SqlitePool;

use crate::{Result, columns::after_prefix};

/// Ends each indexed text, so that its last two characters start a trigram too.
pub(crate) const PADDING: &str = "\n\n";
/// A word that starts more than this is common, and reading entries soon fills a page.
const MOST_TRIGRAMS: u32 = 32;

/// Each step seeks past a trigram: `>` would walk through all of its occurrences.
const STARTING_WITH: &str = "
    WITH RECURSIVE found (trigram) AS (
        SELECT (SELECT term FROM history_trigrams WHERE term >= ?1 AND term <= ?2 LIMIT 1)
        UNION ALL
        SELECT (SELECT term FROM history_trigrams WHERE term >= trigram || char(1) AND term <= ?2 LIMIT 1)
        FROM found WHERE trigram IS NOT NULL LIMIT ?3)
    SELECT trigram FROM found WHERE trigram IS NOT NULL";

pub(crate) enum Lookup {
    /// An FTS5 expression for the entries that have the word.
    Match(String),
    /// The index is no help.
    Scan,
    Nowhere,
}

pub(crate) async fn look_up(db: &SqlitePool, word: &str) -> Result<Lookup> {
    if word.chars().count() >= 3 {
        return Ok(Lookup::Match(quoted(word)));
    }
    // The index folds letter case by tables of its own, which agree with ours only in ASCII.
    if word.chars().any(|letter| !letter.is_ascii() && (letter.is_lowercase() || letter.is_uppercase())) {
        return Ok(Lookup::Scan);
    }
    let start = word.to_ascii_lowercase();
    let query = sqlx::query_scalar(STARTING_WITH).bind(&start).bind(after_prefix(&start)).bind(MOST_TRIGRAMS + 1);
    let trigrams: Vec<String> = query.fetch_all(db).await?;
    let phrases: Vec<String> = trigrams.iter().map(|trigram| quoted(trigram)).collect();
    Ok(match phrases.len() {
        0 => Lookup::Nowhere,
        count if count > MOST_TRIGRAMS as usize => Lookup::Scan,
        _ => Lookup::Match(format!("({})", phrases.join(" OR "))),
    })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
