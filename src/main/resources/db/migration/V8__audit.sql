-- Rows are only ever added. before_state and after_state are JSON.
create table audit_entries (
    id           text primary key,
    created_at   bigint not null,
    actor        text not null,
    subject_type text not null,
    subject_id   text not null,
    action       text not null,
    reason       text,
    before_state text,
    after_state  text
);
create index audit_by_subject on audit_entries (subject_id, id);
create index audit_by_type on audit_entries (subject_type, id);
create index audit_by_actor on audit_entries (actor, id);
