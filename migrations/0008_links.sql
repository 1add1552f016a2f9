-- Other inboxes, by public key. One may be several of these things at once.
CREATE TABLE peers (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE,
    address      TEXT NOT NULL, -- JSON
    login        TEXT,
    -- This inbox mirrors that one.
    is_machine   INTEGER NOT NULL,
    -- That inbox mirrors this one, and can answer all of its requests.
    is_desk      INTEGER NOT NULL,
    friendship   TEXT,
    last_seen_at INTEGER
) STRICT;

CREATE TABLE shares (
    session_key TEXT NOT NULL,
    friend_id   TEXT NOT NULL REFERENCES peers ON DELETE CASCADE,
    level       TEXT NOT NULL,
    -- Names the session in notices.
    label       TEXT NOT NULL,
    expires_at  INTEGER NOT NULL,
    -- Who answered has been told for the decisions up to this time.
    told_until  INTEGER NOT NULL,
    PRIMARY KEY (session_key, friend_id)
) STRICT;

-- Friend requests and notices that their peer has yet to acknowledge.
CREATE TABLE outbox (
    seq        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    peer_id    TEXT NOT NULL REFERENCES peers ON DELETE CASCADE,
    letter     TEXT NOT NULL, -- JSON
    created_at INTEGER NOT NULL,
    UNIQUE (peer_id, id)
) STRICT;

-- So that a letter whose acknowledgement was lost has no second effect.
CREATE TABLE letters_read (
    peer_id           TEXT NOT NULL,
    id                TEXT NOT NULL,
    is_friend_request INTEGER NOT NULL,
    at                INTEGER NOT NULL,
    PRIMARY KEY (peer_id, id)
) STRICT;
CREATE INDEX letters_read_by_time ON letters_read (at);

-- At most one row: the UDP port that was picked, where peers without a relay look for this inbox.
CREATE TABLE link_port (port INTEGER NOT NULL) STRICT;
