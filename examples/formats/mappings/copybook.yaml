steps:
  - name: table
    sql: create table if not exists copybook_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.ebcdic
      copybook: data/sales.cpy
      encoding: IBM037
      rows: SALE
    target: copybook_sales
