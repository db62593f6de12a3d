steps:
  - name: tables
    sql: |
      create table if not exists calendar (day date primary key, weekday text not null);
      create table if not exists tool (id integer primary key, name text not null);
      create table if not exists product_tag (id integer not null, tag text not null)
