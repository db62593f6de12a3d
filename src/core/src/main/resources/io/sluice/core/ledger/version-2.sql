-- Every statement can be repeated, because not every database rolls DDL back. Times are in UTC.

-- What a step says beside its counts. note_key is a hash of kind and subject.
create table if not exists {step_notes} (
  run_id varchar(64) not null,
  step_name varchar(200) not null,
  note_key varchar(32) not null,
  kind varchar(20) not null,
  subject text not null,
  message text not null,
  primary key (run_id, step_name, note_key)
);
