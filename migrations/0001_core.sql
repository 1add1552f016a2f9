-- Times are milliseconds since the Unix epoch. Columns marked JSON hold a type of the model crate.

CREATE TABLE sessions (
    key             TEXT PRIMARY KEY,
    session_id      TEXT NOT NULL,
    agent           TEXT NOT NULL,
    agent_name      TEXT NOT NULL,
    title           TEXT,
    status          TEXT NOT NULL,
    cwd             TEXT,
    project         TEXT,
    branch          TEXT,
    mode            TEXT,
    unattended      INTEGER NOT NULL,
    last_message    TEXT,
    turn_ended_at   INTEGER,
    started_at      INTEGER NOT NULL,
    last_seen_at    INTEGER NOT NULL,
    transcript_path TEXT,
    pid             INTEGER,
    process_started INTEGER,
    environment     TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX sessions_by_id ON sessions (session_id);
CREATE INDEX sessions_by_recency ON sessions (status = 'ended', last_seen_at DESC);
CREATE INDEX sessions_awaiting_a_prompt ON sessions (turn_ended_at) WHERE turn_ended_at IS NOT NULL;

-- Every process that a session has named. An agent cannot shed its identity by reporting another one.
CREATE TABLE session_processes (
    pid         INTEGER NOT NULL,
    started     INTEGER NOT NULL,
    session_key TEXT NOT NULL,
    PRIMARY KEY (pid, started, session_key)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER sessions_keep_their_processes AFTER INSERT ON sessions WHEN new.pid IS NOT NULL BEGIN
    INSERT OR IGNORE INTO session_processes VALUES (new.pid, new.process_started, new.key);
END;

CREATE TABLE requests (
    seq            INTEGER PRIMARY KEY,
    id             TEXT NOT NULL UNIQUE,
    kind           TEXT NOT NULL,
    state          TEXT NOT NULL,
    subject_kind   TEXT NOT NULL,
    summary        TEXT NOT NULL,
    summary_is_cut INTEGER NOT NULL,
    summary_focus  INTEGER NOT NULL,
    question_count INTEGER NOT NULL,
    risk           TEXT,
    judging        INTEGER NOT NULL,
    signature      TEXT,
    created_at     INTEGER NOT NULL,
    expires_at     INTEGER,
    agent          TEXT,
    asker          TEXT NOT NULL,
    session_id     TEXT,
    session_key    TEXT,
    subagent       TEXT,
    project        TEXT,
    cwd            TEXT,
    branch         TEXT,
    action         TEXT,
    surface        TEXT,
    requester      TEXT,
    call_id        TEXT,
    cancel_reason  TEXT,
    decided_at     INTEGER,
    decided_by     TEXT, -- JSON
    delivered_at   INTEGER,
    response       TEXT, -- JSON
    result         TEXT, -- JSON
    -- Last, so that reading a list never walks through a large input.
    body           TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX requests_by_state ON requests (state);
CREATE INDEX requests_by_session ON requests (session_key, call_id);
CREATE INDEX requests_decided_by_the_person ON requests (signature) WHERE decided_by ->> 'kind' = 'person';
CREATE INDEX requests_open_by_session ON requests (session_key) WHERE state = 'open';

CREATE TABLE history (
    seq        INTEGER PRIMARY KEY AUTOINCREMENT,
    at         INTEGER NOT NULL,
    event      TEXT NOT NULL,
    actor      TEXT NOT NULL, -- JSON
    note       TEXT,
    request_id TEXT,
    action     TEXT,
    -- Set on the entries that the History screen lists; the others appear in their request's timeline.
    summary    TEXT
) STRICT;
CREATE INDEX history_by_request ON history (request_id);

CREATE TRIGGER history_is_append_only BEFORE UPDATE ON history BEGIN
    SELECT RAISE(ABORT, 'history is append-only');
END;

-- Trigrams match any part of a word or path, and Chinese, which has no spaces to split on.
CREATE VIRTUAL TABLE history_search USING fts5(text, tokenize = 'trigram');

CREATE TRIGGER history_is_forgotten AFTER DELETE ON history WHEN old.summary IS NOT NULL BEGIN
    DELETE FROM history_search WHERE rowid = old.seq;
END;

CREATE TABLE notices (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    title       TEXT NOT NULL,
    body        TEXT,
    source      TEXT,
    project     TEXT,
    session_key TEXT,
    request_id  TEXT,
    created_at  INTEGER NOT NULL,
    dismissed   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notices_showing ON notices (seq) WHERE NOT dismissed;

CREATE TABLE grants (
    id           TEXT PRIMARY KEY,
    offer        TEXT NOT NULL, -- JSON
    tool         TEXT NOT NULL,
    matcher      TEXT NOT NULL,
    holder       TEXT NOT NULL,
    holder_label TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    expires_at   INTEGER,
    uses         INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

-- Only what differs from an action's default.
CREATE TABLE policies (
    action  TEXT NOT NULL,
    surface TEXT NOT NULL,
    policy  TEXT NOT NULL,
    PRIMARY KEY (action, surface)
) STRICT;
