pre: {sql: "create table if not exists sales (shop text not null, day date not null, amount decimal(9,2) not null)"}
steps:
  - name: sales
    source: {file: in/*.csv, marker: .done, archive: loaded, if_missing: skip}
    target: sales
triggers: {file: in/*.csv}
