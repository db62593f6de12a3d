steps:
  - name: table
    sql: create table if not exists zip_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.zip
    target: zip_sales
