connection: dw
params: {since: {type: date, default: 2024-01-01}}
pre: {sql: select 1, run_steps: always}
flow:
  a: {file: a.xlsx, if_missing: error, hidden_rows: skip, merged_cells: first, total_rows: read}
  b: {table: src.b, connection: dw, order_by: [id], repeatable: always}
  c: {query: select 1 as id, deterministic: false, stage: true}
  all: {union: [a, b, c]}
  joined: {join: [a, b], match: {id: id}, type: left}
  some: {from: all, filter: id > 0}
  more: {from: some, expression: {twice: id * 2}}
  named: {from: more, lookup: {table: t, match: {id: id}, where: id > 0, return: [name]}, dynamic: true}
  sums: {from: named, aggregate: {total: sum(id)}, group_by: [name]}
  best: {from: sums, rank: {by: [total desc], top: 3}}
  size: {from: best, route: {big: total > 9}}
  once: {from: size.big, sort: [name], distinct: true}
  numbered: {from: once, was: counted, sequence: {column: sk, start: 10}}
  tall: {from: numbered, normalize: {columns: [sk, total], name: what, value: amount}}
  masked: {from: tall, mask: {name: key}}
  written: {from: masked, xml: {column: doc, root: r, row: i, columns: [name], attributes: [what]}, order_by: [name]}
  parsed: {from: written, parse: {column: doc, format: xml, rows: /r/i, fields: {name: name}, keep: true}}
  called: {from: masked, http: {connection: api, post: /p, body: [name], fields: {rate: rate}}}
  asked: {from: masked, sql: select * from input}
  scored: {from: asked, procedure: {score: score(amount)}}
  clean: {from: scored, java: com.acme.Clean}
steps:
  - name: sales
    source:
      file: data/*.csv
      delimiter: ";"
      encoding: windows-1252
      header: false
      names: [id, qty]
      skip: 2
      null_text: [NULL, NA]
      optional: [fax]
      date_format: dd/MM/yy
      decimal: ","
      types: {qty: "decimal(9,2)"}
      if_missing: skip
      once: {per: [since]}
      settle: 30s
      quote: none
      escape: "\\"
      years_from: 1930
      total_rows: skip
    filter: qty > 0
    lookups:
      product: {table: dw.product, match: {code: id}, where: active, required: false, default: {id: -1}}
    columns: {product_id: product.id}
    target: dw.sales
    strategy: incremental_update
    key: [id]
    insert_only: [born]
    ignore_changes: [seen]
    order_by: [id desc]
    duplicates: last
    delete_when: op = 'D'
    checks:
      - {name: sane, condition: qty < 100}
      - {name: one, unique: [id, qty]}
      - {name: known, references: {table: dw.store, match: {id: store_id}}}
    errors: {policy: load_and_pass, max: 2.5%, recycle: true, semantic_key: auto}
    keep: {after: [extract, hold], until: 7d, detail: errors}
    recovery: {strategy: resume, commit_every: 1000}
  - {name: new, was: old, source: {table: src.t, connection: dw}, target: t, watermark: {column: at, lookback: 2h, per: [since], zone: UTC}, bulk: true, partitions: {count: 4, by: id}}
  - {name: full, source: {file: a.xlsx, sheet: 2024, hidden_rows: read, merged_cells: fill, total_rows: read}, target: t, strategy: incremental_update, delete_missing: {where: "id > 0", set: {gone: "true"}}, max_delete: 10, errors: {review: {assignee: steward}}}
  - {name: flowing, source: {flow: clean}, target: t, strategy: append, clear_target: {where: "id > 0"}, allow_empty: true, errors: {auto_trace: false}}
  - {name: export, source: {file: in/*.csv, marker: .done, archive: done}, target: {file: out.csv, types: {id: integer}, delimiter: ";"}}
  - {name: versions, source: {table: t}, target: d, strategy: history, key: [id], history: {at: at, from: f, to: t, current: c, open_end: 9999-12-31, overwrite: [n]}}
  - {each: [a, b], name: "copy_{each}", source: {table: "src.{each}"}, target: "{each}", create: {keys: true}, evolve: true}
  - {name: calls, after: [], run: other, params: {day: 2024-01-01}}
  - {name: totals, when: steps.sales.inserted > 0, on_failure: continue, sql: select 1, on_replay: true}
  - {name: sound, check_table: d, versions: {key: [id], from: f, to: t, allow_gaps: true}}
  - {name: facts, source: {table: t}, target: f, lookups: {d: {table: d, match: {id: id}, as_of: {at: at, from: f, to: t}, insert_missing: {name: "'unknown'"}}}}
post:
  - {sql: select 1, when: [on_warning, on_error]}
triggers: {schedule: 0 6 * * *, timezone: Europe/Berlin, message: go, file: in/*.csv}
was: []
undo: 7d
