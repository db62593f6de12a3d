-- flow: {listed: {file: a.csv}, large: {from: listed, filter: amount > 1}}
-- source: {flow: large}, strategy: incremental_update

-- Phase STAGE

create table i$_loaded (c1 text, c2 text, c3 text, c4 text, sl_file text,
      sl_line bigint, sl_fault text, sl_row bigint);

alter table i$_loaded replica identity full;

set local default_statistics_target = 10; analyze i$_loaded;

create unlogged table i$_refused with (autovacuum_enabled = false) as
select sl_row, min(sl_reason) as sl_reason
from
(select i.sl_row, concat('', case when (trim(i.c3) <> '' and (case when btrim(cast(i.c3 as text),
              E' \t\r\n') collate "C" ~ '^(?:-?[0-9]{1,6}(?:[.][0-9]+)?)$' and octet_length(btrim(cast(i.c3 as
                  text), E' \t\r\n')) <= 15000 then cast(btrim(cast(i.c3 as text),
                E' \t\r\n') as numeric(9,2)) else cast(case when (cast(case when btrim(cast(i.c3 as text),
                    E' \t\r\n') collate "C" ~
                  '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)$' and
                  octet_length(btrim(cast(i.c3 as text), E' \t\r\n')) <= 15000 then btrim(cast(i.c3 as text),
                    E' \t\r\n') end as numeric))#1 > -9999999.995 and <#1> < 9999999.995 or <#1> = 'NaN'
              then <#1> end as numeric(9,2)) end) is null)#2 then concat('type large',
          replace(concat(concat('amount = ''', substr(i.c3, 1,
                  200), ''' is not a number that fits numeric(9,2)')),
            '', ' ')) end) as sl_reason
  from i$_loaded i
  where <#2>) r
group by sl_row;

set local default_statistics_target = 10; analyze i$_refused;

create table i$_flow as
select input.id as c1, input.customer as c2, input.amount as c3,
    input.note as c4, row_number() over (order by input.sl$row) as sl_row,
    input.sl$file as sl_file, input.sl$line as sl_line
from
(select i.c1 as id, i.c2 as customer, i.c3 as amount, i.c4 as note,
      i.sl_file as sl$file, i.sl_line as sl$line, i.sl_row as sl$row
  from i$_loaded i) input
where ((case when btrim(cast(input.amount as text), E' \t\r\n') collate "C" ~
        '^(?:-?[0-9]{1,6}(?:[.][0-9]+)?)$' and octet_length(btrim(cast(input.amount as text),
            E' \t\r\n')) <= 15000 then cast(btrim(cast(input.amount as text),
            E' \t\r\n') as numeric(9,2)) else cast(case when (cast(case when btrim(cast(input.amount as text),
                E' \t\r\n') collate "C" ~ '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)$'
              and octet_length(btrim(cast(input.amount as text),
                  E' \t\r\n')) <= 15000 then btrim(cast(input.amount as text),
                E' \t\r\n') end as numeric))#3 > -9999999.995 and <#3> < 9999999.995 or <#3> = 'NaN' then
          <#3> end as numeric(9,2)) end) > 1);

alter table i$_flow replica identity full;

set local default_statistics_target = 10; analyze i$_flow;

create table if not exists e$_errors ( id bigint primary key,
      arrival bigint not null, batch bigint not null, state varchar(20) not null,
      run_id varchar(64) not null, last_run_id varchar(64) not null,
      file_path text, file_line bigint, row_values text not null,
      arrived_values text, fingerprint varchar(32) not null, spellings text,
      malformed text, reasons text not null, checks text not null,
      row_key varchar(64), source_key varchar(64), line_key varchar(64),
      revision bigint not null, stored_at timestamp not null,
      changed_at timestamp not null, fixed_at timestamp);

create index if not exists e$_errors_f261
on e$_errors (state, id);

create index if not exists e$_errors_30bf
on e$_errors (state, batch);

create index if not exists e$_errors_37bd
on e$_errors (row_key);

create index if not exists e$_errors_969c
on e$_errors (source_key);

create unlogged table i$_refusals (sl_rule bigint, sl_row bigint,
      sl_message text) with (autovacuum_enabled = false);

alter table e$_errors add column unit_key varchar(64);

alter table e$_errors add column node varchar(200);

create unlogged table i$_input with (autovacuum_enabled = false) as
select row_number() over (order by f.sl_row, f.sl_part) as sl_row,
    cast(null as bigint) as sl_error_id, f.sl_fix_id as sl_fix_id,
    cast(null as bigint) as sl_batch, f.sl_line as sl_line, f.sl_file as sl_file,
    cast(null as text) as sl_spellings, f.sl_fault as sl_malformed,
    f.sl_fingerprint as sl_fingerprint, case when f.sl_fault is not null then 1 else cast(null as bigint) end
    as sl_doubt, c1 as sl_v0, c2 as sl_v1, c3 as sl_v2, c4 as sl_v3
from
(select o.c1, o.c2, o.c3, o.c4, o.sl_row, 0 as sl_part, o.sl_file,
      o.sl_line, o.sl_gaps, o.sl_fault, cast(null as bigint) as sl_fix_id,
      cast(null as text) as sl_fingerprint
  from
  (select f.c1 as c1, f.c2 as c2, f.c3 as c3, f.c4 as c4, f.sl_row as sl_row,
        f.sl_file as sl_file, f.sl_line as sl_line, cast(null as text) as sl_gaps,
        cast(null as text) as sl_fault
    from i$_flow f) o) f;

set local default_statistics_target = 10; analyze i$_input;

-- Phase RECYCLE

select 1
from e$_errors
where (state in ('rejected', 'held') and node is not null) limit 1;

select 1
from e$_errors
where (state in ('rejected', 'held') and (node is not null or source_key is null)) limit 1;

-- Phase CHECK

select distinct sl_rule
from i$_refusals;

create unlogged table i$_mapped with (autovacuum_enabled = false) as
select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete, sl_faults,
    sl_reasons, cast(null as text) as sl_line_key, sl_t0, sl_t1,
    sl_t2, sl_t3
from
(select input.*, case when (sl_malformed is not null or position('malformed line' in sl_malformed) > 0 or
        position('flow re-entry' in sl_malformed) > 0 or position('type listed' in sl_malformed) > 0 or
        position('type large' in sl_malformed) > 0 or position('database large' in sl_malformed) > 0 or
        ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) or ((sl_v1 is not null and sl_t1 is
            null) and sl_malformed is null) or ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null)
        or ((sl_v3 is not null and sl_t3 is null) and sl_malformed is null))#4 then concat(case when
        sl_malformed is not null then ',0,' end, case when position('malformed line' in sl_malformed) > 0
        then ',5,' end, case when position('flow re-entry' in sl_malformed) > 0 then ',6,' end,
        case when position('type listed' in sl_malformed) > 0 then ',7,' end,
        case when position('type large' in sl_malformed) > 0 then ',8,' end,
        case when position('database large' in sl_malformed) > 0 then ',9,' end,
        case when ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) then ',1,' end,
        case when ((sl_v1 is not null and sl_t1 is null) and sl_malformed is null) then ',2,' end,
        case when ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null) then ',3,' end,
        case when ((sl_v3 is not null and sl_t3 is null) and sl_malformed is null) then ',4,' end) end as
      sl_faults, case when <#4> then concat(case when position('malformed line' in sl_malformed) > 0 then
        concat<malformed line> end, case when position('flow re-entry' in sl_malformed) > 0 then concat<flow
        re-entry> end, case when position('type listed' in sl_malformed) > 0 then concat<type listed> end,
        case when position('type large' in sl_malformed) > 0 then concat<type large> end,
        case when position('database large' in sl_malformed) > 0 then concat<database large> end,
        case when ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) then concat<type id> end,
        case when ((sl_v1 is not null and sl_t1 is null) and sl_malformed is null) then concat<type customer>
        end, case when ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null) then concat<type
        amount> end, case when ((sl_v3 is not null and sl_t3 is null) and sl_malformed is null) then
        concat<type note> end) end as sl_reasons, (position('dropped' in sl_malformed) > 0) is true as
      sl_filtered, false as sl_delete
  from
  (select input.*, case when btrim(cast(sl_v0 as text), E' \t\r\n') collate "C" ~ '^(?:-?[0-9]+)$' and
        octet_length(btrim(cast(sl_v0 as text), E' \t\r\n')) <= 9 then cast(btrim(cast(sl_v0 as text),
            E' \t\r\n') as integer) else cast(case when (cast(case when btrim(cast(sl_v0 as text),
                E' \t\r\n') collate "C" ~ '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)$'
              and octet_length(btrim(cast(sl_v0 as text), E' \t\r\n')) <= 15000 then btrim(cast(sl_v0 as text),
                E' \t\r\n') end as numeric))#5 >= -2147483648 and <#5> < 2147483648 and <#5> =
          trunc(<#5>) then <#5> end as integer) end as sl_t0,
        case when btrim(cast(sl_v1 as text), E' \t\r\n') collate "C" ~ '^(?:-?[0-9]+)$' and
        octet_length(btrim(cast(sl_v1 as text), E' \t\r\n')) <= 9 then cast(btrim(cast(sl_v1 as text),
            E' \t\r\n') as integer) else cast(case when (cast(case when btrim(cast(sl_v1 as text),
                E' \t\r\n') collate "C" ~ '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)$'
              and octet_length(btrim(cast(sl_v1 as text), E' \t\r\n')) <= 15000 then btrim(cast(sl_v1 as text),
                E' \t\r\n') end as numeric))#6 >= -2147483648 and <#6> < 2147483648 and <#6> =
          trunc(<#6>) then <#6> end as integer) end as sl_t1,
        case when btrim(cast(sl_v2 as text), E' \t\r\n') collate "C" ~ '^(?:-?[0-9]{1,6}(?:[.][0-9]+)?)$' and
        octet_length(btrim(cast(sl_v2 as text), E' \t\r\n')) <= 15000 then cast(btrim(cast(sl_v2 as text),
            E' \t\r\n') as numeric(9,2)) else cast(case when (cast(case when btrim(cast(sl_v2 as text),
                E' \t\r\n') collate "C" ~ '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)$'
              and octet_length(btrim(cast(sl_v2 as text), E' \t\r\n')) <= 15000 then btrim(cast(sl_v2 as text),
                E' \t\r\n') end as numeric))#7 > -9999999.995 and <#7> < 9999999.995 or <#7> = 'NaN'
          then <#7> end as numeric(9,2)) end as sl_t2, cast(case when length(rtrim(cast(sl_v3 as text)))
          <= 20 then left(cast(sl_v3 as text), 20) end as character varying(20)) as sl_t3
    from
    (select s.*, sl_row as sl_rank
      from i$_input s
      where true) input offset 0) input ) transformed;

set local default_statistics_target = 10; analyze i$_mapped;

select 1
from e$_errors
where state = 'discarded' limit 1;

with sl_any as materialized
(select 1
  from
  (select id, batch, row_key, source_key, fingerprint as fingerprint
    from e$_errors
    where state in ('rejected', 'held') and batch <> 6) e)
select 1
from sl_any limit 1;

create unlogged table i$_twins15 with (autovacuum_enabled = false) as
select sl_u15_0
from
(select sales.*, id as sl_u15_0, ((id) is not null and (sl_aside is null and (((sl_faults is not null and
                (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as sl_applies15
  from
  (select r.*, cast(null as text) as sl_refused13, cast(null as text) as sl_refused16
    from
    (select m.*, case when m.sl_filtered then cast('F' as text) end as sl_aside,
          cast('I' as text) as sl_action, sl_t0 as id, sl_t1 as customer,
          sl_t2 as amount, sl_t3 as note
      from i$_mapped m ) r ) sales ) r
where sl_applies15
group by sl_u15_0
having count(*) > 1;

set local default_statistics_target = 10; analyze i$_twins15;

create unlogged table i$_delta with (autovacuum_enabled = false) as
select sl_row, sl_row as sl_seq, cast('0' as bigint) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(null as text) as sl_fate,
    case when (sl_faults is not null or ((sl_t0 is null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) or (sl_t1 is null and
          (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                    '%,2,%'))) is not true))) or sl_refused13 is not null or sl_fails12 or (sl_parent14_0 is
          null and customer is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,2,%'))) is not true)))#8 or sl_twinned15 or sl_refused16 is
        not null))#9 then concat(sl_faults, concat(case when (sl_t0 is null and (sl_aside is null and
            (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true)))
        then ',10,' end, case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,2,%'))) is not true))) then ',11,' end,
        case when sl_refused13 is not null then ',13,' end, case when sl_fails12 then ',12,' end,
        case when <#8> then ',14,' end, case when sl_twinned15 then ',15,' end,
        case when sl_refused16 is not null then ',16,' end)) end as sl_faults,
    sl_u15_0, sl_applies15, sl_twinned15, sl_owner15, sl_t0, sl_t1,
    sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key, case when (sl_twinned15 or sl_owner15 is not null or <#9>
      or sl_aside is not null or sl_error_id is not null or sl_delete)#10 then case when ((((sl_faults is not
            null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) or sl_faults like
      '%,0,%') then case when sl_t0 is not null then substr(case when char_length(cast(sl_t0 as text)) <= 60
      then concat('=', cast(sl_t0 as text)) else concat('#', md5(convert_to(cast(sl_t0 as text),
            'UTF8'))) end, 1, 64)#11 end end end as sl_key, case when <#9> then concat(sl_reasons,
      concat(case when (sl_t0 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,1,%'))) is not true))) then concat<not_null id> end,
        case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%'
                    or sl_faults like '%,2,%'))) is not true))) then concat<not_null customer> end,
        case when sl_refused13 is not null then concat<database sales_amount_check> end,
        case when sl_fails12 then concat<check sales_amount_check> end,
        case when <#8> then concat<foreign_key sales_customer_fkey> end,
        case when sl_twinned15 then concat<unique sales_pkey> end,
        case when sl_refused16 is not null then concat<database sales> end)) end as sl_reasons
from
(select sales.*, false as sl_twinned15, cast(null as text) as sl_owner15
  from
  (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,3,%'))) is not true)) and sl_refused13 is null) then not ((amount >
            (0)::numeric)) end as sl_fails12, sl_parent14_0, id as sl_u15_0,
        ((id) is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,1,%'))) is not true))) as sl_applies15
    from
    (select r.*, cast(null as text) as sl_refused13, cast(null as text) as sl_refused16
      from
      (select m.*, case when m.sl_filtered then cast('F' as text) end as sl_aside,
            case when sl_delete then case when sl_old_0 is not null then cast('D' as text) else cast('N' as
              text) end when not (sl_old_0 is not null) then cast('I' as text) when (((sl_t1) is distinct from
                (sl_old1)) or ((sl_t2) is distinct from (sl_old2)) or ((sl_t3) collate "C" is distinct from
                (sl_old3) collate "C")) then cast('U' as text) else cast('N' as text) end as sl_action,
            sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note,
            sl_old.sl_rows as sl_target_rows
        from i$_mapped m
        left join
        (select id as sl_old_0, id as sl_old0, customer as sl_old1,
              amount as sl_old2, note as sl_old3, 1 as sl_rows
          from sales sales
          where true) sl_old
        on sl_old_0 = sl_t0) r ) sales
    left join
    (select id as sl_parent14_0
      from customers) sl_parents14
    on sl_parent14_0 = customer) sales ) r
where (sl_action <> 'N' or <#10>);

set local default_statistics_target = 10; analyze i$_delta;

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

select case when position('termination' in sl_malformed) > 0 then split_part(split_part(sl_malformed,
        'termination', 2), '', 1) end
from i$_input staged
where position('termination' in sl_malformed) > 0 order by sl_row limit 1;

-- Phase APPLY

update sales t
set customer = s.customer, amount = s.amount, note = s.note
from
(select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
  from i$_delta
  where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('U') and
        sl_level = 0 and sl_seq is not null)) s
where t.id = s.id;

insert into sales (id, customer, amount, note) overriding system value
select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
from i$_delta d
where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I') and
      sl_level = 0 and sl_seq is not null);

select sl_faults, count(*)
from i$_delta
where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R') and
      sl_seq is not null)
group by sl_faults;

insert into e$_errors (id, run_id, last_run_id, revision, stored_at,
      changed_at, arrival, batch, state, file_path, file_line,
      row_values, arrived_values, fixed_at, fingerprint, spellings,
      malformed, reasons, checks, row_key, source_key, line_key,
      node)
select sl_arrival, 'RUN', 'RUN', 1, timestamp 'TIME', timestamp 'TIME',
    sl_arrival, 6, sl_state, sl_file, sl_line, coalesce(case when position('values' in sl_malformed) > 0 then
      split_part(split_part(sl_malformed, 'values', 2), '',
        1) end, concat('{id:', coalesce(cast(to_json(cast(cast(sl_v0 as text) as text)) as text),
          'null'), ',customer:', coalesce(cast(to_json(cast(cast(sl_v1 as text) as text)) as text),
          'null'), ',amount:', coalesce(cast(to_json(cast(cast(sl_v2 as text) as text)) as text),
          'null'), ',note:', coalesce(cast(to_json(cast(cast(sl_v3 as text) as text)) as text),
          'null'), '}')), sl_arrived, sl_fixed_at, substr(coalesce(sl_fingerprint,
        md5(convert_to(concat(sl_malformed, case when sl_v2 is not null then 'amount' end,
              cast(sl_v2 as text), case when sl_v1 is not null then 'customer' end,
              cast(sl_v1 as text), case when sl_v0 is not null then 'id' end,
              cast(sl_v0 as text), case when sl_v3 is not null then 'note' end,
              cast(sl_v3 as text)), 'UTF8'))#12),
      1, 32), case when position('spellings' in sl_malformed) > 0 then
    split_part(split_part(sl_malformed, 'spellings', 2), '',
      1) end, case when position('malformed line' in sl_malformed) > 0 then
    split_part(split_part(sl_malformed, 'malformed line', 2),
      '', 1) end, sl_why, sl_checks, sl_key, case when sl_malformed is null then case when cast(sl_v0 as text)
    <> '' then substr(case when char_length(cast(sl_v0 as text)) <= 60 then concat('=',
        cast(sl_v0 as text)) else concat('#', md5(convert_to(cast(sl_v0 as text),
            'UTF8'))) end, 1, 64)#13 else concat('*', md5<#12>) end else case when cast(sl_v0 as text) <>
    '' then substr<#13> else concat('*', sl_fingerprint) end end,
    sl_line_key, case when position('node' in sl_malformed) > 0 then split_part(split_part(sl_malformed,
        'node', 2), '', 1) end
from
(select sl_row as sl_bad, 5 + row_number() over (order by sl_row) as sl_arrival,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then 'rejected' when 'H' then 'held' when 'S' then 'superseded' else 'resolved' end as sl_state,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then concat('[', substr(sl_reasons, 2), ']') when 'H' then '[]' end as sl_why,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then case sl_faults when ',14,' then '[{kind:foreign_key,check:sales_customer_fkey}]' else concat('[',
        substr(concat(case when sl_faults like '%,14,%' then ',{kind:foreign_key,check:sales_customer_fkey}'
            end), 2), ']') end when 'H' then '[]' end as sl_checks,
      sl_key, sl_line_key
  from i$_delta
  where (sl_seq is not null and sl_error_id is null and coalesce(sl_aside,
          sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R',
          'H'))) bad
join i$_input staged
on sl_row = sl_bad
left join
(select id as sl_fix, arrived_values as sl_arrived, fixed_at as sl_fixed_at
  from e$_errors
  where fixed_at is not null) fix
on sl_fix = sl_fix_id;

select 1
from e$_errors
where state in ('rejected', 'held') limit 1;

select coalesce(min(batch), -1)
from e$_errors
where state = 'rejected' and batch > -1;

select coalesce(min(batch), -1)
from e$_errors
where state = 'held' and batch > -1;

insert into sluice.brought_keys (stack, key_columns, row_key,
      newer_than)
select 'b9c21840e8169f79', 'fc949a4d', sl_key, sl_newer_than
from
(select sl_key, max(sl_newer_than) as sl_newer_than
  from
  (select case when ((d.sl_dropped) is not true) then m.sl_key end as sl_key,
        5 + count(case when d.sl_bad then 1 end) over (order by m.sl_row rows between unbounded preceding and 1
          preceding) as sl_newer_than
    from
    (select sl_row, case when ((((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                    '%,1,%'))) is not true) or sl_faults like '%,0,%') then case when sl_t0 is not null then
          substr<#11> end end as sl_key
      from i$_mapped m
      where sl_error_id is null and m.sl_row is not null) m
    left join
    (select sl_row, coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in
          ('R', 'H') as sl_bad, coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else
            sl_action end) in ('F') as sl_dropped
      from i$_delta) d
    on d.sl_row = m.sl_row
    union all
    select d.sl_key, e.arrival - 1
    from
    (select sl_key, sl_error_id
      from i$_delta
      where (sl_error_id is not null and sl_seq is not null and coalesce(sl_aside,
              sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I',
              'U', 'N', 'D'))) d
    join e$_errors e
    on e.id = d.sl_error_id) b
  where sl_key is not null and sl_newer_than >= 6
  group by sl_key) s;
