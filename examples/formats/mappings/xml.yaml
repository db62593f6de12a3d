steps:
  - name: table
    sql: create table if not exists xml_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.xml
      rows: /sales/shop/line
      fields: {shop: ../name, sku: "@sku"}
    target: xml_sales
