-- A caller's daily totals are the usage of a budget.
insert into budget_usage (usage_id, spender, holder, period_start, amount_minor, payments)
select 'per_day ' || kind || ' ' || currency, '', caller, counted_at / 86400000 * 86400000, sum(amount_minor), 0
from payments where origin is null and status in ('pending', 'succeeded')
group by kind, currency, caller, counted_at / 86400000;
drop table daily_totals;
drop table daily_refund_totals;
alter table payments drop column counted_on;

update payments set flag_reason = case when status = 'pending' then 'no_answer' else 'changed' end
where flagged = 1 and flag_reason is null;

-- Lists are in the order of created_at and id.
drop index payments_by_caller;
drop index payments_by_status;
drop index payments_by_caller_status;
drop index payments_by_payee;
drop index payments_by_payee_status;
drop index payments_by_payee_alone;
drop index payments_by_customer;
drop index payments_by_amount;
drop index payments_by_invoice_number;
drop index payments_flagged;
drop index payments_refunds;
drop index payments_refunds_by_caller;
drop index payments_settled_late;
create index payments_by_time on payments (created_at, id);
create index payments_by_caller on payments (caller, created_at, id);
create index payments_by_customer on payments (customer, created_at, id);
create index payments_by_payee on payments (payee, created_at, id) where payee is not null;
create index payments_by_invoice_number on payments (lower(invoice_number), created_at, id) where invoice_number is not null;
create index payments_refunds on payments (created_at, id) where refund_of is not null;
create index payments_refunds_by_caller on payments (caller, created_at, id) where refund_of is not null;
create index payments_flagged on payments (flagged, created_at, id) where flagged = 1;
-- Most payments succeed, and are found without these. A query must repeat the condition to use them.
create index payments_by_status on payments (status, created_at, id) where status <> 'succeeded';
create index payments_by_payee_status on payments (payee, status, created_at, id)
    where payee is not null and status <> 'succeeded';
create index payments_by_caller_status on payments (caller, status, created_at, id) where status <> 'succeeded';
