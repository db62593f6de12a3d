-- flow: {listed: {file: a.csv}, large: {from: listed, filter: amount > 1}}
-- source: {flow: large}, strategy: incremental_update

-- Phase STAGE

create table warehouse.i$_loaded (c1 VARCHAR, c2 VARCHAR, c3 VARCHAR,
      c4 VARCHAR, sl_file VARCHAR, sl_line BIGINT, sl_fault VARCHAR,
      sl_row BIGINT);

describe
(select *
  from warehouse.i$_loaded);

create table warehouse.i$_refused as
select sl_row, min(sl_reason) as sl_reason
from
(select i.sl_row, concat('', case when (trim(i.c3) <> '' and (case when regexp_full_match(trim(cast(i.c3 as
                  VARCHAR), ' '), '[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?') then
            try_cast(trim(cast(i.c3 as VARCHAR), ' ') as DECIMAL(9,2)) end) is null)#1 then
        concat('type large', replace(concat(concat('amount = ''',
                substr(i.c3, 1, 200), ''' is not a number that fits DECIMAL(9,2)')),
            '', ' ')) end) as sl_reason
  from warehouse.i$_loaded i
  where <#1>) r
group by sl_row;

select count(*)
from warehouse.i$_refused;

create table warehouse.i$_flow as
select input.id as c1, input.customer as c2, input.amount as c3,
    input.note as c4, row_number() over (order by input.sl$row) as sl_row,
    input.sl$file as sl_file, input.sl$line as sl_line
from
(select i.c1 as id, i.c2 as customer, i.c3 as amount, i.c4 as note,
      i.sl_file as sl$file, i.sl_line as sl$line, i.sl_row as sl$row
  from warehouse.i$_loaded i) input
where ((case when regexp_full_match(trim(cast(input.amount as VARCHAR),
            ' '), '[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?') then
        try_cast(trim(cast(input.amount as VARCHAR), ' ') as DECIMAL(9,2)) end) > 1);

select count(*)
from warehouse.i$_flow;

describe
(select *
  from warehouse.i$_flow);

create table if not exists warehouse.e$_errors ( id bigint primary key,
      arrival bigint not null, batch bigint not null, state varchar(20) not null,
      run_id varchar(64) not null, last_run_id varchar(64) not null,
      file_path text, file_line bigint, row_values text not null,
      arrived_values text, fingerprint varchar(32) not null, spellings text,
      malformed text, reasons text not null, checks text not null,
      row_key varchar(64), source_key varchar(64), line_key varchar(64),
      revision bigint not null, stored_at timestamp not null,
      changed_at timestamp not null, fixed_at timestamp);

create table warehouse.i$_refusals (sl_rule BIGINT, sl_row BIGINT,
      sl_message VARCHAR);

alter table warehouse.e$_errors add column unit_key varchar(64);

alter table warehouse.e$_errors add column node varchar(200);

create table warehouse.i$_input as
select row_number() over (order by f.sl_row, f.sl_part) as sl_row,
    cast(null as BIGINT) as sl_error_id, f.sl_fix_id as sl_fix_id,
    cast(null as BIGINT) as sl_batch, f.sl_line as sl_line, f.sl_file as sl_file,
    cast(null as VARCHAR) as sl_spellings, f.sl_fault as sl_malformed,
    f.sl_fingerprint as sl_fingerprint, case when f.sl_fault is not null then 1 else cast(null as BIGINT) end
    as sl_doubt, c1 as sl_v0, c2 as sl_v1, c3 as sl_v2, c4 as sl_v3
from
(select o.c1, o.c2, o.c3, o.c4, o.sl_row, 0 as sl_part, o.sl_file,
      o.sl_line, o.sl_gaps, o.sl_fault, cast(null as BIGINT) as sl_fix_id,
      cast(null as VARCHAR) as sl_fingerprint
  from
  (select f.c1 as c1, f.c2 as c2, f.c3 as c3, f.c4 as c4, f.sl_row as sl_row,
        f.sl_file as sl_file, f.sl_line as sl_line, cast(null as VARCHAR) as sl_gaps,
        cast(null as VARCHAR) as sl_fault
    from warehouse.i$_flow f) o) f;

select count(*)
from warehouse.i$_input;

-- Phase RECYCLE

select 1
from warehouse.e$_errors
where (state in ('rejected', 'held') and node is not null) limit 1;

select 1
from warehouse.e$_errors
where (state in ('rejected', 'held') and (node is not null or source_key is null)) limit 1;

-- Phase CHECK

select distinct sl_rule
from warehouse.i$_refusals;

create table warehouse.i$_mapped as
select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete, sl_faults,
    sl_reasons, cast(null as VARCHAR) as sl_line_key, sl_t0, sl_t1,
    sl_t2, sl_t3
from
(select input.*, case when (sl_malformed is not null or position('malformed line' in sl_malformed) > 0 or
        position('flow re-entry' in sl_malformed) > 0 or position('type listed' in sl_malformed) > 0 or
        position('type large' in sl_malformed) > 0 or position('database large' in sl_malformed) > 0 or
        ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) or ((sl_v1 is not null and sl_t1 is
            null) and sl_malformed is null) or ((sl_v2 is not null and sl_t2 is null) and sl_malformed is
          null))#2 then concat(case when sl_malformed is not null then ',0,' end,
        case when position('malformed line' in sl_malformed) > 0 then ',4,' end,
        case when position('flow re-entry' in sl_malformed) > 0 then ',5,' end,
        case when position('type listed' in sl_malformed) > 0 then ',6,' end,
        case when position('type large' in sl_malformed) > 0 then ',7,' end,
        case when position('database large' in sl_malformed) > 0 then ',8,' end,
        case when ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) then ',1,' end,
        case when ((sl_v1 is not null and sl_t1 is null) and sl_malformed is null) then ',2,' end,
        case when ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null) then ',3,' end) end as
      sl_faults, case when <#2> then concat(case when position('malformed line' in sl_malformed) > 0 then
        concat<malformed line> end, case when position('flow re-entry' in sl_malformed) > 0 then concat<flow
        re-entry> end, case when position('type listed' in sl_malformed) > 0 then concat<type listed> end,
        case when position('type large' in sl_malformed) > 0 then concat<type large> end,
        case when position('database large' in sl_malformed) > 0 then concat<database large> end,
        case when ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) then concat<type id> end,
        case when ((sl_v1 is not null and sl_t1 is null) and sl_malformed is null) then concat<type customer>
        end, case when ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null) then concat<type
        amount> end) end as sl_reasons, (position('dropped' in sl_malformed) > 0) is true as sl_filtered,
      false as sl_delete
  from
  (select input.*, case when regexp_full_match(trim(cast(sl_v0 as VARCHAR),
            ' '), '[-+]?[0-9]+(?:[.]0*)?') then try_cast(trim(cast(sl_v0 as VARCHAR),
            ' ') as INTEGER) when regexp_full_match(trim(cast(sl_v0 as VARCHAR),
            ' '), '[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?') and
        contains(lower(trim(cast(sl_v0 as VARCHAR), ' ')), 'e') and try_cast(trim(cast(sl_v0 as VARCHAR),
            ' ') as DOUBLE) = trunc(try_cast(trim(cast(sl_v0 as VARCHAR),
              ' ') as DOUBLE)) then try_cast(trim(cast(sl_v0 as VARCHAR),
            ' ') as INTEGER) end as sl_t0, case when regexp_full_match(trim(cast(sl_v1 as VARCHAR),
            ' '), '[-+]?[0-9]+(?:[.]0*)?') then try_cast(trim(cast(sl_v1 as VARCHAR),
            ' ') as INTEGER) when regexp_full_match(trim(cast(sl_v1 as VARCHAR),
            ' '), '[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?') and
        contains(lower(trim(cast(sl_v1 as VARCHAR), ' ')), 'e') and try_cast(trim(cast(sl_v1 as VARCHAR),
            ' ') as DOUBLE) = trunc(try_cast(trim(cast(sl_v1 as VARCHAR),
              ' ') as DOUBLE)) then try_cast(trim(cast(sl_v1 as VARCHAR),
            ' ') as INTEGER) end as sl_t1, case when regexp_full_match(trim(cast(sl_v2 as VARCHAR),
            ' '), '[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]{1,3})?') then try_cast(trim(cast(sl_v2
              as VARCHAR), ' ') as DECIMAL(9,2)) end as sl_t2,
        sl_v3 as sl_t3
    from
    (select s.*, sl_row as sl_rank
      from warehouse.i$_input s
      where true) input ) input ) transformed;

select count(*)
from warehouse.i$_mapped;

select 1
from warehouse.e$_errors
where state = 'discarded' limit 1;

select 1
from
(select id, batch, row_key, source_key, fingerprint as fingerprint
  from warehouse.e$_errors
  where state in ('rejected', 'held') and batch <> 6) e limit 1;

create table warehouse.i$_twins14 as
select sl_u14_0
from
(select sales.*, id as sl_u14_0, ((id) is not null and (sl_aside is null and (((sl_faults is not null and
                (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as sl_applies14
  from
  (select r.*, cast(null as VARCHAR) as sl_refused12, cast(null as VARCHAR) as sl_refused15
    from
    (select m.*, case when m.sl_filtered then cast('F' as VARCHAR) end as sl_aside,
          cast('I' as VARCHAR) as sl_action, sl_t0 as id, sl_t1 as customer,
          sl_t2 as amount, sl_t3 as note
      from warehouse.i$_mapped m ) r ) sales ) r
where sl_applies14
group by sl_u14_0
having count(*) > 1;

select count(*)
from warehouse.i$_twins14;

create table warehouse.i$_delta as
select sl_row, sl_row as sl_seq, cast('0' as BIGINT) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(null as VARCHAR) as sl_fate,
    case when (sl_faults is not null or ((sl_t0 is null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) or (sl_t1 is null and
          (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                    '%,2,%'))) is not true))) or sl_refused12 is not null or sl_fails11 or (sl_parent13_0 is
          null and customer is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,2,%'))) is not true)))#3 or sl_twinned14 or sl_refused15 is
        not null))#4 then concat(sl_faults, concat(case when (sl_t0 is null and (sl_aside is null and
            (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true)))
        then ',9,' end, case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,2,%'))) is not true))) then ',10,' end,
        case when sl_refused12 is not null then ',12,' end, case when sl_fails11 then ',11,' end,
        case when <#3> then ',13,' end, case when sl_twinned14 then ',14,' end,
        case when sl_refused15 is not null then ',15,' end)) end as sl_faults,
    sl_u14_0, sl_applies14, sl_twinned14, sl_owner14, sl_t0, sl_t1,
    sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key, case when (sl_twinned14 or sl_owner14 is not null or <#4>
      or sl_aside is not null or sl_error_id is not null or sl_delete)#5 then case when ((((sl_faults is not
            null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) or sl_faults like
      '%,0,%') then case when sl_t0 is not null then substr(case when char_length(cast(sl_t0 as VARCHAR)) <= 60
      then concat('=', cast(sl_t0 as VARCHAR)) else concat('#',
        md5(cast(sl_t0 as VARCHAR))) end, 1, 64) end end end as sl_key,
    case when <#4> then concat(sl_reasons, concat(case when (sl_t0 is null and (sl_aside is null and
            (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true)))
        then concat<not_null id> end, case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not
                  null and (sl_faults like '%,0,%' or sl_faults like '%,2,%'))) is not true))) then
        concat<not_null customer> end, case when sl_refused12 is not null then concat<database
        sales_amount_check> end, case when sl_fails11 then concat<check sales_amount_check> end,
        case when <#3> then concat<foreign_key sales_customer_id_fkey> end,
        case when sl_twinned14 then concat<unique sales_id_pkey> end,
        case when sl_refused15 is not null then concat<database sales> end)) end as sl_reasons
from
(select sales.*, false as sl_twinned14, cast(null as VARCHAR) as sl_owner14
  from
  (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,3,%'))) is not true)) and sl_refused12 is null) then not ((amount > 0))
        end as sl_fails11, sl_parent13_0, id as sl_u14_0, ((id) is not null and (sl_aside is null and
            (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as
        sl_applies14
    from
    (select r.*, cast(null as VARCHAR) as sl_refused12, cast(null as VARCHAR) as sl_refused15
      from
      (select m.*, case when m.sl_filtered then cast('F' as VARCHAR) end as sl_aside,
            case when sl_delete then case when sl_old_0 is not null then cast('D' as VARCHAR) else cast('N' as
              VARCHAR) end when not (sl_old_0 is not null) then cast('I' as VARCHAR) when (((sl_t1) is distinct
                from (sl_old1)) or ((sl_t2) is distinct from (sl_old2)) or (encode(cast(sl_t3 as VARCHAR)) is
                distinct from encode(cast(sl_old3 as VARCHAR)))) then cast('U' as VARCHAR) else cast('N' as
              VARCHAR) end as sl_action, sl_t0 as id, sl_t1 as customer,
            sl_t2 as amount, sl_t3 as note, sl_old.sl_rows as sl_target_rows
        from warehouse.i$_mapped m
        left join
        (select id as sl_old_0, id as sl_old0, customer as sl_old1,
              amount as sl_old2, note as sl_old3, 1 as sl_rows
          from warehouse.sales sales
          where true) sl_old
        on sl_old_0 = sl_t0) r ) sales
    left join
    (select id as sl_parent13_0
      from warehouse.customers) sl_parents13
    on sl_parent13_0 = customer) sales ) r
where (sl_action <> 'N' or <#5>);

select count(*)
from warehouse.i$_delta;

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from warehouse.i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

select case when position('termination' in sl_malformed) > 0 then split_part(split_part(sl_malformed,
        'termination', 2), '', 1) end
from warehouse.i$_input staged
where position('termination' in sl_malformed) > 0 order by sl_row limit 1;

-- Phase APPLY

update warehouse.sales t
set amount = s.amount, note = s.note
from
(select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
  from warehouse.i$_delta
  where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('U') and
        sl_level = 0 and sl_seq is not null))#6 s
where t.id = s.id and not (((t.customer) is distinct from (s.customer)));

select 1
from warehouse.sales t
join <#6> s
on t.id = s.id and (((t.customer) is distinct from (s.customer))) limit 1;

insert into warehouse.sales (id, customer, amount, note)
select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
from warehouse.i$_delta d
where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I') and
      sl_level = 0 and sl_seq is not null);

select sl_faults, count(*)
from warehouse.i$_delta
where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R') and
      sl_seq is not null)
group by sl_faults;

insert into warehouse.e$_errors (id, run_id, last_run_id, revision,
      stored_at, changed_at, arrival, batch, state, file_path,
      file_line, row_values, arrived_values, fixed_at, fingerprint,
      spellings, malformed, reasons, checks, row_key, source_key,
      line_key, node)
select sl_arrival, 'RUN', 'RUN', 1, timestamp 'TIME', timestamp 'TIME',
    sl_arrival, 6, sl_state, sl_file, sl_line, coalesce(case when position('values' in sl_malformed) > 0 then
      split_part(split_part(sl_malformed, 'values', 2), '',
        1) end, concat('{id:', coalesce(cast(to_json(cast(cast(sl_v0 as VARCHAR) as text)) as text),
          'null'), ',customer:', coalesce(cast(to_json(cast(cast(sl_v1 as VARCHAR) as text)) as text),
          'null'), ',amount:', coalesce(cast(to_json(cast(cast(sl_v2 as VARCHAR) as text)) as text),
          'null'), ',note:', coalesce(cast(to_json(cast(cast(sl_v3 as VARCHAR) as text)) as text),
          'null'), '}')), sl_arrived, sl_fixed_at, substr(coalesce(sl_fingerprint,
        md5(concat(sl_malformed, case when sl_v2 is not null then 'amount' end,
            cast(sl_v2 as VARCHAR), case when sl_v1 is not null then 'customer' end,
            cast(sl_v1 as VARCHAR), case when sl_v0 is not null then 'id' end,
            cast(sl_v0 as VARCHAR), case when sl_v3 is not null then 'note' end,
            cast(sl_v3 as VARCHAR)))#7), 1, 32),
    case when position('spellings' in sl_malformed) > 0 then split_part(split_part(sl_malformed,
        'spellings', 2), '', 1) end, case when position('malformed line' in sl_malformed) > 0 then
    split_part(split_part(sl_malformed, 'malformed line', 2),
      '', 1) end, sl_why, sl_checks, sl_key, case when sl_malformed is null then case when cast(sl_v0 as
      VARCHAR) <> '' then substr(case when char_length(cast(sl_v0 as VARCHAR)) <= 60 then concat('=',
        cast(sl_v0 as VARCHAR)) else concat('#', md5(cast(sl_v0 as VARCHAR))) end,
      1, 64) else concat('*', md5<#7>) end else case when cast(sl_v0 as VARCHAR) <> '' then substr(case
      when char_length(cast(sl_v0 as VARCHAR)) <= 60 then concat('=',
        cast(sl_v0 as VARCHAR)) else concat('#', md5(cast(sl_v0 as VARCHAR))) end,
      1, 64) else concat('*', sl_fingerprint) end end, sl_line_key,
    case when position('node' in sl_malformed) > 0 then split_part(split_part(sl_malformed,
        'node', 2), '', 1) end
from
(select sl_row as sl_bad, 5 + row_number() over (order by sl_row) as sl_arrival,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then 'rejected' when 'H' then 'held' when 'S' then 'superseded' else 'resolved' end as sl_state,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then concat('[', substr(sl_reasons, 2), ']') when 'H' then '[]' end as sl_why,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then case sl_faults when ',13,' then '[{kind:foreign_key,check:sales_customer_id_fkey}]' else concat('[',
        substr(concat(case when sl_faults like '%,13,%' then ',{kind:foreign_key,check:sales_customer_id_fkey}'
            end), 2), ']') end when 'H' then '[]' end as sl_checks,
      sl_key, sl_line_key
  from warehouse.i$_delta
  where (sl_seq is not null and sl_error_id is null and coalesce(sl_aside,
          sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R',
          'H'))) bad
join warehouse.i$_input staged
on sl_row = sl_bad
left join
(select id as sl_fix, arrived_values as sl_arrived, fixed_at as sl_fixed_at
  from warehouse.e$_errors
  where fixed_at is not null) fix
on sl_fix = sl_fix_id;

select 1
from warehouse.e$_errors
where state in ('rejected', 'held') limit 1;

select coalesce(min(batch), -1)
from warehouse.e$_errors
where state = 'rejected' and batch > -1;

select coalesce(min(batch), -1)
from warehouse.e$_errors
where state = 'held' and batch > -1;

insert into warehouse.sluice.brought_keys (stack, key_columns,
      row_key, newer_than)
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
          substr(case when char_length(cast(sl_t0 as VARCHAR)) <= 60 then concat('=',
              cast(sl_t0 as VARCHAR)) else concat('#', md5(cast(sl_t0 as VARCHAR))) end,
            1, 64) end end as sl_key
      from warehouse.i$_mapped m
      where sl_error_id is null and m.sl_row is not null) m
    left join
    (select sl_row, coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in
          ('R', 'H') as sl_bad, coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else
            sl_action end) in ('F') as sl_dropped
      from warehouse.i$_delta) d
    on d.sl_row = m.sl_row
    union all
    select d.sl_key, e.arrival - 1
    from
    (select sl_key, sl_error_id
      from warehouse.i$_delta
      where (sl_error_id is not null and sl_seq is not null and coalesce(sl_aside,
              sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I',
              'U', 'N', 'D'))) d
    join warehouse.e$_errors e
    on e.id = d.sl_error_id) b
  where sl_key is not null and sl_newer_than >= 6
  group by sl_key) s;
