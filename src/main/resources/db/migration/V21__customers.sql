alter table payments add column customer_name text;
-- The merchant's order number. Unlike a reference, it may be on several charges.
alter table payments add column order_number text;
-- JSON. What the caller gave the provider to keep.
alter table payments add column metadata text;
alter table payments add column refund_reason text;
-- 1 on a refund that its caller chose not to take back from the payee.
alter table payments add column keeps_transfer integer not null default 0;
-- 1 on a charge that its caller adopted in order to refund it.
alter table payments add column self_adopted integer not null default 0;
alter table payments add column token_id text;
create index payments_by_order on payments (lower(order_number)) where order_number is not null;
create index payments_by_token on payments (token_id) where token_id is not null;

-- parent_hash is the hash of the API key that made the token. scope is JSON, and names the customer.
create table tokens (
    id          text primary key,
    key_hash    text   not null unique,
    caller      text   not null,
    parent_hash text,
    scope       text   not null,
    max_minor   bigint,
    currency    text,
    expires_at  bigint not null
);
create index tokens_by_caller on tokens (caller, expires_at);

create index sandbox_outside_charges on sandbox_entries (created_at) where payment_id = 'outside';
