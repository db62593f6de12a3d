-- source: {file: a.csv}, strategy: append

-- Phase STAGE

create table if not exists e$_errors ( id bigint primary key,
      arrival bigint not null, batch bigint not null, state varchar(20) not null,
      run_id varchar(64) not null, last_run_id varchar(64) not null,
      file_path longtext, file_line bigint, row_values longtext not null,
      arrived_values longtext, fingerprint varchar(32) not null,
      spellings longtext, malformed longtext, reasons longtext not null,
      checks longtext not null, row_key varchar(64), source_key varchar(64),
      line_key varchar(64), revision bigint not null, stored_at datetime(6) not null,
      changed_at datetime(6) not null, fixed_at datetime(6)) engine = InnoDB row_format = dynamic collate
    utf8mb4_nopad_bin;

create index if not exists e$_errors_f261
on e$_errors (state, id);

create index if not exists e$_errors_30bf
on e$_errors (state, batch);

create index if not exists e$_errors_37bd
on e$_errors (row_key);

create index if not exists e$_errors_969c
on e$_errors (source_key);

set statement innodb_strict_mode = 0 for create table i$_refusals (sl_rule bigint null,
      sl_row bigint null, sl_message longtext collate utf8mb4_nopad_bin null) engine = InnoDB row_format =
    dynamic collate utf8mb4_nopad_bin;

set statement innodb_strict_mode = 0 for create table i$_input (sl_row bigint primary key,
      sl_line bigint null, sl_file longtext collate utf8mb4_nopad_bin null,
      sl_v0 int null, sl_v1 int null, sl_v2 decimal(9,2) null,
      sl_v3 varchar(20) collate utf8mb4_general_ci null) engine = InnoDB row_format = dynamic collate
    utf8mb4_nopad_bin;

set statement innodb_strict_mode = 0 for alter table i$_input add (sl_raw2 longtext collate utf8mb4_nopad_bin);

-- Phase CHECK

select distinct sl_rule
from i$_refusals;

select collation(max(sl_action)), collation(max(sl_aside)), collation(max(sl_fate)),
    collation(max(sl_faults)), collation(max(sl_t3)), collation(max(sl_line_key)),
    collation(max(sl_key)), collation(max(sl_reasons))
