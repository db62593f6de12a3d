-- Every statement can be repeated, because not every database rolls DDL back. Times are in UTC.

-- The version of a part's JSON.
alter table {step_state} add column if not exists state_version integer default 1;

-- Whether an e$ table has the columns unit_key and node, which it gets when its step first needs one.
alter table {error_stacks} add column if not exists is_wide boolean default false;
-- The columns that the sources of a step's flow have had, as JSON by node.
alter table {error_stacks} add column if not exists flow_columns text;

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
create index if not exists brought_keys_by_age on {brought_keys} (newer_than);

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

-- Where each step stands. kind is watermark or once; scope numbers the sets of values that `per` keeps apart.
-- basis is what the position was taken over, and null until a run has adopted one of version 1.
create table if not exists {positions} (
  mapping varchar(200) not null,
  step_name varchar(200) not null,
  kind varchar(20) not null,
  scope integer not null,
  basis text,
  column_name text,
  mark text,
  window_start text,
  memory text,
  primary key (mapping, step_name, kind, scope)
);
create table if not exists {watermarks} (
  mapping varchar(200), step_name varchar(200), column_name text, mark text, window_start text
);
insert into {positions} (mapping, step_name, kind, scope, column_name, mark, window_start)
select mapping, step_name, 'watermark', 0, column_name, mark, window_start from {watermarks} w
where not exists (select 1 from {positions} p where p.mapping = w.mapping and p.step_name = w.step_name);
drop table {watermarks};

-- row_identity stays the same when a row changes in the source. It is null for a row that was not loaded.
alter table {watermark_rows} add column if not exists scope integer default 0;
alter table {watermark_rows} add column if not exists row_identity varchar(32) default '';
alter table {loaded_files} add column if not exists scope integer default 0;
alter table {loaded_files} add column if not exists load_number bigint default 0;

create table if not exists {step_targets} (
  mapping varchar(200) not null,
  step_name varchar(200) not null,
  target text not null,
  primary key (mapping, step_name)
);

-- What `was` has carried over. kind is MAPPING, STEP or NODE.
create table if not exists {renames} (
  mapping varchar(200) not null,
  kind varchar(20) not null,
  former_name varchar(200) not null,
  present_name varchar(200) not null
);

-- What a cluster knows this work schema by, so that it can tell projects apart. claimed: the cluster has been told.
create table if not exists {project_tokens} (
  engine_id varchar(64) primary key,
  token varchar(64) not null,
  claimed boolean not null
);

-- Tells the secret of key masks from others. The secret itself leaves mask_secret when it is next used.
create table if not exists {mask_fingerprint} (fingerprint varchar(64) not null);

-- The stewards' tasks that runs wait for. instance_key is the process instance that has the task.
create table if not exists {reviews} (
  run_id varchar(64) not null,
  step_name varchar(200) not null,
  instance_key bigint not null,
  opened_at timestamp not null,
  primary key (run_id, step_name)
);

-- What taking an edit back restores, besides the values. Null for the edits of version 1, and for the action undo.
alter table {error_edits} add column if not exists old_state varchar(20);
alter table {error_edits} add column if not exists old_changed_at timestamp;
alter table {error_edits} add column if not exists old_fixed_at timestamp;
alter table {error_edits} add column if not exists old_malformed text;
alter table {error_edits} add column if not exists new_malformed text;

alter table {run_log} add column if not exists started_by text;
-- The rows that came in. Between a step's commits, its counts cover only those that are committed.
alter table {step_log} add column if not exists rows_staged bigint;

-- What is to happen to files once a load has committed: archiving, or putting an upload in place.
create table if not exists {file_moves} (
  move_id varchar(36) primary key,
  mapping varchar(200) not null,
  step_name varchar(200) not null,
  run_id varchar(64) not null,
  state varchar(10) not null,
  planned_at timestamp not null,
  details text not null
);

-- Messages commit here before the broker is told. body is null once they are loaded; message_key is a hash of queue and id.
create table if not exists {inbox} (
  mapping varchar(200) not null,
  step_name varchar(200) not null,
  arrival bigint not null,
  message_key varchar(32) not null,
  queue_name text not null,
  message_id text not null,
  body text,
  fault text,
  acknowledged_at timestamp
);
create index if not exists inbox_by_arrival on {inbox} (mapping, step_name, arrival);
create index if not exists inbox_by_key on {inbox} (message_key);

-- The journals of the runs whose mappings have `undo`. detail is JSON, and names the u$ tables that hold the rows.
create table if not exists {undo_entries} (
  run_id varchar(64) not null,
  entry bigint not null,
  kind varchar(20) not null,
  detail text not null,
  kept_until timestamp not null,
  primary key (run_id, entry)
);

-- Earlier runs' error rows as they stood before a run judged them. stack is a hash of an e$ table's name.
create table if not exists {undo_errors} (
  run_id varchar(64) not null,
  stack varchar(16) not null,
  id bigint not null,
  state varchar(20) not null,
  last_run_id varchar(64) not null,
  reasons text not null,
  checks text not null,
  arrival bigint not null,
  batch bigint not null,
  file_path text,
  file_line bigint,
  spellings text,
  changed_at timestamp not null,
  primary key (run_id, stack, id)
);

-- undone_by is null while an undo that takes several commits is under way.
create table if not exists {undone_runs} (run_id varchar(64) primary key, undone_by varchar(64));

-- What a history table does not show of its keys' changes, and a late change needs. history stands for a table and its key.
-- kind: S, seen unchanged; D, deleted by a row; A, absent from a full extract; U, not told by the full extract of that time;
-- F, the earliest real row of an inferred member.
create table if not exists {history_marks} (
  history varchar(16) not null,
  row_key varchar(64) not null,
  marked_at varchar(64) not null,
  kind varchar(1) not null,
  primary key (history, row_key, marked_at)
);

-- The times of its full extracts. slice is a condition on the key. complete: the key of every row could be read.
create table if not exists {history_extracts} (
  history varchar(16) not null,
  taken_at varchar(64) not null,
  slice_hash varchar(16) not null,
  slice text not null,
  complete boolean not null,
  primary key (history, taken_at, slice_hash)
);

-- The last run that loaded it. filled: the table had versions then, so if it has none, it was emptied.
create table if not exists {history_tables} (
  history varchar(16) primary key,
  table_name text not null,
  run_id varchar(64) not null,
  filled boolean not null
);

-- The rows that a lookup has inferred, until their real rows come. member_of stands for a table and the matched columns.
create table if not exists {inferred_members} (
  member_of varchar(16) not null,
  row_key varchar(64) not null,
  primary key (member_of, row_key)
);

-- Alerts and lineage events, until they are sent and for a while after.
create table if not exists {outbox} (
  id varchar(64) not null,
  destination varchar(200) not null,
  kind varchar(20) not null,
  subject varchar(200) not null,
  body text not null,
  stored_at timestamp not null,
  tries integer not null,
  due_at timestamp not null,
  failure text,
  closed_at timestamp,
  primary key (id, destination)
);
create index if not exists outbox_by_subject on {outbox} (subject);
create index if not exists outbox_by_closing on {outbox} (closed_at);

-- Since when a mapping that has never run has been expected to.
create table if not exists {awaited_mappings} (mapping varchar(200) primary key, since timestamp not null);
