package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** Names match on their letters and digits, where only one column fits. */
abstract class ColumnNamesContract extends LoadCase {
  @Test
  void matchesWhereverNamesMeet() {
    sql(
        "create table product (product_code varchar(9), product_id int)",
        "insert into product values ('pen', 7)",
        "create table t (code varchar(9) primary key, order_date date, product int, total int, note varchar(9), origin varchar(20))");
    sluice.write(
        "in/a.csv",
        "Sales,of,March,2024,by,day\n#code,OrderDate,Product-Code,Unit Count,no\u200bte,file\nA,2024-03-02,pen,9,last,x\n");
    sluice.write(
        "in/b.csv",
        "code;order-date;productCode;unit_count;NOTE;file\nA;01.03.2024;pen;1;first;x\nB;13.03.2024;pen;2;b;x\n");
    sluice.step(
        """
        source: {file: in/*.csv, types: {unitcount: integer}}, target: t, order_by: [order_date], duplicates: last,
        lookups: {p: {table: product, match: {ProductCode: product_code}}},
        columns: {product: p.ProductId, total: UnitCount * 2, origin: _file}""");

    assertStep(sluice.run(), "success read=3 inserted=2 superseded=1");
    assertRows(
        "select * from t order by code",
        "A|2024-03-02|7|18|last|in/a.csv",
        "B|2024-03-13|7|4|b|in/b.csv");
  }

  @Test
  void anExactNameWinsAndADoubtfulOneStops() {
    sql("create table t (id int, _id int, a_b int, ab int)");
    sluice.write("a.jsonl", "{\"_id\": 1, \"id\": 2, \"a_b\": 3}\n{\"id\": 4, \"A-B\": 5}\n");
    sluice.step("source: {file: a.jsonl}, target: t");
    sluice.run();
    assertRows("select * from t order by id", "2|1|3|~", "4|~|5|~");

    sluice.step("source: {file: a.csv}, target: t");
    sluice.csv("id,_id,A-B", "1,1,1");
    assertThatThrownBy(sluice::run).hasMessageContainingAll("'A-B'", "'a_b'", "'ab'");
  }

  @Test
  void matchesInTablesAndFlows() {
    sql(
        "create table src (UnitPrice int)",
        "insert into src values (1)",
        "create table t (unit_price int)");
    sluice.csv("Unit-Price", "2");
    sluice.define(
        """
        flow:
          old: {table: src}
          new: {file: a.csv, types: {unit_price: integer}}
          both: {union: [old, new]}
          dearer: {from: both, expression: {unit_price: unit_price * 10}}
        steps:
          - {name: a, source: {table: src}, target: t}
          - {name: b, source: {flow: dearer}, target: t}
        """);
    sluice.run();
    assertRows("select * from t order by 1", "1", "10", "20");
  }
}
