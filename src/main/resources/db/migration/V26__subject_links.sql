-- The oid that came in one token with a sub that a caller lists. The person's other applications give them other subs.
create table subject_links (
    subject text primary key,
    object_id text not null
);
