-- source: {file: a.csv}, strategy: control_append

-- Phase STAGE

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

create unlogged table i$_input (sl_row bigint, sl_line bigint,
      sl_file text, sl_v0 integer, sl_v1 integer, sl_v2 numeric(9,2),
      sl_v3 character varying(20)) with (autovacuum_enabled = false);

alter table i$_input add column sl_raw2 text;

set local default_statistics_target = 10; analyze i$_input;

-- Phase CHECK

select distinct sl_rule
from i$_refusals;

select 1
from e$_errors
where state = 'discarded' limit 1;

with sl_any as materialized
(select 1
  from
  (select id, batch, row_key, source_key, fingerprint as fingerprint
    from e$_errors
    where state in ('rejected', 'held') and batch <> 2) e)
select 1
from sl_any limit 1;

create unlogged table i$_twins10 with (autovacuum_enabled = false) as
select sl_u10_0
from
(select sales.*, id as sl_u10_0, ((id) is not null and (sl_aside is null and (((sl_faults is not null and
                (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as sl_applies10
  from
  (select r.*, cast(null as text) as sl_refused8, cast(null as text) as sl_refused11
    from
    (select m.*, cast(null as text) as sl_aside, cast('I' as text) as sl_action,
          sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
      from
      (select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete,
            sl_faults, sl_reasons, cast(null as text) as sl_line_key,
            sl_t0, sl_t1, sl_t2, sl_t3
        from
        (select input.*, case when (sl_doubt is not null and (sl_malformed is not null or ((sl_v0 is null and
                      sl_raw0 <> '') and sl_malformed is null) or ((sl_v1 is null and sl_raw1 <> '') and
                    sl_malformed is null) or ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) or
                  ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is null)))#1 then concat(case when
                sl_malformed is not null then ',0,' end, case when ((sl_v0 is null and sl_raw0 <> '') and
                  sl_malformed is null) then ',1,' end, case when ((sl_v1 is null and sl_raw1 <> '') and
                  sl_malformed is null) then ',2,' end, case when ((sl_v2 is null and sl_raw2 <> '') and
                  sl_malformed is null) then ',3,' end, case when ((sl_v3 is null and sl_raw3 <> '') and
                  sl_malformed is null) then ',4,' end) end as sl_faults,
              case when <#1> then concat(case when sl_malformed is not null then concat<malformed line> end,
                case when ((sl_v0 is null and sl_raw0 <> '') and sl_malformed is null) then concat<type id>
                end, case when ((sl_v1 is null and sl_raw1 <> '') and sl_malformed is null) then concat<type
                customer> end, case when ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) then
                concat<type amount> end, case when ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is null)
                then concat<type note> end) end as sl_reasons,
              false as sl_filtered, false as sl_delete
          from
          (select input.*, sl_v0 as sl_t0, sl_v1 as sl_t1, sl_v2 as sl_t2,
                sl_v3 as sl_t3
            from
            (select s.*, sl_row as sl_rank
              from
              (select sl_row, cast(null as bigint) as sl_error_id,
                    cast(null as bigint) as sl_fix_id, cast(null as bigint) as sl_batch,
                    sl_line, sl_file, cast(null as text) as sl_spellings,
                    cast(null as text) as sl_malformed, cast(null as text) as sl_fingerprint,
                    cast(null as bigint) as sl_doubt, sl_v0, cast(null as text) as sl_raw0,
                    sl_v1, cast(null as text) as sl_raw1, sl_v2,
                    sl_raw2, sl_v3, cast(null as text) as sl_raw3
                from i$_input)#2 s
              where true) input ) input ) transformed)#3 m ) r )#4 sales ) r
where sl_applies10
group by sl_u10_0
having count(*) > 1;

set local default_statistics_target = 10; analyze i$_twins10;

select 1
from sales sl_target limit 1;

create unlogged table i$_delta with (autovacuum_enabled = false) as
select sl_row, sl_row as sl_seq, cast('0' as bigint) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(null as text) as sl_fate,
    case when (sl_faults is not null or ((sl_t0 is null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) or (sl_t1 is null and
          (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                    '%,2,%'))) is not true))) or sl_refused8 is not null or sl_fails7 or (sl_parent9_0 is null
          and customer is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,2,%'))) is not true)))#5 or (sl_twinned10 or sl_owner10 is
          not null) or sl_refused11 is not null))#6 then concat(sl_faults,
      concat(case when (sl_t0 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,1,%'))) is not true))) then ',5,' end,
        case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%'
                    or sl_faults like '%,2,%'))) is not true))) then ',6,' end,
        case when sl_refused8 is not null then ',8,' end, case when sl_fails7 then ',7,' end,
        case when <#5> then ',9,' end, case when (sl_twinned10 or sl_owner10 is not null) then ',10,' end,
        case when sl_refused11 is not null then ',11,' end)) end as sl_faults,
    sl_u10_0, sl_applies10, sl_twinned10, sl_owner10, sl_t0, sl_t1,
    sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key, case when (sl_twinned10 or sl_owner10 is not null or <#6>
      or sl_aside is not null or sl_error_id is not null or sl_delete)#7 then case when (((sl_faults is not
          null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) then case when sl_t0 is
    not null then substr(case when char_length(cast(sl_t0 as text)) <= 60 then concat('=',
        cast(sl_t0 as text)) else concat('#', md5(convert_to(cast(sl_t0 as text),
            'UTF8'))) end, 1, 64)#8 end end end as sl_key, case when <#6> then concat(sl_reasons,
      concat(case when (sl_t0 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                    '%,0,%' or sl_faults like '%,1,%'))) is not true))) then concat<not_null id> end,
        case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%'
                    or sl_faults like '%,2,%'))) is not true))) then concat<not_null customer> end,
        case when sl_refused8 is not null then concat<database sales_amount_check> end,
        case when sl_fails7 then concat<check sales_amount_check> end,
        case when <#5> then concat<foreign_key sales_customer_fkey> end,
        case when (sl_twinned10 or sl_owner10 is not null) then concat<unique sales_pkey> end,
        case when sl_refused11 is not null then concat<database sales> end)) end as sl_reasons
