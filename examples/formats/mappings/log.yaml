steps:
  - name: table
    sql: create table if not exists log_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.log
      pattern: '\S+ (?<shop>\pL+) sold (?<qty>\S+) of (?<sku>\d+) at (?<price>\S+)'
    target: log_sales
