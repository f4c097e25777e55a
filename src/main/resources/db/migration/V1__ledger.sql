-- SQLite and PostgreSQL both run this. Times are epoch milliseconds, and amounts are minor units.

-- One row: the provider and mode that this database's payments belong to.
create table installation (
    id       integer primary key check (id = 1),
    provider text not null,
    mode     text not null
);

create table payments (
    id                 text primary key,
    run_id             text not null unique,
    caller             text not null,
    kind               text not null,
    status             text not null,
    amount_minor       bigint not null check (amount_minor > 0),
    currency           text not null,
    payee              text,
    destination        text,
    customer           text not null,
    payment_method     text not null,
    refund_of          text,
    charge_provider_id text,
    reference          text,
    reference_hash     text,
    key_hash           text,
    fingerprint        text,
    decided_by         text not null,
    created_at         bigint not null,
    provider_id        text,
    code               text,
    -- Succeeded and pending refunds.
    refunded_minor     bigint not null default 0 check (refunded_minor >= 0),
    -- The day whose total this charge is counted in.
    counted_on         text,
    hold_reason        text,
    expires_at         bigint,
    reviewed_by        text,
    review_reason      text,
    reviewed_at        bigint,
    -- Set before the call that can move money. While it is null, none has moved.
    sent_at            bigint,
    attempt_until      bigint,
    next_check_at      bigint,
    -- When a webhook spoke of it, if no look-up has begun since. An answer that was already under way may be stale.
    prompted_at        bigint,
    checks             integer not null default 0,
    flagged            integer not null default 0,
    -- Raised by whoever takes the payment over, so that the earlier owner can no longer send it or call it unpaid.
    version            integer not null default 0
);
create index payments_by_caller on payments (caller, id);
-- Most payments succeed, and are found without these. A query must repeat the condition to use them.
create index payments_by_status on payments (status, id) where status <> 'succeeded';
create index payments_by_caller_status on payments (caller, status, id) where status <> 'succeeded';
create index payments_flagged on payments (id) where flagged = 1;
create index payments_by_reference on payments (reference_hash, id) where reference_hash is not null;
create index payments_by_payee on payments (caller, payee, id) where payee is not null;
create index payments_by_payee_status on payments (caller, payee, status, id)
    where payee is not null and status <> 'succeeded';
create index payments_due on payments (next_check_at) where next_check_at is not null;

-- claimed_until is set while the run is still deciding. Without it, the run has a payment or was paused.
create table idempotency_keys (
    key_hash      text primary key,
    fingerprint   text not null,
    run_id        text not null,
    claimed_until bigint
);
create index idempotency_keys_claimed on idempotency_keys (claimed_until) where claimed_until is not null;

create table held_references (
    caller         text not null,
    reference_hash text not null,
    run_id         text not null,
    payment_id     text,
    primary key (caller, reference_hash)
);

create table daily_totals (
    caller       text not null,
    currency     text not null,
    utc_day      text not null,
    amount_minor bigint not null,
    primary key (caller, currency, utc_day)
);

-- goal and decision hold users' text, and become null when the retention period ends.
create table runs (
    id          text primary key,
    parent_id   text,
    caller      text not null,
    entrance    text not null,
    outcome     text not null,
    payment_id  text,
    goal        text,
    decision    text,
    cost_usd    text not null,
    tokens      bigint not null,
    trace_id    text,
    key_hash    text,
    fingerprint text,
    resumes     integer not null,
    created_at  bigint not null,
    expires_at  bigint
);
create index runs_by_caller on runs (caller, id);
create index runs_by_outcome on runs (outcome, id) where outcome <> 'succeeded';
create index runs_by_caller_outcome on runs (caller, outcome, id) where outcome <> 'succeeded';
create index runs_paused on runs (expires_at) where expires_at is not null;
create index runs_with_text on runs (created_at) where goal is not null;

-- One row for each commit, holding that commit's events as a JSON array.
create table run_events (
    run_id  text not null,
    id      text not null,
    events  text not null,
    -- How many rows the run already had. Ids alone give no order, since replicas' clocks differ.
    earlier integer not null default 0,
    primary key (run_id, id)
);

-- Each brake or circuit that fired in a run. It holds no text, so it outlives retention.
create table run_firings (
    breaker    text not null,
    run_id     text not null,
    cause      text not null,
    caller     text not null,
    created_at bigint not null,
    primary key (breaker, run_id)
);
create index run_firings_by_caller on run_firings (caller, breaker, run_id);

-- The settings that runs were decided under, by the hash of their JSON.
create table policies (
    id     text primary key,
    policy text not null
);

create table payees (
    id      text primary key,
    name    text not null,
    aliases text not null,
    account text not null
);

create table payee_names (
    name_key text not null,
    payee_id text not null,
    primary key (name_key, payee_id)
);

-- caller is empty when the tool is off for everyone.
create table disabled_tools (
    name   text not null,
    caller text not null,
    primary key (name, caller)
);

-- payee is empty for the merchant.
create table risk_scores (
    caller    text not null,
    payee     text not null,
    score     text not null,
    scored_at bigint not null,
    primary key (caller, payee)
);
