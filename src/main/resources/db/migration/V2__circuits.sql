-- Where each circuit stands, for the whole fleet. A circuit with no row is closed. Times are epoch milliseconds.
CREATE TABLE circuits (
    name     TEXT PRIMARY KEY,
    version  BIGINT NOT NULL,
    phase    TEXT NOT NULL CHECK (phase IN ('closed', 'open', 'trial', 'forced')),
    since_ms BIGINT NOT NULL,
    -- The end of the cooldown when open, and of the lease during a trial.
    until_ms BIGINT NOT NULL,
    failures INTEGER NOT NULL
);
