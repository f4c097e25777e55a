-- A JSON array of the payee's VAT numbers, IBANs and the like, as they were entered.
alter table payees add column identifiers text;

-- The same without case, spaces or punctuation, to find the seller of an invoice.
create table payee_identifiers (
    payee_id   text not null,
    identifier text not null,
    primary key (payee_id, identifier)
);
