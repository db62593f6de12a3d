connection: warehouse
steps:
  - each: {tables: shop}
    name: "{each}"
    source: {connection: shop, table: "{each.table}"}
    target: "{each}"
    create: {keys: true}
    evolve: true
    strategy: incremental_update
