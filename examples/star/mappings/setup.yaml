steps:
  - name: tables
    sql: |
      create sequence customer_keys;
      create table customer (
        sk integer primary key default nextval('customer_keys'), id integer not null, city text not null,
        valid_from date not null, valid_to date, is_current boolean not null);
      create table sale (sale integer primary key, customer_sk integer not null, sold_on date not null, amount integer not null)
