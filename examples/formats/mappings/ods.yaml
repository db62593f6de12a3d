steps:
  - name: table
    sql: create table if not exists ods_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.ods
    target: ods_sales
