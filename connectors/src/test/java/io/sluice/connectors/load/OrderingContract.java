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
    for (String ordering : List.of("filter: a > b", "order_by: [a]")) {
      sluice.step(FILE_TO_T + ", " + ordering);
      assertThat(sluice.run().message()).contains("'a'", "'types'");
    }
    sluice.step(
        "source: {file: a.csv, types: {a: text}}, target: t, filter: \"a > '5' and name > 'a'\"");
    assertStep(sluice.run(), "success read=2 filtered=1 inserted=1");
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
    assertThat(sluice.run().message()).contains("Node 'g'", "'x'");
  }
}
