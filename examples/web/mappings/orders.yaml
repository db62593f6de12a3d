flow:
  orders:
    connection: shop
    get: /orders
    params: {_page: 1, _limit: 2, changed_gte: ":watermark"}
    watermark: {column: changed}
  rated:
    from: orders
    http: {connection: shop, get: "/rates/{currency}", fields: {rate: rate}}
steps:
  - name: tables
    sql: create table if not exists sale (id integer primary key, amount decimal(9, 2), currency text, rate decimal(9, 4) not null)
  - {name: sales, source: {flow: rated}, target: sale, strategy: incremental_update}
