-- Where CAM posts its events. There is a row only while CAM is connected.
CREATE TABLE cam_gateway (
    only_row   INTEGER PRIMARY KEY CHECK (only_row = 1),
    port       INTEGER NOT NULL,
    token_hash BLOB NOT NULL
);

-- The last that CAM saw of an agent's terminal, for Logs once the pane is gone.
CREATE TABLE cam_output (
    agent_id TEXT PRIMARY KEY,
    text     TEXT NOT NULL,
    at       INTEGER NOT NULL
);
