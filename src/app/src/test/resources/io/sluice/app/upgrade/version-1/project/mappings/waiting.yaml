# Suspended by the missing file of its second step.
steps:
  - {name: first, sql: insert into waited values (0)}
  - {name: second, source: {file: late.csv}, target: waited, on_failure: suspend}
