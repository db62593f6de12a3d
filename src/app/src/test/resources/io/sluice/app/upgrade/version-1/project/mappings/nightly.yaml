flow:
  v: {file: v.csv}
  masked: {from: v, mask: {secret: key}}
  keyed: {from: masked, sequence: {column: sk, start: 1}}
steps:
  - {name: sales, source: {file: sales.csv}, target: sale, strategy: incremental_update}
  - {name: marked, source: {table: event}, target: marked, watermark: {column: seen}}
  - {name: landed, source: {file: in/*.csv, once: true}, target: landed}
  - {name: numbered, source: {flow: keyed}, target: numbered}
