-- source: {file: a.csv}, strategy: append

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

create unlogged table i$_delta with (autovacuum_enabled = false) as
select sl_row, sl_row as sl_seq, cast('0' as bigint) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(null as text) as sl_fate,
    case when (sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) then
    concat(sl_faults, concat(case when sl_refused8 is not null then ',8,' end,
        case when sl_refused11 is not null then ',11,' end)) end as sl_faults,
    sl_t0, sl_t1, sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key,
    case when ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside is
      not null or sl_error_id is not null or sl_delete) then case when (((sl_faults is not null and (sl_faults
            like '%,0,%' or sl_faults like '%,1,%'))) is not true) then case when sl_t0 is not null then
    substr(case when char_length(cast(sl_t0 as text)) <= 60 then concat('=',
        cast(sl_t0 as text)) else concat('#', md5(convert_to(cast(sl_t0 as text),
            'UTF8'))) end, 1, 64) end end end as sl_key, case when (sl_faults is not null or (sl_refused8 is
        not null or sl_refused11 is not null)) then concat(sl_reasons,
      concat(case when sl_refused8 is not null then concat<database sales_amount_check> end,
        case when sl_refused11 is not null then concat<database sales> end)) end as sl_reasons
from
(select *
  from
  (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,3,%'))) is not true)) and sl_refused8 is null) then not ((amount >
            (0)::numeric)) end as sl_fails7, sl_parent9_0, id as sl_u10_0,
        ((id) is not null and (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,1,%'))) is not true))) as sl_applies10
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
                  concat<type amount> end, case when ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is
                    null) then concat<type note> end) end as sl_reasons,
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
                      cast(null as bigint) as sl_doubt, sl_v0,
                      cast(null as text) as sl_raw0, sl_v1, cast(null as text) as sl_raw1,
                      sl_v2, sl_raw2, sl_v3, cast(null as text) as sl_raw3
                  from i$_input) s
                where true) input ) input ) transformed)#2 m ) r ) sales
    left join
    (select id as sl_parent9_0
      from customers) sl_parents9
    on sl_parent9_0 = customer) sales) r
where ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside is not null
      or sl_error_id is not null or sl_delete);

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
from <#2> m
left join
(select sl_row as sl_other
  from i$_delta
  where ((coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I')) is
        not true)) d
on sl_other = m.sl_row
where sl_other is null and true order by sl_t0;
