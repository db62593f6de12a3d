steps:
  - name: table
    sql: create table if not exists pdf_sales (shop varchar, sku varchar not null, qty integer not null, price decimal(7,2))
  - name: sales
    source:
      file: data/sales.pdf
      pattern: '(?<shop>\pL+) +(?<sku>\d+) +(?<qty>\S+) +(?<price>\S+)'
      ignore: '^(sales|shop|Page)'
    target: pdf_sales
