-- flow: {listed: {file: a.csv}, large: {from: listed, filter: amount > 1}}
-- source: {flow: large}, strategy: incremental_update

-- Phase STAGE

set statement innodb_strict_mode = 0 for create table i$_loaded (c1 longtext collate utf8mb4_nopad_bin null,
      c2 longtext collate utf8mb4_nopad_bin null, c3 longtext collate utf8mb4_nopad_bin null,
      c4 longtext collate utf8mb4_nopad_bin null, sl_file longtext collate utf8mb4_nopad_bin null,
      sl_line bigint null, sl_fault longtext collate utf8mb4_nopad_bin null,
      sl_row bigint null) engine = InnoDB row_format = dynamic collate utf8mb4_nopad_bin;

select collation(max(sl_reason))
from
(select sl_row, min(sl_reason) as sl_reason
  from
  (select i.sl_row, cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            '', case when (trim(i.c3) <> '' and (case when trim(cast(i.c3 as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) regexp '^(?:-?[0-9]{1,7}(?:[.][0-9]{1,2})?)(?!(?s).)'
                then cast(trim(cast(i.c3 as char character
                  set utf8mb4 collate utf8mb4_nopad_bin)) as decimal(9,2)) else cast(case when (cast(case when
                      abs(cast(case when length(trim(cast(i.c3 as char character
                            set utf8mb4 collate utf8mb4_nopad_bin))) <= 100 and trim(cast(i.c3 as char
                              character
                          set utf8mb4 collate utf8mb4_nopad_bin)) regexp
                          '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?)(?!(?s).)' then
                          trim(cast(i.c3 as char character
                          set utf8mb4 collate utf8mb4_nopad_bin)) end as double)) < 1e34 then
                      trim(cast(i.c3 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)) end as decimal(65,30)))#1 > -9999999.995 and
                  <#1> < 9999999.995 then <#1> end as decimal(9,2)) end) is null)#2 then
            cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                'type large', replace(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                          'amount = ''', substr(i.c3, 1, 200),
                          ''' is not a number that fits decimal(9,2)') as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '',
                  ' ')) as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) as sl_reason
    from i$_loaded i
    where <#2>)#3 r
  group by sl_row) q
where false;

set statement innodb_strict_mode = 0 for create table i$_refused (sl_row bigint primary key,
      sl_reason varchar(262) collate utf8mb4_nopad_bin null) engine = InnoDB row_format = dynamic collate
    utf8mb4_nopad_bin;

insert into i$_refused
select sl_row, min(sl_reason) as sl_reason
from <#3> r
group by sl_row;

select collation(max(c1)), collation(max(c2)), collation(max(c3)),
    collation(max(c4)), collation(max(sl_file))
from
(select input.id as c1, input.customer as c2, input.amount as c3,
      input.note as c4, row_number() over (order by input.sl$row) as sl_row,
      input.sl$file as sl_file, input.sl$line as sl_line
  from
  (select i.c1 as id, i.c2 as customer, i.c3 as amount, i.c4 as note,
        i.sl_file as sl$file, i.sl_line as sl$line, i.sl_row as sl$row
    from i$_loaded i)#4 input
  where ((case when trim(cast(input.amount as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) regexp '^(?:-?[0-9]{1,7}(?:[.][0-9]{1,2})?)(?!(?s).)' then
          cast(trim(cast(input.amount as char character
            set utf8mb4 collate utf8mb4_nopad_bin)) as decimal(9,2)) else cast(case when (cast(case when
                abs(cast(case when length(trim(cast(input.amount as char character
                      set utf8mb4 collate utf8mb4_nopad_bin))) <= 100 and trim(cast(input.amount as char
                        character
                    set utf8mb4 collate utf8mb4_nopad_bin)) regexp
                    '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?)(?!(?s).)' then
                    trim(cast(input.amount as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) end as double)) < 1e34 then
                trim(cast(input.amount as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) end as decimal(65,30)))#5 > -9999999.995 and
            <#5> < 9999999.995 then <#5> end as decimal(9,2)) end) > 1)#6) q
where false;

set statement innodb_strict_mode = 0 for create table i$_flow (c1 longtext collate utf8mb4_nopad_bin null,
      c2 longtext collate utf8mb4_nopad_bin null, c3 longtext collate utf8mb4_nopad_bin null,
      c4 longtext collate utf8mb4_nopad_bin null, sl_row bigint null,
      sl_file longtext collate utf8mb4_nopad_bin null, sl_line bigint null) engine = InnoDB row_format =
    dynamic collate utf8mb4_nopad_bin;

insert into i$_flow
select input.id as c1, input.customer as c2, input.amount as c3,
    input.note as c4, row_number() over (order by input.sl$row) as sl_row,
    input.sl$file as sl_file, input.sl$line as sl_line
from <#4> input
where <#6>;

select collation(max(c1)), collation(max(c2)), collation(max(c3)),
    collation(max(c4)), collation(max(sl_file))
from
(select *
  from i$_flow) q
where false;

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

alter table e$_errors add column unit_key varchar(64);

alter table e$_errors add column node varchar(200);

select collation(max(sl_file)), collation(max(sl_spellings)),
    collation(max(sl_malformed)), collation(max(sl_fingerprint)),
    collation(max(sl_v0)), collation(max(sl_v1)), collation(max(sl_v2)),
    collation(max(sl_v3))
from
(select row_number() over (order by f.sl_row, f.sl_part) as sl_row,
      cast(nullif(9223372036854775807, 9223372036854775807) as signed) as sl_error_id,
      f.sl_fix_id as sl_fix_id, cast(nullif(9223372036854775807,
          9223372036854775807) as signed) as sl_batch, f.sl_line as sl_line,
      f.sl_file as sl_file, cast(repeat(nullif('x', 'x'), 16777216) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) as sl_spellings, f.sl_fault as sl_malformed,
      f.sl_fingerprint as sl_fingerprint, case when f.sl_fault is not null then 1 else
      cast(nullif(9223372036854775807, 9223372036854775807) as signed) end as sl_doubt,
      c1 as sl_v0, c2 as sl_v1, c3 as sl_v2, c4 as sl_v3
  from
  (select o.c1, o.c2, o.c3, o.c4, o.sl_row, 0 as sl_part, o.sl_file,
        o.sl_line, o.sl_gaps, o.sl_fault, cast(nullif(9223372036854775807,
            9223372036854775807) as signed) as sl_fix_id, cast(repeat(nullif('x',
              'x'), 16777216) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) as sl_fingerprint
    from
    (select f.c1 as c1, f.c2 as c2, f.c3 as c3, f.c4 as c4, f.sl_row as sl_row,
          f.sl_file as sl_file, f.sl_line as sl_line, cast(repeat(nullif('x',
                'x'), 16777216) as char character
        set utf8mb4 collate utf8mb4_nopad_bin) as sl_gaps, cast(repeat(nullif('x',
                'x'), 16777216) as char character
        set utf8mb4 collate utf8mb4_nopad_bin) as sl_fault
      from i$_flow f) o)#7 f) q
where false;

set statement innodb_strict_mode = 0 for create table i$_input (sl_row bigint primary key,
      sl_error_id bigint null, sl_fix_id bigint null, sl_batch bigint null,
      sl_line bigint null, sl_file longtext collate utf8mb4_nopad_bin null,
      sl_spellings longtext collate utf8mb4_nopad_bin null, sl_malformed longtext collate utf8mb4_nopad_bin
      null, sl_fingerprint longtext collate utf8mb4_nopad_bin null,
      sl_doubt bigint null, sl_v0 longtext collate utf8mb4_nopad_bin null,
      sl_v1 longtext collate utf8mb4_nopad_bin null, sl_v2 longtext collate utf8mb4_nopad_bin null,
      sl_v3 longtext collate utf8mb4_nopad_bin null) engine = InnoDB row_format = dynamic collate
    utf8mb4_nopad_bin;

insert into i$_input
select row_number() over (order by f.sl_row, f.sl_part) as sl_row,
    cast(nullif(9223372036854775807, 9223372036854775807) as signed) as sl_error_id,
    f.sl_fix_id as sl_fix_id, cast(nullif(9223372036854775807,
        9223372036854775807) as signed) as sl_batch, f.sl_line as sl_line,
    f.sl_file as sl_file, cast(repeat(nullif('x', 'x'), 16777216) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) as sl_spellings, f.sl_fault as sl_malformed,
    f.sl_fingerprint as sl_fingerprint, case when f.sl_fault is not null then 1 else
    cast(nullif(9223372036854775807, 9223372036854775807) as signed) end as sl_doubt,
    c1 as sl_v0, c2 as sl_v1, c3 as sl_v2, c4 as sl_v3
from <#7> f;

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

select collation(max(sl_faults)), collation(max(sl_reasons)),
    collation(max(sl_line_key)), collation(max(sl_t3))
from
(select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete,
      sl_faults, sl_reasons, cast(repeat(nullif('x', 'x'), 16777216) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) as sl_line_key, sl_t0,
      sl_t1, sl_t2, sl_t3
  from
  (select input.*, case when (sl_malformed is not null or position('malformed line' in sl_malformed) > 0 or
          position('flow re-entry' in sl_malformed) > 0 or position('type listed' in sl_malformed) > 0 or
          position('type large' in sl_malformed) > 0 or position('database large' in sl_malformed) > 0 or
          ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) or ((sl_v1 is not null and sl_t1 is
              null) and sl_malformed is null) or ((sl_v2 is not null and sl_t2 is null) and sl_malformed is
            null) or ((sl_v3 is not null and sl_t3 is null) and sl_malformed is null))#8 then
        cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin, case when sl_malformed is not null then ',0,' end,
            case when position('malformed line' in sl_malformed) > 0 then ',5,' end,
            case when position('flow re-entry' in sl_malformed) > 0 then ',6,' end,
            case when position('type listed' in sl_malformed) > 0 then ',7,' end,
            case when position('type large' in sl_malformed) > 0 then ',8,' end,
            case when position('database large' in sl_malformed) > 0 then ',9,' end,
            case when ((sl_v0 is not null and sl_t0 is null) and sl_malformed is null) then ',1,' end,
            case when ((sl_v1 is not null and sl_t1 is null) and sl_malformed is null) then ',2,' end,
            case when ((sl_v2 is not null and sl_t2 is null) and sl_malformed is null) then ',3,' end,
            case when ((sl_v3 is not null and sl_t3 is null) and sl_malformed is null) then ',4,' end) as
          char character
      set utf8mb4 collate utf8mb4_nopad_bin) end as sl_faults,
        case when <#8> then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            case when position('malformed line' in sl_malformed) > 0 then cast(concat_ws(_utf8mb4'' collate
                utf8mb4_nopad_bin, ',{kind:malformed,check:line,columns:[],inputs:[],message:',
                cast(coalesce(json_quote(cast(case when position('malformed line' in sl_malformed) > 0 then
                        substring_index(substring_index(substring_index(substring_index(sl_malformed,
                                'malformed line', 2), 'malformed line',
                              -1), '', 1), '', -1) end as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when position('flow re-entry' in sl_malformed)
            > 0 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:flow,check:"re-entry",columns:[],inputs:[],message:',
                cast(coalesce(json_quote(cast(case when position('flow re-entry' in sl_malformed) > 0 then
                        substring_index(substring_index(substring_index(substring_index(sl_malformed,
                                'flow re-entry', 2), 'flow re-entry',
                              -1), '', 1), '', -1) end as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when position('type listed' in sl_malformed) >
            0 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:listed,columns:[],inputs:[],message:',
                cast(coalesce(json_quote(cast(case when position('type listed' in sl_malformed) > 0 then
                        substring_index(substring_index(substring_index(substring_index(sl_malformed,
                                'type listed', 2), 'type listed',
                              -1), '', 1), '', -1) end as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when position('type large' in sl_malformed) >
            0 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:large,columns:[],inputs:[],message:',
                cast(coalesce(json_quote(cast(case when position('type large' in sl_malformed) > 0 then
                        substring_index(substring_index(substring_index(substring_index(sl_malformed,
                                'type large', 2), 'type large',
                              -1), '', 1), '', -1) end as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when position('database large' in
              sl_malformed) > 0 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:database,check:large,columns:[],inputs:[amount],message:',
                cast(coalesce(json_quote(cast(case when position('database large' in sl_malformed) > 0 then
                        substring_index(substring_index(substring_index(substring_index(sl_malformed,
                                'database large', 2), 'database large',
                              -1), '', 1), '', -1) end as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when ((sl_v0 is not null and sl_t0 is null) and
              sl_malformed is null) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:id,columns:[id],inputs:[id],message:',
                cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                            case when cast(sl_v0 as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                            cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                '''', substr(cast(sl_v0 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin),
                                  1, 200), '''') as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) end,
                            case when
                            (replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(trim(leading
                                                    '-'
                                                from trim(cast(sl_v0 as char character
                                                    set utf8mb4 collate utf8mb4_nopad_bin))),
                                                  '0', ''), '1',
                                                ''), '2', ''),
                                            '3', ''), '4',
                                          ''), '5', ''),
                                      '6', ''), '7', ''),
                                  '8', ''), '9', '') = '' and char_length(cast(sl_v0 as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)) > 1) then ' is out of range for int'
                            else ' is not an integer' end) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when ((sl_v1 is not null and sl_t1 is null) and
              sl_malformed is null) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:customer,columns:[customer],inputs:[customer],message:',
                cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                            case when cast(sl_v1 as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                            cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                '''', substr(cast(sl_v1 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin),
                                  1, 200), '''') as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) end,
                            case when
                            (replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(trim(leading
                                                    '-'
                                                from trim(cast(sl_v1 as char character
                                                    set utf8mb4 collate utf8mb4_nopad_bin))),
                                                  '0', ''), '1',
                                                ''), '2', ''),
                                            '3', ''), '4',
                                          ''), '5', ''),
                                      '6', ''), '7', ''),
                                  '8', ''), '9', '') = '' and char_length(cast(sl_v1 as char character
                              set utf8mb4 collate utf8mb4_nopad_bin)) > 1) then ' is out of range for int'
                            else ' is not an integer' end) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when ((sl_v2 is not null and sl_t2 is null) and
              sl_malformed is null) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:amount,columns:[amount],inputs:[amount],message:',
                cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                            case when cast(sl_v2 as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                            cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                '''', substr(cast(sl_v2 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin),
                                  1, 200), '''') as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) end,
                            ' is not a number that fits decimal(9,2)') as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end, case when ((sl_v3 is not null and sl_t3 is null) and
              sl_malformed is null) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                ',{kind:type,check:note,columns:[note],inputs:[note],message:',
                cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                            case when cast(sl_v3 as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                            cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                '''', substr(cast(sl_v3 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin),
                                  1, 200), '''') as char character
                          set utf8mb4 collate utf8mb4_nopad_bin) end,
                            ' is longer than 20 characters') as char character
                      set utf8mb4 collate utf8mb4_nopad_bin) as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)),
                    'null') as char character
              set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
          set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) end as sl_reasons,
        (position('dropped' in sl_malformed) > 0) is true as sl_filtered,
        false as sl_delete
    from
    (select input.*, case when trim(cast(sl_v0 as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) regexp '^(?:-?[0-9]{1,9})(?!(?s).)' then cast(trim(cast(sl_v0
                as char character
            set utf8mb4 collate utf8mb4_nopad_bin)) as signed) else cast(case when (cast(case when
                abs(cast(case when length(trim(cast(sl_v0 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin))) <= 100 and trim(cast(sl_v0 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) regexp
                    '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?)(?!(?s).)' then
                    trim(cast(sl_v0 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) end as double)) < 1e34 then
                trim(cast(sl_v0 as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) end as decimal(65,30)))#9 >= -2147483648 and
            <#9> < 2147483648 and <#9> = truncate(<#9>,
              0) then <#9> end as signed) end as sl_t0,
          case when trim(cast(sl_v1 as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) regexp '^(?:-?[0-9]{1,9})(?!(?s).)' then cast(trim(cast(sl_v1
                as char character
            set utf8mb4 collate utf8mb4_nopad_bin)) as signed) else cast(case when (cast(case when
                abs(cast(case when length(trim(cast(sl_v1 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin))) <= 100 and trim(cast(sl_v1 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) regexp
                    '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?)(?!(?s).)' then
                    trim(cast(sl_v1 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) end as double)) < 1e34 then
                trim(cast(sl_v1 as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) end as decimal(65,30)))#10 >= -2147483648 and
            <#10> < 2147483648 and <#10> = truncate(<#10>,
              0) then <#10> end as signed) end as sl_t1,
          case when trim(cast(sl_v2 as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) regexp '^(?:-?[0-9]{1,7}(?:[.][0-9]{1,2})?)(?!(?s).)' then
          cast(trim(cast(sl_v2 as char character
            set utf8mb4 collate utf8mb4_nopad_bin)) as decimal(9,2)) else cast(case when (cast(case when
                abs(cast(case when length(trim(cast(sl_v2 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin))) <= 100 and trim(cast(sl_v2 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) regexp
                    '^(?:[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?)(?!(?s).)' then
                    trim(cast(sl_v2 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) end as double)) < 1e34 then
                trim(cast(sl_v2 as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) end as decimal(65,30)))#11 > -9999999.995 and
            <#11> < 9999999.995 then <#11> end as decimal(9,2)) end as sl_t2,
          cast(case when char_length(rtrim(cast(sl_v3 as char character
              set utf8mb4 collate utf8mb4_nopad_bin))) <= 20 then left(cast(sl_v3 as char character
            set utf8mb4 collate utf8mb4_nopad_bin), 20) end as char character
        set utf8mb4 collate utf8mb4_general_ci) as sl_t3
      from
      (select s.*, sl_row as sl_rank
        from i$_input s
        where true) input ) input )#12 transformed) q
where false;

set statement innodb_strict_mode = 0 for create table i$_mapped (sl_row bigint primary key,
      sl_rank bigint null, sl_error_id bigint null, sl_filtered int null,
      sl_delete int null, sl_faults varchar(30) collate utf8mb4_nopad_bin null,
      sl_reasons longtext collate utf8mb4_nopad_bin null, sl_line_key longtext collate utf8mb4_nopad_bin null,
      sl_t0 bigint null, sl_t1 bigint null, sl_t2 decimal(9,2) null,
      sl_t3 varchar(20) collate utf8mb4_general_ci null) engine = InnoDB row_format = dynamic collate
    utf8mb4_nopad_bin;

insert into i$_mapped
select sl_row, sl_rank, sl_error_id, sl_filtered, sl_delete, sl_faults,
    sl_reasons, cast(repeat(nullif('x', 'x'), 16777216) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) as sl_line_key, sl_t0,
    sl_t1, sl_t2, sl_t3
from <#12> transformed;

select 1
from e$_errors
where state = 'discarded' limit 1;

select 1
from
(select id, batch, row_key, source_key, fingerprint as fingerprint
  from e$_errors
  where state in ('rejected', 'held') and batch <> 6) e limit 1;

set statement innodb_strict_mode = 0 for create table i$_twins15 (sl_u15_0 bigint null) engine = InnoDB
    row_format = dynamic collate utf8mb4_nopad_bin;

insert into i$_twins15
select sql_big_result sl_u15_0
from
(select sl_u15_0
  from
  (select sales.*, id as sl_u15_0, ((id) is not null and (sl_aside is null and (((sl_faults is not null and
                  (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true))) as sl_applies15
    from
    (select r.*, cast(repeat(nullif('x', 'x'), 16777216) as char character
        set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused13,
          cast(repeat(nullif('x', 'x'), 16777216) as char character
        set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused16
      from
      (select m.*, case when m.sl_filtered then 'F' end as sl_aside,
            'I' as sl_action, sl_t0 as id, sl_t1 as customer,
            sl_t2 as amount, sl_t3 as note
        from i$_mapped m ) r ) sales ) r
  where sl_applies15 limit 9223372036854775807) narrow
group by sl_u15_0
having count(*) > 1;

select collation(max(sl_action)), collation(max(sl_aside)), collation(max(sl_fate)),
    collation(max(sl_faults)), collation(max(sl_owner15)), collation(max(sl_t3)),
    collation(max(sl_line_key)), collation(max(sl_key)), collation(max(sl_reasons))
from
(select sl_row, sl_row as sl_seq, cast('0' as signed) as sl_level,
      sl_error_id, sl_action, sl_aside, cast(repeat(nullif('x',
            'x'), 16777216) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) as sl_fate, case when (sl_faults is not null or ((sl_t0 is null and
            (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                      '%,1,%'))) is not true))) or (sl_t1 is null and (sl_aside is null and (((sl_faults is not
                    null and (sl_faults like '%,0,%' or sl_faults like '%,2,%'))) is not true))) or
          sl_refused13 is not null or sl_fails12 or (sl_parent14_0 is null and customer is not null and
            (sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like
                      '%,2,%'))) is not true)))#13 or sl_twinned15 or sl_refused16 is not null))#14
      then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          sl_faults, cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
              case when (sl_t0 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                          '%,0,%' or sl_faults like '%,1,%'))) is not true))) then ',10,' end,
              case when (sl_t1 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                          '%,0,%' or sl_faults like '%,2,%'))) is not true))) then ',11,' end,
              case when sl_refused13 is not null then ',13,' end,
              case when sl_fails12 then ',12,' end, case when <#13> then ',14,' end,
              case when sl_twinned15 then ',15,' end, case when sl_refused16 is not null then ',16,' end)
            as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin)#15 end as sl_faults,
      sl_u15_0, sl_applies15, sl_twinned15, sl_owner15, sl_t0,
      sl_t1, sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key, case when (sl_twinned15 or sl_owner15 is not null
        or <#14> or sl_aside is not null or sl_error_id is not null or sl_delete)#16 then case when
      ((((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) or
        sl_faults like '%,0,%') then case when sl_t0 is not null then substr(case when char_length(cast((sl_t0)
            + 0 as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) <= 60 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            '=', cast((sl_t0) + 0 as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) else cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
            '#', cast(md5(cast(cast((sl_t0) + 0 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)) as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) end, 1, 64)#17 end end end as sl_key,
      case when <#14> then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          sl_reasons, cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
              case when (sl_t0 is null and (sl_aside is null and (((sl_faults is not null and (sl_faults like
                          '%,0,%' or sl_faults like '%,1,%'))) is not true))) then cast(concat_ws(_utf8mb4''
                  collate utf8mb4_nopad_bin, ',{kind:not_null,check:id,columns:[id],inputs:[id],message:',
                  cast(coalesce(json_quote(cast('id must have a value' as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when (sl_t1 is null and (sl_aside is null and
                  (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,2,%'))) is not
                    true))) then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:not_null,check:customer,columns:[customer],inputs:[customer],message:',
                  cast(coalesce(json_quote(cast('customer must have a value' as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when sl_refused13 is not null then
              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:database,check:amount,columns:[amount],inputs:[amount],message:',
                  cast(coalesce(json_quote(cast(sl_refused13 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when sl_fails12 then
              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:check,check:amount,columns:[amount],inputs:[amount],message:',
                  cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                              'amount > 0 does not hold for ',
                              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                  '', 'amount = ', case when cast(cast(sl_t2 as decimal(9,2)) as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                                  cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      '''', substr(cast(cast(sl_t2 as decimal(9,2)) as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin),
                                        1, 200), '''') as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
                            set utf8mb4 collate utf8mb4_nopad_bin)) as char character
                        set utf8mb4 collate utf8mb4_nopad_bin) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when <#13> then cast(concat_ws(_utf8mb4''
                  collate utf8mb4_nopad_bin,
                  ',{kind:foreign_key,check:sales_ibfk_1,columns:[customer],inputs:[customer],message:',
                  cast(coalesce(json_quote(cast(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                              'customers has no row for ', cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                  '', 'customer = ', case when cast((sl_t1) + 0 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                                  cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      '''', substr(cast((sl_t1) + 0 as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin),
                                        1, 200), '''') as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
                            set utf8mb4 collate utf8mb4_nopad_bin)) as char character
                        set utf8mb4 collate utf8mb4_nopad_bin) as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when sl_twinned15 then
              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:unique,check:"PRIMARY",columns:[id],inputs:[id],message:',
                  cast(coalesce(json_quote(cast(case when sl_owner15 is not null then cast(concat_ws(_utf8mb4''
                              collate utf8mb4_nopad_bin, 'sales already has a row with ',
                              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                  '', 'id = ', case when cast((sl_t0) + 0 as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) is null then 'null' else
                                  cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                                      '''', substr(cast((sl_t0) + 0 as char character
                                      set utf8mb4 collate utf8mb4_nopad_bin),
                                        1, 200), '''') as char character
                                set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
                            set utf8mb4 collate utf8mb4_nopad_bin)#18) as char character
                        set utf8mb4 collate utf8mb4_nopad_bin) else cast(concat_ws(_utf8mb4'' collate
                              utf8mb4_nopad_bin, 'another row of this load also has ',
                              cast<#18>) as char character
                        set utf8mb4 collate utf8mb4_nopad_bin) end as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end, case when sl_refused16 is not null then
              cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                  ',{kind:database,check:sales,columns:[],inputs:[],message:',
                  cast(coalesce(json_quote(cast(sl_refused16 as char character
                      set utf8mb4 collate utf8mb4_nopad_bin)),
                      'null') as char character
                set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
            set utf8mb4 collate utf8mb4_nopad_bin) end) as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin)#19 end as sl_reasons
  from
  (select sales.*, false as sl_twinned15, cast(repeat(nullif('x',
              'x'), 16777216) as char character
      set utf8mb4 collate utf8mb4_nopad_bin) as sl_owner15
    from
    (select sales.*, case when ((sl_aside is null and (((sl_faults is not null and (sl_faults like '%,0,%' or
                      sl_faults like '%,3,%'))) is not true)) and sl_refused13 is null) then not (amount > 0)
          end as sl_fails12, sl_parent14_0, id as sl_u15_0, ((id) is not null and (sl_aside is null and
              (((sl_faults is not null and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true)))
          as sl_applies15
      from
      (select r.*, cast(repeat(nullif('x', 'x'), 16777216) as char character
          set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused13,
            cast(repeat(nullif('x', 'x'), 16777216) as char character
          set utf8mb4 collate utf8mb4_nopad_bin) as sl_refused16
        from
        (select m.*, case when m.sl_filtered then 'F' end as sl_aside,
              case when sl_delete then case when sl_old_0 is not null then 'D' else 'N' end when not (sl_old_0
                is not null) then 'I' when ((not ((sl_t1) <=> (sl_old1))) or (not ((sl_t2) <=> (sl_old2))) or
                (not ((cast(sl_t3 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin)) <=> (cast(sl_old3 as char character
                    set utf8mb4 collate utf8mb4_nopad_bin))))) then 'U' else 'N' end as sl_action,
              sl_t0 as id, sl_t1 as customer, sl_t2 as amount,
              sl_t3 as note, sl_old.sl_rows as sl_target_rows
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
      on sl_parent14_0 = customer) sales )#20 r
  where (sl_action <> 'N' or <#16>)#21) q
where false;

set statement innodb_strict_mode = 0 for create table i$_delta (sl_row bigint primary key,
      sl_seq bigint null, sl_level int null, sl_error_id bigint null,
      sl_action varchar(1) collate utf8mb4_general_ci null, sl_aside varchar(1) collate utf8mb4_general_ci
      null, sl_fate longtext collate utf8mb4_nopad_bin null, sl_faults varchar(58) collate utf8mb4_nopad_bin
      null, sl_u15_0 bigint null, sl_applies15 int null, sl_twinned15 int null,
      sl_owner15 longtext collate utf8mb4_nopad_bin null, sl_t0 bigint null,
      sl_t1 bigint null, sl_t2 decimal(9,2) null, sl_t3 varchar(20) collate utf8mb4_general_ci null,
      sl_rank bigint null, sl_delete int null, sl_line_key longtext collate utf8mb4_nopad_bin null,
      sl_key varchar(64) collate utf8mb4_nopad_bin null, sl_reasons longtext collate utf8mb4_nopad_bin
      null) engine = InnoDB row_format = dynamic collate utf8mb4_nopad_bin;

insert into i$_delta
select sl_row, sl_row as sl_seq, cast('0' as signed) as sl_level,
    sl_error_id, sl_action, sl_aside, cast(repeat(nullif('x',
          'x'), 16777216) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) as sl_fate, case when <#14> then cast<#15> end as sl_faults,
    sl_u15_0, sl_applies15, sl_twinned15, sl_owner15, sl_t0, sl_t1,
    sl_t2, sl_t3, sl_rank, sl_delete, sl_line_key, case when <#16> then case when ((((sl_faults is not null
            and (sl_faults like '%,0,%' or sl_faults like '%,1,%'))) is not true) or sl_faults like '%,0,%')
    then case when sl_t0 is not null then substr<#17> end end end as sl_key,
    case when <#14> then cast<#19> end as sl_reasons
from <#20> r
where <#21>;

select sl_verdict, sl_level, sl_recycled, count(*)
from (
  select substr(coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end),
        1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
  from i$_delta
  where sl_seq is not null) verdicts
group by sl_verdict, sl_level, sl_recycled;

select case when position('termination' in sl_malformed) > 0 then
    substring_index(substring_index(substring_index(substring_index(sl_malformed,
            'termination', 2), 'termination', -1), '', 1),
      '', -1) end
from i$_input staged
where position('termination' in sl_malformed) > 0 order by sl_row limit 1;

-- Phase APPLY

update sales t
join
(select sl_t0 as id, sl_t1 as customer, sl_t2 as amount, sl_t3 as note
  from i$_delta
  where (coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) in ('U') and
        sl_level = 0 and sl_seq is not null)) s
on t.id = s.id
set t.customer = s.customer, t.amount = s.amount, t.note = s.note;

set statement sql_mode =
    'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_IN_DATE,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'
    for insert into sales (id, customer, amount, note)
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
      substring_index(substring_index(substring_index(substring_index(sl_malformed,
              'values', 2), 'values', -1), '', 1), '', -1) end,
      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin, '{id:',
          cast(coalesce(json_quote(cast(cast(sl_v0 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)), 'null') as char character
        set utf8mb4 collate utf8mb4_nopad_bin), ',customer:',
          cast(coalesce(json_quote(cast(cast(sl_v1 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)), 'null') as char character
        set utf8mb4 collate utf8mb4_nopad_bin), ',amount:',
          cast(coalesce(json_quote(cast(cast(sl_v2 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)), 'null') as char character
        set utf8mb4 collate utf8mb4_nopad_bin), ',note:',
          cast(coalesce(json_quote(cast(cast(sl_v3 as char character
                set utf8mb4 collate utf8mb4_nopad_bin) as char character
              set utf8mb4 collate utf8mb4_nopad_bin)), 'null') as char character
        set utf8mb4 collate utf8mb4_nopad_bin), '}') as char character
    set utf8mb4 collate utf8mb4_nopad_bin)), sl_arrived,
    sl_fixed_at, substr(coalesce(sl_fingerprint, cast(md5(cast(cast(concat_ws(_utf8mb4'' collate
                  utf8mb4_nopad_bin, sl_malformed, case when sl_v2 is not null then 'amount' end,
                  cast(sl_v2 as char character
                set utf8mb4 collate utf8mb4_nopad_bin), case when sl_v1 is not null then 'customer' end,
                  cast(sl_v1 as char character
                set utf8mb4 collate utf8mb4_nopad_bin), case when sl_v0 is not null then 'id' end,
                  cast(sl_v0 as char character
                set utf8mb4 collate utf8mb4_nopad_bin), case when sl_v3 is not null then 'note' end,
                  cast(sl_v3 as char character
                set utf8mb4 collate utf8mb4_nopad_bin)) as char character
            set utf8mb4 collate utf8mb4_nopad_bin) as char character
          set utf8mb4 collate utf8mb4_nopad_bin)) as char character
      set utf8mb4 collate utf8mb4_nopad_bin)#22), 1, 32),
    case when position('spellings' in sl_malformed) > 0 then
    substring_index(substring_index(substring_index(substring_index(sl_malformed,
            'spellings', 2), 'spellings', -1), '', 1), '',
      -1) end, case when position('malformed line' in sl_malformed) > 0 then
    substring_index(substring_index(substring_index(substring_index(sl_malformed,
            'malformed line', 2), 'malformed line', -1), '',
        1), '', -1) end, sl_why, sl_checks, sl_key, case when sl_malformed is null then case when cast(sl_v0
      as char character
  set utf8mb4 collate utf8mb4_nopad_bin) <> '' then substr(case when char_length(cast(sl_v0 as char character
      set utf8mb4 collate utf8mb4_nopad_bin)) <= 60 then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          '=', cast(sl_v0 as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) else cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          '#', cast(md5(cast(cast(sl_v0 as char character
              set utf8mb4 collate utf8mb4_nopad_bin) as char character
            set utf8mb4 collate utf8mb4_nopad_bin)) as char character
        set utf8mb4 collate utf8mb4_nopad_bin)) as char character
    set utf8mb4 collate utf8mb4_nopad_bin) end, 1, 64)#23 else cast(concat_ws(_utf8mb4'' collate
        utf8mb4_nopad_bin, '*', cast<#22>) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) end else case when cast(sl_v0 as char character
  set utf8mb4 collate utf8mb4_nopad_bin) <> '' then substr<#23> else cast(concat_ws(_utf8mb4'' collate
        utf8mb4_nopad_bin, '*', sl_fingerprint) as char character
  set utf8mb4 collate utf8mb4_nopad_bin) end end, sl_line_key,
    case when position('node' in sl_malformed) > 0 then
    substring_index(substring_index(substring_index(substring_index(sl_malformed,
            'node', 2), 'node', -1), '', 1), '', -1) end
from
(select sl_row as sl_bad, 5 + row_number() over (order by sl_row) as sl_arrival,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then 'rejected' when 'H' then 'held' when 'S' then 'superseded' else 'resolved' end as sl_state,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
          '[', substr(sl_reasons, 2), ']') as char character
    set utf8mb4 collate utf8mb4_nopad_bin) when 'H' then '[]' end as sl_why,
      case coalesce(sl_aside, sl_fate, case when sl_faults is not null then 'R' else sl_action end) when 'R'
      then case sl_faults when ',14,' then '[{kind:foreign_key,check:sales_ibfk_1}]' else
      cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin, '[',
          substr(cast(concat_ws(_utf8mb4'' collate utf8mb4_nopad_bin,
                case when sl_faults like '%,14,%' then ',{kind:foreign_key,check:sales_ibfk_1}' end) as char
              character
          set utf8mb4 collate utf8mb4_nopad_bin), 2),
          ']') as char character
    set utf8mb4 collate utf8mb4_nopad_bin) end when 'H' then '[]' end as sl_checks,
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

insert into test_N_sluice.brought_keys (stack, key_columns, row_key,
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
          substr<#17> end end as sl_key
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
