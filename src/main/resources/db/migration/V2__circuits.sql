-- Where each circuit stands, for the whole fleet. A circuit with no row is closed. Times are epoch milliseconds.
create table circuits (
    name     text primary key,
    version  bigint not null,
    phase    text not null check (phase in ('closed', 'open', 'trial', 'forced')),
    since_ms bigint not null,
    -- The end of the cooldown when open, and of the lease during a trial.
    until_ms bigint not null,
    failures integer not null
);