from
(select sales.*, false as sl_twinned10, case when (sl_owners10_0 is not null and sl_applies10) then '' end as
      sl_owner10
  from
  (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,3,%'))) is not true)) and sl_refused8 is null) then not ((amount >
            (0)::numeric)) end as sl_fails7, sl_parent9_0, id as sl_u10_0,
        ((id) is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,1,%'))) is not true))) as sl_applies10
    from <#4> sales
    left join
    (select id as sl_parent9_0
      from customers) sl_parents9
    on sl_parent9_0 = customer) sales
  left join
  (select id as sl_owners10_0, id as sl_owners10_key0, 1 as sl_rows
    from sales sales
    where true) sl_owners10
  on sl_owners10_0 = sl_u10_0) r
where <#7>;

set local default_statistics_target = 10; analyze i$_delta;

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

-- Phase APPLY

insert into sales (id, customer, amount, note) overriding system value
select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
from <#3> m
left join
(select sl_row as sl_other
  from i$_delta
  where ((coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I')) is
        not true)) d
on sl_other = m.sl_row
where sl_other is null and true order by sl_t0;

select sl_faults, count(*)
from i$_delta
where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R') and
      sl_seq is not null)
group by sl_faults;

insert into e$_errors (id, run_id, last_run_id, revision, stored_at,
      changed_at, arrival, batch, state, file_path, file_line,
      row_values, arrived_values, fixed_at, fingerprint, spellings,
      malformed, reasons, checks, row_key, source_key, line_key)
