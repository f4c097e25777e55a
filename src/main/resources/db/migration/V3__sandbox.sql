-- The sandbox provider's own books. Nothing here refers to the ledger: the two meet only through the provider port.

create table sandbox_state (
    id    integer primary key check (id = 1),
    mode  text   not null,
    calls bigint not null
);

insert into sandbox_state (id, mode, calls) values (1, 'up', 0);

create table sandbox_entries (
    id             text primary key,
    payment_id     text   not null,
    kind           text   not null,
    amount_minor   bigint not null,
    currency       text   not null,
    customer       text   not null,
    payment_method text   not null,
    destination    text,
    charge_id      text,
    tags           text   not null,
    state          text   not null,
    code           text,
    created_at     bigint not null
);

create index sandbox_entries_by_time on sandbox_entries (created_at);
create index sandbox_refunds_by_charge on sandbox_entries (charge_id) where charge_id is not null;
