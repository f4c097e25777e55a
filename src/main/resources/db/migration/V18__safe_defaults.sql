-- When its amount was let through. While it waits, this is when it is due.
alter table payments add column counted_at bigint not null default 0;
-- When it took a place in the budgets that count payments. Null if it has none.
alter table payments add column admitted_at bigint;
update payments
set counted_at = coalesce(
        released_at,
        case when status in ('scheduled', 'awaiting_approval') then send_by - wait_millis end,
        case when hold_reason is not null then reviewed_at end,
        created_at),
    admitted_at = case when status in ('pending', 'succeeded') and origin is null
        then coalesce(released_at, case when hold_reason is not null then reviewed_at end, created_at) end;

drop index payments_by_similarity;
drop index payments_held_by_similarity;
drop index payments_scheduled_by_similarity;
create index payments_by_similarity on payments (similarity_key, counted_at, id) where similarity_key is not null;
create index payments_waiting_by_similarity on payments (similarity_key, counted_at)
    where status in ('awaiting_approval', 'scheduled');
create index payments_declined on payments (caller, customer, payment_method, settled_at) where status = 'declined';

-- dispute_lost is 1 only if the debt is unpaid again: all of the charge was lost, and no payee has kept the money.
insert into held_references (caller, reference_hash, run_id, payment_id)
select caller, reference_hash, run_id, id from payments
where dispute_lost = 1 and reference_hash is not null and (destination is not null or disputed_minor < amount_minor)
on conflict (caller, reference_hash) do nothing;
update payments set dispute_lost = 0
where dispute_lost = 1 and (destination is not null or disputed_minor < amount_minor);

-- usage_id names a budget's rows in budget_usage and budget_alerts. A row with counted_through binds nobody. It is a
-- draft whose payments have been counted up to that id.
alter table budgets add column usage_id text;
alter table budgets add column counted_through text;
update budgets set usage_id = id;
alter table budget_alerts rename column budget_id to usage_id;

-- holder is a caller, a payee, or empty when the allowance is shared. spender is empty for the total of all callers.
-- A calendar window has one period. A rolling window is the sum of a thousand short ones.
create table budget_totals (
    usage_id     text not null,
    spender      text not null,
    holder       text not null,
    period_start bigint not null,
    amount_minor bigint not null,
    payments     bigint not null,
    primary key (usage_id, spender, holder, period_start)
);
insert into budget_totals (usage_id, spender, holder, period_start, amount_minor, payments)
select budget_id, '', holder, period_start, amount_minor, payments from budget_usage;
drop table budget_usage;
alter table budget_totals rename to budget_usage;

-- This and account_set_at are cleared when someone else approves a payment to the account.
alter table payees add column account_set_by text;
update payees set account_set_by = (
    select actor from audit_entries
    where subject_type = 'payee' and subject_id = payees.id and created_at >= payees.account_set_at
    order by audit_entries.id limit 1);
create index payee_identifiers_by_value on payee_identifiers (identifier);

-- 1 if its caller was suspended while it was open, so that each further step needs approval.
alter table workflows add column needs_approval integer not null default 0;
create index workflows_open on workflows (caller) where ended_at is null;

-- The secret identifies this installation at the provider. An older database takes a value that its backups have too.
alter table installation add column secret text;
alter table installation add column identified_at bigint;
-- The ledger is known to have every payment that was made before this time.
alter table installation add column complete_until bigint;
update installation
set secret = (select min(id) from payments where origin is null),
    complete_until = (select max(created_at) from payments);
-- Raised by each commit on SQLite.
alter table installation add column revision bigint not null default 0;
-- When a process started that has not yet learnt from the provider whether the ledger is complete.
alter table installation add column unchecked_since bigint;
-- JSON. What was imported during the latest restore's hold.
alter table installation add column import_report text;
-- The time during which scheduled payments have been queuing for a provider that is up.
alter table installation add column queue_since bigint;
alter table installation add column queue_until bigint;
