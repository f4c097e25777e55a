-- What has changed about a payment's money since it succeeded. Rows are only ever added, so a past month keeps its totals.
-- A payment that turns out unpaid gets two: its amount at the time when it moved, and the opposite when it came back.
create table payment_adjustments (
    payment_id      text   not null,
    moved_at        bigint not null,
    paid_minor      bigint not null,
    withdrawn_minor bigint not null
);
create index payment_adjustments_by_time on payment_adjustments (moved_at);
create index payment_adjustments_by_payment on payment_adjustments (payment_id);

create index payments_by_settlement on payments (settled_at) where status = 'succeeded';
create index payments_disputed on payments (created_at, id) where disputes is not null;

-- The review is also that of a rejection, a withdrawal or a resolution.
alter table payments add column approved_by text;
alter table payments add column approved_at bigint;
update payments set approved_by = reviewed_by, approved_at = reviewed_at
where hold_reason is not null and reviewed_by is not null
  and coalesce(code, '') not in ('rejected', 'withdrawn') and reviewed_at <> coalesce(resolved_at, 0);

-- Every name that a payee has ever had, for finding its payments.
create table payee_search (
    payee_id text not null,
    name_key text not null,
    primary key (payee_id, name_key)
);
insert into payee_search (payee_id, name_key) select payee_id, name_key from payee_names;

alter table runs add column search_text text;
