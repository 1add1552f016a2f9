-- Times that the core notes for itself, such as up to when it has trusted the clock.
CREATE TABLE marks (
    name TEXT PRIMARY KEY,
    at   INTEGER NOT NULL
) STRICT;
