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

-- In the next three tables, stack is a hash of an e$ table's name.
-- The parameters' values, as JSON, of the run that read each batch of open rows.
create table if not exists {error_batches} (
  stack varchar(16) not null,
  batch bigint not null,
  parameter_values text not null,
  primary key (stack, batch)
);

-- The keys that rows have brought while older ones were open. newer_than is an arrival in the stack;
-- key_columns is a hash of the key's column names, and empty where the keys were not noted.
create table if not exists {brought_keys} (
  stack varchar(16) not null,
  key_columns varchar(8) not null,
  row_key varchar(64) not null,
  newer_than bigint not null
);
create index if not exists brought_keys_by_key on {brought_keys} (stack, key_columns, row_key);

-- The open rows whose key is no longer the one that they arrived with. unsure says that newer rows
-- had come by then whose keys were not noted.
create table if not exists {rekeyed_rows} (
  stack varchar(16) not null,
  arrival bigint not null,
  unsure boolean not null
);
create index if not exists rekeyed_rows_by_stack on {rekeyed_rows} (stack, arrival);

-- A run that ended in error has a row here until it is resumed or aborted, or a later run takes its place.
create table if not exists {failed_runs} (run_id varchar(64) primary key, state text not null);

-- The firings of a mapping's schedule up to fired_until have had their run.
create table if not exists {schedule_marks} (
  mapping varchar(200) primary key,
  schedule text not null,
  fired_until timestamp not null
);
