# Stopped after its first commit.
steps:
  - name: chunked
    source: {table: reading}
    order_by: [id]
    target: chunked
    watermark: {column: id}
    recovery: {strategy: resume, commit_every: 2}
  - {name: total, sql: insert into total select sum(n) from chunked}
