CREATE TABLE rooms (
    id         TEXT PRIMARY KEY,
    topic      TEXT NOT NULL,
    goal       TEXT NOT NULL,
    host_hash  TEXT NOT NULL,
    -- The guest's token follows from the invite code, so this checks both.
    guest_hash TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    is_closed  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX open_rooms_by_age ON rooms (created_at) WHERE NOT is_closed;

CREATE TABLE entries (
    room_id         TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    id              INTEGER NOT NULL,
    role            TEXT NOT NULL,
    kind            TEXT NOT NULL,
    text            TEXT NOT NULL,
    ts              INTEGER NOT NULL,
    idempotency_key TEXT,
    PRIMARY KEY (room_id, id),
    UNIQUE (room_id, role, idempotency_key)
) STRICT;
