-- This inbox's side of a room. Its token is with the other secrets.
CREATE TABLE rooms (
    key          TEXT PRIMARY KEY, -- the room's id and the role
    is_open      INTEGER NOT NULL,
    last_seen_at INTEGER NOT NULL,
    record       TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX open_rooms ON rooms (key) WHERE is_open;

-- A copy of what its relay holds.
CREATE TABLE room_rows (
    room_key TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    entry    TEXT NOT NULL, -- JSON
    PRIMARY KEY (room_key, id)
) STRICT;
