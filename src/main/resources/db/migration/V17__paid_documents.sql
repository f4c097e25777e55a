-- The SHA-256 of the document that a charge pays. The same file is never paid twice.
alter table payments add column document_hash text;
-- 1 if that document's invoice number is missing, or is only a guess.
alter table payments add column number_guessed integer;
-- The year in which that document was issued, if it says.
alter table payments add column invoice_year integer;

create index payments_by_document on payments (document_hash) where document_hash is not null;
create index payments_by_payee_and_amount on payments (payee, amount_minor) where payee is not null;
