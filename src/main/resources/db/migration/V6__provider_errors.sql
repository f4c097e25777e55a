-- The optional parts of a payer.
alter table payments add column payment_method_type text;
alter table payments add column mandate text;

-- The provider's complaint about our request, as JSON.
alter table payments add column provider_error text;

-- Release 0.1.0 left an intent open when its confirm failed or was rejected. A look-up now cancels it.
update payments set next_check_at = created_at
where kind = 'charge' and provider_id is not null and status <> 'succeeded'
  and (status = 'failed'
    or (status = 'declined' and (code in ('invalid_request', 'resource_missing') or code like 'parameter%')))
  and exists (select 1 from installation where provider = 'stripe');
