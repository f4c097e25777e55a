create index payments_by_payee_alone on payments (payee, id) where payee is not null;
create index payments_by_customer on payments (customer, id);
create index payments_by_amount on payments (amount_minor, id);
create index payments_by_invoice_number on payments (lower(invoice_number), id) where invoice_number is not null;
create index payments_refunds on payments (id) where refund_of is not null;
create index payments_refunds_by_caller on payments (caller, id) where refund_of is not null;
create index payments_refunds_by_charge on payments (refund_of, id) where refund_of is not null;
-- Most payments settle within the hour, and are found by their ids.
create index payments_settled_late on payments (settled_at, id) where settled_at - created_at > 3600000;

-- The reference, the invoice number and the memo, in lower case and without accents. The next migration indexes it.
alter table payments add column search_text text;
