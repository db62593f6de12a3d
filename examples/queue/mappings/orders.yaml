pre: {sql: "create table if not exists orders (id integer primary key, amount decimal(9,2) not null)"}
steps:
  - name: orders
    source: {connection: broker, queue: orders}
    target: orders
triggers: {schedule: "* * * * *"}
