-- wait_millis and send_by are set for every payment that was ordered with pay_at or wait_up_to.
alter table payments add column pay_at bigint;
alter table payments add column wait_millis bigint;
alter table payments add column send_by bigint;
-- When it is next tried. It is set only while the status is 'scheduled'.
alter table payments add column due_at bigint;
-- When it last left the schedule to be sent.
alter table payments add column released_at bigint;
-- Raised when the provider's idempotency keys for it are used up.
alter table payments add column generation integer not null default 0;

create index payments_scheduled on payments (due_at) where due_at is not null;
create index payments_scheduled_by_caller on payments (caller, due_at, id) where due_at is not null;
create index payments_scheduled_by_deadline on payments (send_by) where due_at is not null;
create index payments_scheduled_by_similarity on payments (similarity_key, coalesce(released_at, send_by))
    where send_by is not null;

alter table workflow_steps add column first_failed_at bigint;
alter table workflows add column rollback_requested integer not null default 0;
update workflows set rollback_requested = 1
where id in (select workflow_id from workflow_events where event like '%"type":"refund_requested"%');
