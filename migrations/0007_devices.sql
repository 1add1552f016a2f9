-- One row. A link in a notification names it, so that only a device paired with this very inbox acts on the link.
CREATE TABLE inbox_identity (id TEXT NOT NULL) STRICT;
INSERT INTO inbox_identity VALUES (lower(hex(randomblob(12))));

CREATE TABLE devices (
    id              TEXT PRIMARY KEY,
    name            TEXT NOT NULL UNIQUE,
    credential_hash BLOB NOT NULL UNIQUE,
    paired_at       INTEGER NOT NULL,
    last_used_at    INTEGER NOT NULL,
    subscription    TEXT -- JSON, for Web Push
) STRICT;

-- What a phone has been told of and has yet to be told the end of. Here and below, no device means ntfy, and the
-- request may be a linked inbox's.
CREATE TABLE pushes (
    request_id TEXT NOT NULL,
    device_id  TEXT REFERENCES devices ON DELETE CASCADE,
    -- It has no notification of its own, only a share in one that counts several.
    folded     INTEGER NOT NULL
) STRICT;
CREATE INDEX pushes_by_request ON pushes (request_id);

-- The buttons of those notifications.
CREATE TABLE push_tokens (
    hash       BLOB PRIMARY KEY,
    request_id TEXT NOT NULL,
    device_id  TEXT REFERENCES devices ON DELETE CASCADE,
    response   TEXT NOT NULL, -- JSON
    used       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX push_tokens_by_request ON push_tokens (request_id);
