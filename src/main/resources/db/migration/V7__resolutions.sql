-- The payee's name when the payment was made.
alter table payments add column payee_name text;

-- Who settled it by hand, apart from who approved it.
alter table payments add column resolved_by text;
alter table payments add column resolve_reason text;
alter table payments add column resolved_at bigint;

create index payments_pending_refunds on payments (refund_of) where status = 'pending' and refund_of is not null;
