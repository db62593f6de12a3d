package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Numbers and dates from a file are never ordered by their spelling. */
abstract class OrderingContract extends LoadCase {
  private static final String FLOW =
      "flow: {f: {file: a.csv}, %s}\nsteps: {name: s, source: {flow: g}, target: t%s}";

  @Test
  void aStepsExpressionsGoByTheTargetsTypes() {
    sql("create table t (id int, amount int, paid decimal(9,2), top decimal(9,2), sold date)");
    sluice.csv(
        "id;amount;paid;sold",
        "1;9;10,5;01.03.2024",
        "2;100;20,5;02.03.2024",
        "3;x;1;03.03.2024",
        "4;100;20;31.01.2024");
    sluice.define(
        """
        params: {since: {type: text, default: '2024-02-01'}}
        steps:
          - {name: s, %s, filter: "amount > paid and sold >= :since", columns: {top: "greatest(amount, paid)"}}
        """
            .formatted(FILE_TO_T));

    StepResult result =
        sluice
            .run(
                new RunRequest(
                    RunRequest.Mode.RUN,
                    Map.of("since", new ParameterValue("text", "2024-02-01")),
                    null,
                    false,
                    null))
            .get(0);

    assertStep(result, "warning read=4 filtered=2 inserted=1 rejected=1");
    assertRows("select id, top from t", "2|100.00");
    assertErrors("3,x,1,03.03.2024 type");
  }

  @Test
  void numbersThatFeedNothingStopTheStepAndRealTextDoesNot() {
    sql("create table t (id int)");
    sluice.csv("id,a,b,name", "1,9,10,b", "2,100,n/a,a");
    sluice.step(FILE_TO_T + ", filter: a > b");
    assertThat(sluice.run().message()).contains("'a'", "'types'");
    sluice.step(
        "source: {file: a.csv, types: {a: text}}, target: t, filter: \"a > '5' and name > 'a'\"");
    assertStep(sluice.run(), "success read=2 filtered=1 inserted=1");
  }

  @Test
  void orderBySortsByValueWhatFeedsNothing() {
    sql("create table t (id int primary key, n int)");
    sluice.step(FILE_TO_T + ", strategy: incremental_update, duplicates: last, order_by: [v]");
    sluice.csv(
        "id;v;n",
        "1;10,5;2",
        "1;9,5;1",
        "2;2024-03-01T09:00:00Z;2",
        "2;2024-03-01T10:00:00+02:00;1",
        "3;2024/10/01;2",
        "3;2024/09/30;1");
    assertStep(sluice.run(), "success read=6 inserted=3 superseded=3");
    assertRows("select distinct n from t", "2");

    sluice.csv("id,v,n", "1,10:15,4", "1,9:30,3");
    assertThat(sluice.run().message()).contains("'v'", "'types'");
  }

  @Test
  void numbersThatFunctionsMakeOfTextAreNotOrderedAsText() {
    sql("create table t (id int, top int)");
    sluice.csv("id,price,sold", "9,$9,2023-12-31", "100,$100,2024-01-01");
    for (String filter :
        List.of("replace(price, '$', '') > '50'", "trim(coalesce(id, '0')) > '50'")) {
      sluice.step(FILE_TO_T + ", filter: \"%s\"".formatted(filter));
      assertThat(sluice.run().message()).as(filter).contains("spelling", "'types'");
    }
    for (String node :
        List.of(
            "aggregate: {top: 'max(substr(price, 2))'}",
            "sql: 'select substr(price, 2) as top from input order by top desc limit 1'")) {
      sluice.define(FLOW.formatted("g: {from: f, %s}".formatted(node), ""));
      assertThat(sluice.run().message()).as(node).contains("'price'", "'types'");
    }

    sluice.step(FILE_TO_T + ", filter: \"substr(sold, 1, 4) >= '2024'\"");
    sluice.run();
    sluice.define(
        FLOW.formatted(
            "e: {from: f, expression: {n: 'substr(price, 2)'}}, g: {from: e, aggregate: {top: max(n)}}",
            ""));
    sluice.run();
    assertRows("select coalesce(id, top) from t", "100", "100");
  }

  @Test
  void aBareNameInASubqueryIsTheInputsUnlessATableThereHasIt() {
    sql(
        "create table t (id int, amount int, paid int)",
        "create table bound (id int)",
        "insert into bound values (1)");
    sluice.csv("id,amount,paid", "1,100,20", "2,9,10", "3,100,20");
    String filter =
        "id > (select max(id) from bound) and exists (select 1 from %s where amount > paid)";
    sluice.step(FILE_TO_T + ", filter: \"%s\"".formatted(filter.formatted("bound")));
    sluice.run();
    assertRows("select id from t", "3");

    sluice.step(FILE_TO_T + ", filter: \"%s\"".formatted(filter.formatted("(select 1 as n) q")));
    assertThat(sluice.run().message()).contains("'amount'", "'types'");
  }

  @Test
  void aFlowsNodesGoByTheTargetsTypes() {
    sql("create table t (shop varchar(9), top decimal(9,2), sold date)");
    sluice.csv("shop;amount;sold", "a;9,5;31.01.2024", "a;100;01.03.2024", "a;20;15.02.2024");
    for (String nodes :
        List.of(
            "g: {from: f, aggregate: {top: max(amount), sold: max(sold)}, group_by: [shop]}",
            "r: {from: f, rank: {by: [amount desc], top: 1}}, g: {from: r, expression: {top: amount}}",
            "r: {from: f, route: {big: amount > 20}}, g: {from: r.big, expression: {top: amount}}",
            "g: {from: f, sql: 'select shop, amount as top, sold from input order by top desc limit 1'}")) {
      sluice.define(FLOW.formatted(nodes, ", clear_target: true"));
      assertThat(sluice.run().status()).as(nodes).isEqualTo(Status.SUCCESS);
      assertRows("select * from t", "a|100.00|2024-03-01");
    }
  }

  @Test
  void aStepOrdersAFlowsUntypedColumnsToo() {
    sql("create table t (id int primary key, n int)");
    sluice.csv("id,n", "1,100", "1,9", "1,20", "2,7");
    sluice.define(
        FLOW.formatted(
            "g: {from: f, sort: [id]}",
            ", filter: n > 8, strategy: incremental_update, duplicates: last, order_by: [n]"));
    sluice.run();

    assertRows("select * from t", "1|100");
  }

  @Test
  void aFlowStopsRatherThanOrderWrongly() {
    sql("create table t (id int)");
    sluice.csv("id,n", "1,9", "x,100");
    sluice.define(FLOW.formatted("g: {from: f, rank: {by: [n desc], top: 1}}", ""));
    assertThat(sluice.run().message()).contains("Node 'g'", "'n'", "'types'");
    sluice.define(FLOW.formatted("g: {from: f, filter: id > 0}", ""));
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertErrors("x,100 type");
  }
}
