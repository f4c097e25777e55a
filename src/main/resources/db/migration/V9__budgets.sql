-- callers and payees are JSON arrays. Null means all.
create table budgets (
    id            text primary key,
    callers       text,
    payees        text,
    each_of       text,
    kind          text not null,
    currency      text,
    time_window   text not null,
    time_zone     text not null,
    max_minor     bigint,
    max_count     bigint,
    when_exceeded text not null
);

-- What pending and succeeded payments have used. holder is a caller, a payee, or empty when the budget is shared.
-- A calendar window has one period. A rolling window is the sum of a thousand short ones.
create table budget_usage (
    budget_id    text not null,
    holder       text not null,
    period_start bigint not null,
    amount_minor bigint not null,
    payments     bigint not null,
    primary key (budget_id, holder, period_start)
);

-- Keeps each kind of budget event to one in a window.
create table budget_alerts (
    budget_id text not null,
    holder    text not null,
    topic     text not null,
    sent_at   bigint not null,
    primary key (budget_id, holder, topic)
);

alter table payments add column memo text;
alter table payments add column invoice_number text;
-- A hash of the payee and the invoice number, less its case, spaces and punctuation.
alter table payments add column invoice_hash text;
-- Payments that could be copies of each other have the same hash, followed by which labels each carries.
alter table payments add column similarity_key text;
alter table payments add column similar_to text;
create index payments_by_invoice on payments (invoice_hash) where invoice_hash is not null;
create index payments_by_similarity on payments (similarity_key, id) where similarity_key is not null;
create index payments_held_by_similarity on payments (similarity_key, coalesce(reviewed_at, expires_at))
    where hold_reason is not null;
