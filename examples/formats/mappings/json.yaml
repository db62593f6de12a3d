steps:
  - name: table
    sql: create table if not exists json_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.json
      rows: /shops/lines
      fields: {shop: ../name, price: price/amount}
    target: json_sales
