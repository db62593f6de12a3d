steps:
  - name: table
    sql: create table if not exists widths_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.txt
      widths: {shop: 8, sku: 5, qty: 4, price: 8}
    target: widths_sales
