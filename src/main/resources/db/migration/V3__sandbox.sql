-- The sandbox provider's own books. Nothing here refers to the ledger: the two meet only through the provider port.

CREATE TABLE sandbox_state (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    mode  TEXT   NOT NULL,
    calls BIGINT NOT NULL
);

INSERT INTO sandbox_state (id, mode, calls) VALUES (1, 'UP', 0);

CREATE TABLE sandbox_entries (
    id             TEXT PRIMARY KEY,
    payment_id     TEXT   NOT NULL,
    kind           TEXT   NOT NULL,
    amount_minor   BIGINT NOT NULL,
    currency       TEXT   NOT NULL,
    customer       TEXT   NOT NULL,
    payment_method TEXT   NOT NULL,
    destination    TEXT,
    charge_id      TEXT,
    tags           TEXT   NOT NULL,
    state          TEXT   NOT NULL,
    code           TEXT,
    created_at     BIGINT NOT NULL
);

CREATE INDEX sandbox_entries_by_time ON sandbox_entries (created_at);
CREATE INDEX sandbox_refunds_by_charge ON sandbox_entries (charge_id) WHERE charge_id IS NOT NULL;