select sl_arrival, 'RUN', 'RUN', 1, timestamp 'TIME', timestamp 'TIME',
    sl_arrival, 2, sl_state, sl_file, sl_line, concat('{id:',
      case when sl_raw0 is null and sl_v0 is not null then concat('"',
        cast(sl_v0 as text), '"') else coalesce(cast(to_json(cast(coalesce(sl_raw0,
                cast(sl_v0 as text)) as text)) as text), 'null') end,
      ',customer:', case when sl_raw1 is null and sl_v1 is not null then concat('"',
        cast(sl_v1 as text), '"') else coalesce(cast(to_json(cast(coalesce(sl_raw1,
                cast(sl_v1 as text)) as text)) as text), 'null') end,
      ',amount:', case when sl_raw2 is null and sl_v2 is not null then concat('"',
        cast(sl_v2 as text), '"') else coalesce(cast(to_json(cast(coalesce(sl_raw2,
                cast(sl_v2 as text)) as text)) as text), 'null') end,
      ',note:', coalesce(cast(to_json(cast(coalesce(sl_raw3, cast(sl_v3 as text)) as text)) as text),
        'null'), '}'), sl_arrived, sl_fixed_at, substr(coalesce(sl_fingerprint,
        md5(convert_to(concat(sl_malformed, case when (sl_v2 is not null or sl_raw2 is not null) then
              'amount' end, coalesce(sl_raw2, cast(sl_v2 as text)),
              case when (sl_v1 is not null or sl_raw1 is not null) then 'customer' end,
              coalesce(sl_raw1, cast(sl_v1 as text)), case when (sl_v0 is not null or sl_raw0 is not null) then
              'id' end, coalesce(sl_raw0, cast(sl_v0 as text)),
              case when (sl_v3 is not null or sl_raw3 is not null) then 'note' end,
              coalesce(sl_raw3, cast(sl_v3 as text))), 'UTF8'))#9),
      1, 32), sl_spellings, sl_malformed, sl_why, sl_checks,
    sl_key, case when coalesce(sl_raw0, cast(sl_v0 as text)) <> '' then substr(case when
      char_length(coalesce(sl_raw0, cast(sl_v0 as text))) <= 60 then concat('=',
        coalesce(sl_raw0, cast(sl_v0 as text))) else concat('#',
        md5(convert_to(coalesce(sl_raw0, cast(sl_v0 as text)),
            'UTF8'))) end, 1, 64) else concat('*', md5<#9>) end,
    sl_line_key
from
(select sl_row as sl_bad, 1 + row_number() over (order by sl_row) as sl_arrival,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then 'rejected' when 'H' then 'held' when 'S' then 'superseded' else 'resolved' end as sl_state,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then concat('[', substr(sl_reasons, 2), ']') when 'H' then '[]' end as sl_why,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then case sl_faults when ',9,' then '[{kind:foreign_key,check:sales_customer_fkey}]' else concat('[',
        substr(concat(case when sl_faults like '%,9,%' then ',{kind:foreign_key,check:sales_customer_fkey}'
            end), 2), ']') end when 'H' then '[]' end as sl_checks,
      sl_key, sl_line_key
  from i$_delta
  where (sl_seq is not null and sl_error_id is null and coalesce(sl_aside,
          sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('R',
          'H'))) bad
join <#2> staged
on sl_row = sl_bad
left join
(select id as sl_fix, arrived_values as sl_arrived, fixed_at as sl_fixed_at
  from e$_errors
  where false) fix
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
select '2c34ef2eab0aaeba', 'fc949a4d', sl_key, sl_newer_than
from
(select sl_key, max(sl_newer_than) as sl_newer_than
  from
  (select case when ((d.sl_dropped) is not true) then m.sl_key end as sl_key,
        1 + count(case when d.sl_bad then 1 end) over (order by m.sl_row rows between unbounded preceding and 1
          preceding) as sl_newer_than
    from
    (select sl_row, case when (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%')))
            is not true) then case when sl_t0 is not null then substr<#8> end end as sl_key
      from <#3> m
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
  where sl_key is not null and sl_newer_than >= 2
  group by sl_key) s;
