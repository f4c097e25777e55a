-- 'outside' for a refund that was made elsewhere, and 'adopted' for an older charge. Null if this service sent it.
alter table payments add column origin text;
-- 1 once the provider has said that it is working on the payment.
alter table payments add column processing integer not null default 0;
alter table payments add column flag_reason text;
-- A JSON array. disputed_minor is what those disputes have taken back.
alter table payments add column disputes text;
alter table payments add column disputed_minor bigint not null default 0;
alter table payments add column dispute_lost integer not null default 0;
alter table payments add column on_behalf_of text;
alter table payments add column fee_minor bigint;

-- Earlier releases did not store when a payment ended, so it gets the time of the last thing that was done to it.
alter table payments add column settled_at bigint;
update payments
set settled_at = case
    when code = 'expired' then coalesce(expires_at, created_at)
    when reviewed_at > coalesce(sent_at, 0) then reviewed_at
    else coalesce(resolved_at, sent_at, created_at) end
where status not in ('pending', 'awaiting_approval');

-- Earlier releases flagged a slow bank debit and stopped asking about it. It is now asked about again.
update payments set flag_reason = 'no_answer', next_check_at = coalesce(next_check_at, created_at)
where flagged = 1 and status = 'pending' and next_check_at is null;

create index payments_by_provider_id on payments (provider_id) where provider_id is not null;

-- The charges whose refunds and disputes are to be read from the provider.
create table follow_ups (
    payment_id text primary key,
    due_at     bigint not null,
    -- Names the one reading whose disputes may be stored.
    claim      text
);
create index follow_ups_due on follow_ups (due_at);

-- Work that one replica at a time does on a schedule. state is JSON.
create table jobs (
    name   text primary key,
    due_at bigint not null,
    state  text
);

alter table payees add column on_behalf_of integer not null default 0;
-- JSON.
alter table payees add column application_fee text;

create table sandbox_disputes (
    id           text primary key,
    charge_id    text   not null,
    status       text   not null,
    amount_minor bigint not null,
    currency     text   not null,
    reason       text   not null,
    created_at   bigint not null
);
