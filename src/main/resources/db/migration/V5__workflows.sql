-- SQLite and PostgreSQL both run this. Whoever changes a workflow or its steps first locks its row here.
create table workflows (
    id           text primary key,
    caller       text not null,
    key_hash     text unique,
    fingerprint  text not null,
    max_cost_usd text not null,
    max_tokens   bigint not null,
    created_at   bigint not null,
    cancelled    integer not null default 0,
    -- Names the one turn of one worker that may commit a payment for this workflow.
    claim        text,
    -- When a step may next be started. Under a claim, that is when the claim may be taken over.
    due_at       bigint,
    paused_since bigint,
    ended_at     bigint,
    has_text     integer not null default 1
);
create index workflows_by_caller on workflows (caller, id);
create index workflows_due on workflows (due_at) where due_at is not null;
create index workflows_with_text on workflows (ended_at) where has_text = 1;

-- request and message hold users' text, and become null when the retention period ends.
create table workflow_steps (
    workflow_id     text not null,
    id              text not null,
    ordinal         integer not null,
    after_ids       text not null,
    request         text,
    status          text not null,
    -- Written by the very commit that creates the step's payment.
    run_id          text,
    message         text,
    skipped_because text,
    primary key (workflow_id, id)
);
create index workflow_steps_running on workflow_steps (workflow_id) where status = 'running';

create table workflow_events (
    workflow_id text not null,
    ordinal     integer not null,
    event       text not null,
    primary key (workflow_id, ordinal)
);

create index runs_by_parent on runs (parent_id) where parent_id is not null;