from
(select sl_row, sl_row as sl_seq, cast('0' as signed) as sl_level,
      sl_error_id, sl_action, sl_aside, cast(repeat(nullif('x',
            'x'), 16777216) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) as sl_fate, case when (sl_faults is not null or (sl_refused8 is not
          null or sl_refused11 is not null)) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          sl_faults, cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
              case when sl_refused8 is not null then ',8,' end,
              case when sl_refused11 is not null then ',11,' end) as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin)#1 end as sl_faults,
      sl_t0, sl_t1, sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key,
      case when ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside
        is not null or sl_error_id is not null or sl_delete) then case when (((sl_faults is not null and
            (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) then case when sl_t0 is not null
      then substr(case when char_length(cast((sl_t0) + 0 as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) <= 60 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            '=', cast((sl_t0) + 0 as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) else cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            '#', cast(md5(cast(cast((sl_t0) + 0 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)) as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) end, 1, 64)#2 end end end as sl_key,
      case when (sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) then
      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin, sl_reasons,
          cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
              case when sl_refused8 is not null then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:database,check:amount,columns:[amount],inputs:[amount],message:',
                  cast(coalesce(json_quote(cast(sl_refused8 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when sl_refused11 is not null then
              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:database,check:sales,columns:[],inputs:[],message:',
                  cast(coalesce(json_quote(cast(sl_refused11 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin)#3 end as sl_reasons
  from
  (select *
    from
    (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                      sl_faults like '%,3,%'))) is not true)) and sl_refused8 is null) then not (amount > 0)
          end as sl_fails7, sl_parent9_0, id as sl_u10_0, ((id) is not null and (sl_aside is null and
              (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true)))
          as sl_applies10
      from
      (select r.*, cast(repeat(nullif('x', 'x'), 16777216) as char character
          set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused8,
            cast(repeat(nullif('x', 'x'), 16777216) as char character
          set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused11
        from
        (select m.*, cast(repeat(nullif('x', 'x'), 16777216) as char character
            set utf8mb4 collate utf8mb4_nopad_bin) as sl_aside,
              'I' as sl_action, sl_t0 as id, sl_t1 as customer,
              sl_t2 as amount, sl_t3 as note
          from
          (select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete,
                sl_faults, sl_reasons, cast(repeat(nullif('x',
                      'x'), 16777216) as char character
              set utf8mb4 collate utf8mb4_nopad_bin) as sl_line_key,
                sl_t0, sl_t1, sl_t2, sl_t3
            from
            (select input.*, case when (sl_doubt is not null and (sl_malformed is not null or ((sl_v0 is null
                          and sl_raw0 <> '') and sl_malformed is null) or ((sl_v1 is null and sl_raw1 <> '')
                        and sl_malformed is null) or ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is
                        null) or ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is null)))#4 then
                  cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                      case when sl_malformed is not null then ',0,' end,
                      case when ((sl_v0 is null and sl_raw0 <> '') and sl_malformed is null) then ',1,' end,
                      case when ((sl_v1 is null and sl_raw1 <> '') and sl_malformed is null) then ',2,' end,
                      case when ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) then ',3,' end,
                      case when ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is null) then ',4,'
                      end) as char character
                set utf8mb4 collate utf8mb4_nopad_bin) end as sl_faults,
                  case when <#4> then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                      case when sl_malformed is not null then cast(concat_ws(_utf8mb4'' collate
                          utf8mb4_nopad_bin, ',{kind:malformed,check:line,columns:[],inputs:[],message:',
                          cast(coalesce(json_quote(cast(sl_malformed as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)),
                              'null') as char character
                        set utf8mb4 collate utf8mb4_nopad_bin),
                          '}') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                      case when ((sl_v0 is null and sl_raw0 <> '') and sl_malformed is null) then
                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                          ',{kind:type,check:id,columns:[id],inputs:[id],message:',
                          cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      case when coalesce(sl_raw0,
                                        cast((sl_v0) + 0 as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin)) is null then 'null' else
                                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                          '''', substr(coalesce(sl_raw0,
                                              cast((sl_v0) + 0 as char character
                                            set utf8mb4 collate utf8mb4_nopad_bin)),
                                            1, 200), '''') as char character
                                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                                      case when
                                      (replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(trim(leading
                                                              '-'
                                                          from trim(coalesce(sl_raw0,
                                                                  cast((sl_v0) + 0 as char character
                                                                set utf8mb4 collate utf8mb4_nopad_bin)))),
                                                            '0',
                                                            ''),
                                                          '1',
                                                          ''),
                                                        '2', ''),
                                                      '3', ''),
                                                    '4', ''),
                                                  '5', ''),
                                                '6', ''),
                                              '7', ''), '8',
                                            ''), '9', '') = '' and char_length(coalesce(sl_raw0,
                                            cast((sl_v0) + 0 as char character
                                          set utf8mb4 collate utf8mb4_nopad_bin))) > 1) then
                                      ' is out of range for int' else ' is not an integer' end) as char
                                    character
                                set utf8mb4 collate utf8mb4_nopad_bin) as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)),
                              'null') as char character
                        set utf8mb4 collate utf8mb4_nopad_bin),
                          '}') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                      case when ((sl_v1 is null and sl_raw1 <> '') and sl_malformed is null) then
                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                          ',{kind:type,check:customer,columns:[customer],inputs:[customer],message:',
                          cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      case when coalesce(sl_raw1,
                                        cast((sl_v1) + 0 as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin)) is null then 'null' else
                                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                          '''', substr(coalesce(sl_raw1,
                                              cast((sl_v1) + 0 as char character
                                            set utf8mb4 collate utf8mb4_nopad_bin)),
                                            1, 200), '''') as char character
                                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                                      case when
                                      (replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(trim(leading
                                                              '-'
                                                          from trim(coalesce(sl_raw1,
                                                                  cast((sl_v1) + 0 as char character
                                                                set utf8mb4 collate utf8mb4_nopad_bin)))),
                                                            '0',
                                                            ''),
                                                          '1',
                                                          ''),
                                                        '2', ''),
                                                      '3', ''),
                                                    '4', ''),
                                                  '5', ''),
                                                '6', ''),
                                              '7', ''), '8',
                                            ''), '9', '') = '' and char_length(coalesce(sl_raw1,
                                            cast((sl_v1) + 0 as char character
                                          set utf8mb4 collate utf8mb4_nopad_bin))) > 1) then
                                      ' is out of range for int' else ' is not an integer' end) as char
                                    character
                                set utf8mb4 collate utf8mb4_nopad_bin) as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)),
                              'null') as char character
                        set utf8mb4 collate utf8mb4_nopad_bin),
                          '}') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                      case when ((sl_v2 is null and sl_raw2 <> '') and sl_malformed is null) then
                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                          ',{kind:type,check:amount,columns:[amount],inputs:[amount],message:',
                          cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      case when coalesce(sl_raw2,
                                        cast(cast(sl_v2 as decimal(9,2)) as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin)) is null then 'null' else
                                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                          '''', substr(coalesce(sl_raw2,
                                              cast(cast(sl_v2 as decimal(9,2)) as char character
                                            set utf8mb4 collate utf8mb4_nopad_bin)),
                                            1, 200), '''') as char character
                                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                                      ' is not a number that fits decimal(9,2)') as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)),
                              'null') as char character
                        set utf8mb4 collate utf8mb4_nopad_bin),
                          '}') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                      case when ((sl_v3 is null and sl_raw3 <> '') and sl_malformed is null) then
                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                          ',{kind:type,check:note,columns:[note],inputs:[note],message:',
                          cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      case when coalesce(sl_raw3,
                                        cast(sl_v3 as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin)) is null then 'null' else
                                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                          '''', substr(coalesce(sl_raw3,
                                              cast(sl_v3 as char character
                                            set utf8mb4 collate utf8mb4_nopad_bin)),
                                            1, 200), '''') as char character
                                    set utf8mb4 collate utf8mb4_nopad_bin) end,
                                      ' is longer than 20 characters') as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)),
                              'null') as char character
                        set utf8mb4 collate utf8mb4_nopad_bin),
                          '}') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
                set utf8mb4 collate utf8mb4_nopad_bin) end as sl_reasons,
                  false as sl_filtered, false as sl_delete
              from
              (select input.*, sl_v0 as sl_t0, sl_v1 as sl_t1,
                    sl_v2 as sl_t2, sl_v3 as sl_t3
                from
                (select s.*, sl_row as sl_rank
                  from
                  (select sl_row, cast(nullif(9223372036854775807,
                            9223372036854775807) as signed) as sl_error_id,
                        cast(nullif(9223372036854775807, 9223372036854775807) as signed) as sl_fix_id,
                        cast(nullif(9223372036854775807, 9223372036854775807) as signed) as sl_batch,
                        sl_line, sl_file, cast(repeat(nullif('x',
                              'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_spellings,
                        cast(repeat(nullif('x', 'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_malformed,
                        cast(repeat(nullif('x', 'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_fingerprint,
                        cast(nullif(9223372036854775807, 9223372036854775807) as signed) as sl_doubt,
                        sl_v0, cast(repeat(nullif('x', 'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_raw0,
                        sl_v1, cast(repeat(nullif('x', 'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_raw1,
                        sl_v2, sl_raw2, sl_v3, cast(repeat(nullif('x',
                              'x'), 16777216) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as sl_raw3
                    from i$_input) s
                  where true) input ) input ) transformed)#5 m ) r ) sales
      left join
      (select id as sl_parent9_0
        from customers) sl_parents9
      on sl_parent9_0 = customer) sales)#6 r
  where ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside is not
        null or sl_error_id is not null or sl_delete)) q
where false;

set statement innodb_strict_mode = 0 for create table i$_delta (sl_row bigint primary key,
      sl_seq bigint null, sl_level int null, sl_error_id bigint null,
      sl_action varchar(1) collate utf8mb4_general_ci null, sl_aside longtext collate utf8mb4_nopad_bin null,
      sl_fate longtext collate utf8mb4_nopad_bin null, sl_faults varchar(22) collate utf8mb4_nopad_bin null,
      sl_t0 int null, sl_t1 int null, sl_t2 decimal(9,2) null,
      sl_t3 varchar(20) collate utf8mb4_general_ci null, sl_rank bigint null,
      sl_delete int null, sl_line_key longtext collate utf8mb4_nopad_bin null,
      sl_key varchar(64) collate utf8mb4_nopad_bin null, sl_reasons longtext collate utf8mb4_nopad_bin
      null) engine = InnoDB row_format = dynamic collate utf8mb4_nopad_bin;

insert into i$_delta
select sl_row, sl_row as sl_seq, cast('0' as signed) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(repeat(nullif('x',
          'x'), 16777216) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) as sl_fate, case when (sl_faults is not null or (sl_refused8 is not
        null or sl_refused11 is not null)) then cast<#1> end as sl_faults,
    sl_t0, sl_t1, sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key,
    case when ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside is
      not null or sl_error_id is not null or sl_delete) then case when (((sl_faults is not null and (sl_faults
            like '%,0,%' or sl_faults like '%,1,%'))) is not true) then case when sl_t0 is not null then
    substr<#2> end end end as sl_key, case when (sl_faults is not null or (sl_refused8 is not null or
        sl_refused11 is not null)) then cast<#3> end as sl_reasons
from <#6> r
where ((sl_faults is not null or (sl_refused8 is not null or sl_refused11 is not null)) or sl_aside is not null
      or sl_error_id is not null or sl_delete);

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

-- Phase APPLY

set statement sql_mode =
    'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_IN_DATE,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'
    for insert into sales (id, customer, amount, note)
select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
from <#5> m
where m.sl_row not in
(select sl_row as sl_other
  from i$_delta
  where ((coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('I')) is
        not true)) and true order by sl_t0;
