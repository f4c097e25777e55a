-- A payee that has only a bank account has an empty account.
alter table payees add column iban text;
alter table payees add column holder text;
alter table payees add column bic text;
alter table payees add column iban_set_at bigint;
alter table payees add column iban_set_by text;

-- holder is set on a bank payment, and on no other. Its destination is the payee's IBAN, and its payment_method is ours.
-- The provider is never asked about such a payment.
alter table payments add column holder text check (holder is null or next_check_at is null);
alter table payments add column bic text;
alter table payments add column remittance text;
-- The one file that may pay it. It is null while the payment is queued.
alter table payments add column bank_file text;
alter table payments add column bank_accepted integer not null default 0;
alter table payments add column batch_id text;
create index payments_by_bank on payments (status, amount_minor) where holder is not null;
create index payments_by_batch on payments (batch_id) where batch_id is not null;

create table bank_files (
    id               text primary key,
    iban             text    not null,
    payments         integer not null,
    total_minor      bigint  not null,
    created_at       bigint  not null,
    created_by       text    not null,
    -- When its open payments are flagged. It is null once that is done.
    overdue_at       bigint,
    -- When a report first showed that the bank has it.
    reported_at      bigint,
    withdrawn_by     text,
    withdrawn_reason text,
    withdrawn_at     bigint,
    content          bytea   not null
);
create index bank_files_overdue on bank_files (overdue_at) where overdue_at is not null;

-- A payment stays listed under a file that was withdrawn.
create table bank_file_payments (
    file_id    text not null,
    payment_id text not null,
    primary key (file_id, payment_id)
);
create index bank_file_payments_by_payment on bank_file_payments (payment_id);

-- What the bank has reported about a payment or a file. Each fact is stored once, however many reports repeat it.
create table bank_facts (
    subject      text   not null,
    kind         text   not null,
    occurrence   text   not null,
    amount_minor bigint,
    payments     integer,
    iban         text,
    imported_at  bigint not null,
    primary key (subject, kind, occurrence)
);
create index bank_facts_lost on bank_facts (imported_at) where kind = 'lost';

-- lines is JSON. It holds each row as it was read, with its problems and its payment's id.
create table batches (
    id           text primary key,
    caller       text   not null,
    created_at   bigint not null,
    submitted_at bigint,
    remind_at    bigint,
    delete_at    bigint not null,
    lines        text   not null
);
create index batches_by_caller on batches (caller, id);
create index batches_to_remind on batches (remind_at) where remind_at is not null;
create index batches_to_delete on batches (delete_at);

-- expires_at is set until a payment has the document. From then on it is kept for as long as that payment's run.
create table documents (
    sha256     text primary key,
    caller     text    not null,
    created_at bigint  not null,
    expires_at bigint,
    media_type text    not null,
    bytes      integer not null,
    words      text    not null,
    content    bytea   not null
);
create index documents_by_caller on documents (caller, created_at, bytes);
create index documents_to_delete on documents (expires_at) where expires_at is not null;
