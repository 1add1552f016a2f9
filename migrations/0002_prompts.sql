-- Saved prompts, installed skills, and the files that Sayso wrote for them into the agents' folders.

CREATE TABLE prompts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    key        TEXT NOT NULL UNIQUE, -- the name in lower case
    name       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    deleted_at INTEGER
) STRICT;

CREATE TABLE prompt_versions (
    prompt_id     INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
    version       INTEGER NOT NULL,
    description   TEXT NOT NULL,
    body          TEXT NOT NULL,
    saved_at      INTEGER NOT NULL,
    author        TEXT NOT NULL,
    restored_from INTEGER,
    PRIMARY KEY (prompt_id, version)
) STRICT;

CREATE TABLE skills (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL UNIQUE,
    description  TEXT NOT NULL,
    source       TEXT NOT NULL,
    subfolder    TEXT,
    revision     TEXT,
    git_commit   TEXT,
    version      INTEGER NOT NULL,
    installed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE skill_files (
    skill_id   INTEGER NOT NULL REFERENCES skills ON DELETE CASCADE,
    path       TEXT NOT NULL,
    executable INTEGER NOT NULL,
    content    BLOB NOT NULL,
    PRIMARY KEY (skill_id, path)
) STRICT;

-- A file whose digest is not here was written or changed by someone else.
CREATE TABLE exported_files (
    root      TEXT NOT NULL,
    path      TEXT NOT NULL,
    digest    TEXT NOT NULL,
    project   TEXT,
    prompt_id INTEGER REFERENCES prompts ON DELETE CASCADE,
    skill_id  INTEGER REFERENCES skills ON DELETE CASCADE,
    version   INTEGER NOT NULL,
    PRIMARY KEY (root, path),
    CHECK ((prompt_id IS NULL) != (skill_id IS NULL))
) STRICT;
