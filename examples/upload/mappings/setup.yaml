steps:
  - name: create_prices
    sql: create table if not exists prices (code varchar primary key, price decimal(9, 2) not null check (price > 0))
