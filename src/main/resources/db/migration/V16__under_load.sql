-- A row holds its events either as JSON in events, or compressed here. StoredEvents describes the format.
alter table run_events add column compressed bytea;

-- Set on a shared run: how many requests it stands for.
alter table runs add column requests bigint;
alter table run_firings add column times bigint not null default 1;

create index workflows_due_by_caller on workflows (caller, due_at, id) where due_at is not null;

create index payee_names_by_payee on payee_names (payee_id);
create index payee_names_by_start on payee_names (substr(name_key, 1, 24));

-- The sandbox's calls are counted in several rows, so that two payments seldom wait for the same one.
create table sandbox_calls (
    slot  integer primary key,
    calls bigint not null
);
insert into sandbox_calls (slot, calls) select 0, calls from sandbox_state;

-- Names the place where the database last ran. A restored copy is somewhere else.
alter table installation add column location text;
-- Set from a restore until an operator releases the waiting work.
alter table installation add column held_since bigint;
