package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The nodes that turn a column's text into rows, and rows into XML. */
abstract class DocumentNodesContract extends LoadCase {

  @Test
  void rowsBecomeXmlInTheirDeclaredOrderAndComeBackTheSame() {
    sql(
        "create table docs (shop int, doc text); create table t (shop int, sku varchar(9), note varchar(30), qty int)");
    sluice.csv(
        "shop,sku,My Note,qty",
        "2,c,Köln,1",
        "1,\"a\tb\",\"<b> & \"\"c\"\"\r\n]]>\",9",
        "1,b,,10",
        ",d,\"\",2");
    String flow =
        """
        flow:
          rows: {file: a.csv, types: {qty: integer}}
          documents: {from: rows, xml: {column: doc, root: shop, row: item, attributes: sku}, group_by: shop, order_by: qty desc}
          again: {from: documents, parse: {column: doc, format: xml, rows: /shop/item, fields: {sku: "@sku", note: My_Note, qty: qty}}}
        steps:
          - {name: docs, source: {flow: documents}, target: docs}
          - {name: s, source: {flow: again}, target: t, recovery: {strategy: resume}}
        """;
    sluice.define(flow);
    assertStep(sluice.run(), "success read=4 inserted=4");
    assertRows(
        "select doc from docs where shop = 1",
        "<shop shop=\"1\"><item sku=\"b\"><qty>10</qty></item><item sku=\"a&#9;b\"><My_Note>&lt;b&gt; &amp; &quot;c&quot;&#13;\n]]&gt;</My_Note><qty>9</qty></item></shop>");
    assertRows(
        "select * from t where shop is not null order by qty",
        "2|c|Köln|1",
        "1|a\tb|<b> & \"c\"\r\n]]>|9",
        "1|b|~|10");
    assertRows("select sku from t where shop is null", "d");

    sluice.csv("shop,sku,note,qty", "1,a,bell\u0007,1");
    assertThat(sluice.run().message()).contains("Node 'documents'", "'note'", "bell?");
  }

  @Test
  void aTextThatDoesNotParseRejectsItsRowWhole() {
    sql("create table t (id int, sku varchar(9), qty int check (qty > 0), customer varchar(9))");
    sluice.write(
        "a.csv",
        """
        id;body
        1;'{"for": "Ada", "lines": [{"sku": "a", "qty": 1}, {"sku": "b", "qty": 0}]}'
        2;'{"lines": [{"sku": "c", "qty": 1}, {"sku'
        3;'{"lines": [{"sku": "d", "qty": 1}, {"sku": "e", "qty": "x"}]}'
        4;'{"lines": []}'
        5;
        """);
    sluice.define(
        """
        flow:
          raw: {file: a.csv, quote: "'", delimiter: ";"}
          n: {from: raw, parse: {column: body, format: json, rows: lines, fields: {sku: sku, qty: qty, customer: ../for}, types: {qty: integer}}}
        steps: {name: s, source: {flow: n}, target: t}
        """);
    assertStep(sluice.run(), "warning read=5 inserted=2 rejected=3");
    assertThat(sluice.errors().stream().map(row -> row.line() + " " + row.reasons().get(0).kind()))
        .containsExactly("2 check", "3 parse", "4 type");
    assertThat(sluice.errors().get(1).why()).startsWith("n: body, line 1");
    sluice.fix(
        "id=2", "body={\"lines\": [{\"sku\": \"c\", \"qty\": 1}, {\"sku\": \"f\", \"qty\": 2}]}");
    assertStep(sluice.replay(), "warning recycled=4 inserted=2 rejected=2");
    assertRows("select * from t order by id, sku", "1|a|1|Ada", "2|c|1|~", "2|f|2|~", "5|~|~|~");
  }

  @Test
  void aSchemaOrAPatternRejectsWhatItDoesNotDescribe() {
    sql("create table t (id int, qty int, body varchar(99))");
    sluice.write(
        "q.xsd",
        "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='q' type='positiveInteger'/></schema>");
    sluice.csv(
        "id,body",
        "1,<?xml version='1.0' encoding='UTF-16'?><q>1</q>",
        "2,<q>-2</q>",
        "3,<r>3</r>");
    String flow =
        "flow: {raw: {file: a.csv}, n: {from: raw, parse: {column: body, %s}}}\nsteps: {name: %s, source: {flow: n}, target: t}";
    sluice.define(flow.formatted("format: xml, rows: /q, fields: {qty: .}, xsd: q.xsd", "s"));
    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertThat(sluice.errors().get(0).why()).contains("XSD");

    sluice.define(flow.formatted("pattern: '<.>(?<qty>\\d+)</.>'", "s"));
    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");
    assertRows("select * from t where id = 3", "3|3|<r>3</r>");

    sluice.define(flow.formatted("pattern: '(?<qty>'", "s"));
    assertThatThrownBy(sluice::run).hasMessageContainingAll("Node 'n'", "'pattern'");
  }
}
