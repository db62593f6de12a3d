-- source: {file: a.csv}, strategy: append

-- Phase STAGE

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

create table warehouse.i$_input (sl_row BIGINT, sl_line BIGINT,
      sl_file VARCHAR, sl_v0 INTEGER, sl_v1 INTEGER, sl_v2 DECIMAL(9,2),
      sl_v3 VARCHAR);

describe
(select *
  from warehouse.i$_input);

alter table warehouse.i$_input add column sl_raw2 VARCHAR;

describe
(select *
  from warehouse.i$_input);

-- Phase CHECK

select distinct sl_rule
from warehouse.i$_refusals;

create table warehouse.i$_delta as
select sl_row, sl_row as sl_seq, cast('0' as BIGINT) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(null as VARCHAR) as sl_fate,
    case when (sl_faults is not null or (sl_refused7 is not null or sl_refused10 is not null)) then
    concat(sl_faults, concat(case when sl_refused7 is not null then ',7,' end,
        case when sl_refused10 is not null then ',10,' end)) end as sl_faults,
    sl_t0, sl_t1, sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key,
    case when ((sl_faults is not null or (sl_refused7 is not null or sl_refused10 is not null)) or sl_aside is
      not null or sl_error_id is not null or sl_delete) then case when (((sl_faults is not null and (sl_faults
            like '%,0,%' or sl_faults like '%,1,%'))) is not true) then case when sl_t0 is not null then
    substr(case when char_length(cast(sl_t0 as VARCHAR)) <= 60 then concat('=',
        cast(sl_t0 as VARCHAR)) else concat('#', md5(cast(sl_t0 as VARCHAR))) end,
      1, 64) end end end as sl_key, case when (sl_faults is not null or (sl_refused7 is not null or
        sl_refused10 is not null)) then concat(sl_reasons, concat(case when sl_refused7 is not null then
        concat<database sales_amount_check> end, case when sl_refused10 is not null then concat<database sales>
        end)) end as sl_reasons
from
(select *
  from
  (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                    sl_faults like '%,3,%'))) is not true)) and sl_refused7 is null) then not ((amount > 0))
        end as sl_fails6, sl_parent8_0, id as sl_u9_0, ((id) is not null and (sl_aside is null and (((sl_faults
                  is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as
        sl_applies9
    from
    (select r.*, cast(null as VARCHAR) as sl_refused7, cast(null as VARCHAR) as sl_refused10
      from
      (select m.*, cast(null as VARCHAR) as sl_aside, cast('I' as VARCHAR) as sl_action,
            sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
        from
        (select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete,
              sl_faults, sl_reasons, cast(null as VARCHAR) as sl_line_key,
              sl_t0, sl_t1, sl_t2, sl_t3
          from
          (select input.*, case when (sl_doubt is not null and (sl_malformed is not null or ((sl_v0 is null and
                        sl_raw0 <> '') and sl_malformed is null) or ((sl_v1 is null and sl_raw1 <> '') and
                      sl_malformed is null) or ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is
                      null)))#1 then concat(case when sl_malformed is not null then ',0,' end,
                  case when ((sl_v0 is null and sl_raw0 <> '') and sl_malformed is null) then ',1,' end,
                  case when ((sl_v1 is null and sl_raw1 <> '') and sl_malformed is null) then ',2,' end,
                  case when ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) then ',3,' end) end
                as sl_faults, case when <#1> then concat(case when sl_malformed is not null then
                  concat<malformed line> end, case when ((sl_v0 is null and sl_raw0 <> '') and sl_malformed is
                    null) then concat<type id> end, case when ((sl_v1 is null and sl_raw1 <> '') and
                    sl_malformed is null) then concat<type customer> end,
                  case when ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) then concat<type
                  amount> end) end as sl_reasons, false as sl_filtered,
                false as sl_delete
            from
            (select input.*, sl_v0 as sl_t0, sl_v1 as sl_t1, sl_v2 as sl_t2,
                  sl_v3 as sl_t3
              from
              (select s.*, sl_row as sl_rank
                from
                (select sl_row, cast(null as BIGINT) as sl_error_id,
                      cast(null as BIGINT) as sl_fix_id, cast(null as BIGINT) as sl_batch,
                      sl_line, sl_file, cast(null as VARCHAR) as sl_spellings,
                      cast(null as VARCHAR) as sl_malformed, cast(null as VARCHAR) as sl_fingerprint,
                      cast(null as BIGINT) as sl_doubt, sl_v0,
                      cast(null as VARCHAR) as sl_raw0, sl_v1,
                      cast(null as VARCHAR) as sl_raw1, sl_v2,
                      sl_raw2, sl_v3
                  from warehouse.i$_input) s
                where true) input ) input ) transformed)#2 m ) r ) sales
    left join
    (select id as sl_parent8_0
      from warehouse.customers) sl_parents8
    on sl_parent8_0 = customer) sales) r
where ((sl_faults is not null or (sl_refused7 is not null or sl_refused10 is not null)) or sl_aside is not null
      or sl_error_id is not null or sl_delete);

select count(*)
from warehouse.i$_delta;

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from warehouse.i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

-- Phase APPLY

insert into warehouse.sales (id, customer, amount, note)
select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
from <#2> m
left join
(select sl_row as sl_other
  from warehouse.i$_delta
  where ((coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I')) is
        not true)) d
on sl_other = m.sl_row
where sl_other is null and true order by sl_t0;
