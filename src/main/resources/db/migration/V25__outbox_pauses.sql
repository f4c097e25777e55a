-- A receiver that answered with Retry-After or 410 Gone gets no event before this time.
create table outbox_pauses (
    channel text primary key,
    paused_until bigint not null
);
