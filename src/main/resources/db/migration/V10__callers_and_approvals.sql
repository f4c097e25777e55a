-- Callers that were made through the API. definition is JSON, and is null once the caller is deleted.
create table callers (
    name       text primary key,
    definition text
);

create table caller_keys (
    id         text primary key,
    caller     text not null,
    key_hash   text not null unique,
    created_at bigint not null
);

-- For callers from the settings too.
create table caller_suspensions (
    caller       text primary key,
    suspended_by text not null,
    reason       text not null,
    suspended_at bigint not null
);

-- One row, which changes whenever any of the three tables above does.
create table callers_version (
    id      integer primary key check (id = 1),
    version text not null
);
insert into callers_version (id, version) values (1, 'first');

-- A caller's refunds have a daily total of their own.
create table daily_refund_totals (
    caller       text not null,
    currency     text not null,
    utc_day      text not null,
    amount_minor bigint not null,
    primary key (caller, currency, utc_day)
);

-- When the payee got its present account. It is null for a payee from before this column.
alter table payees add column account_set_at bigint;

-- The last approval is in reviewed_by. The earlier one, if two are needed, is here.
alter table payments add column approvals_needed integer;
alter table payments add column first_approved_by text;
alter table payments add column first_approval_reason text;
alter table payments add column first_approved_at bigint;
alter table payments add column reminded_at bigint;

alter table outbox add column channel text not null default 'webhook';
