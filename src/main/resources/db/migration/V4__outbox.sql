-- Events that the receiver has not yet accepted. Times are epoch milliseconds.
create table outbox (
    id          text primary key,
    -- Exactly what is signed and sent.
    body        text not null,
    -- Raised by each claim, so that only one replica makes each try.
    tries       integer not null default 0,
    -- Null once the tries have run out.
    next_try_at bigint
);
create index outbox_due on outbox (next_try_at, id) where next_try_at is not null;
