-- What an agent printed last before it failed, and how much its source says a notice matters.
ALTER TABLE notices ADD COLUMN output TEXT;
ALTER TABLE notices ADD COLUMN risk TEXT;
