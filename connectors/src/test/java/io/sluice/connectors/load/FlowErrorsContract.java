package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.flow.JavaNode;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.load.Phase;
import io.sluice.core.sql.ParameterValue;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of rows that a flow's nodes reject. */
abstract class FlowErrorsContract extends LoadCase {
  private static final String RAW =
      "flow:\n  raw: {file: a.csv, types: {id: integer, qty: integer}}\n";
  private static final String UPDATES = ", strategy: incremental_update";

  /** Gives a row for each of its quantity, and rejects one of more than two. */
  public static final class Repeat implements JavaNode.RowByRow {
    @Override
    public List<Map<String, String>> transformRow(
        Map<String, String> row, Map<String, String> parameters) {
      int copies = Integer.parseInt(row.get("qty"));
      if (copies > 2) {
        throw new RowRejectedException("too many");
      }
      return Collections.nCopies(copies, row);
    }
  }

  @BeforeEach
  void tables() {
    sql(
        "create table t (id int primary key, qty int check (qty < 100)); create table u (id int, qty int)");
  }

  @Test
  void eachKindOfBadRowIsKeptWithItsPlaceAndReentersWhereItLeft() throws IOException {
    define(
        """
          sold: {from: raw, filter: qty > 0}
          n: {from: sold, expression: {qty: qty * cast(factor as %s)}}
        """
            .formatted(integer()),
        "target: t");
    sluice.csv("id,qty,factor", "1,4,2", "2,two,1", "3,4,x", "4,1,1,1", "5,50,2", "6,0,1", "7,?,1");
    assertStep(sluice.run(), "warning read=6 inserted=1 rejected=5");
    assertErrors(
        "2,two,1 type", "3,4,x database", "4,1,1 malformed", "5,100,2 check", "7,?,1 type");
    assertThat(places()).containsExactly("a.csv:3", "a.csv:4", "a.csv:5", "a.csv:6", "a.csv:8");
    assertThat(sluice.errors().get(0).why()).isEqualTo("qty: 'two' is not an integer");

    Files.delete(folder.resolve("a.csv"));
    sluice.fix("id=2", "qty=2", "factor=y");
    sluice.fix("id=3", "factor=3");
    sluice.fix("id=5", "qty=10");
    sluice.fix("id=7", "qty=0");
    assertStep(sluice.replay(), "warning recycled=5 filtered=1 inserted=2 rejected=2");
    assertErrors("2,2,y database", "4,1,1 malformed");
    sluice.fix("id=2", "factor=5");
    sluice.fix("id=4", "qty=1");
    assertStep(sluice.replay(), "success recycled=2 inserted=2");
    assertRows("select * from t order by id", "1|8", "2|10", "3|12", "4|1", "5|10");
  }

  @Test
  void aRowThatWentSeveralWaysIsKeptOnceForEachStepAndLoadsOnce() {
    sluice.define(
        RAW
            + """
              size: {from: raw, route: {large: qty > 9}}
              more: {file: b.csv, types: {id: integer, qty: integer}}
              both: {union: [size.large, size.default, more]}
            steps:
              - {name: all, source: {flow: both}, target: t}
              - {name: small, source: {flow: size.default}, target: u}
            """);
    sluice.csv("id,qty", "1,40", "2,two", "3,3");
    sluice.write("b.csv", "id;qty\n4;two\n5;5\n");
    sluice.run();
    assertThat(places()).containsExactly("a.csv:3", "b.csv:2", "a.csv:3");
    sluice.fix("qty=two", "qty=20");
    assertStep(sluice.replay(), "success recycled=1 filtered=1");
    sluice.replay();
    assertRows("select * from t order by id", "1|40", "2|20", "3|3", "4|20", "5|5");
    assertRows("select * from u", "3|3");
    assertErrors();
  }

  @Test
  void theRowsThatOneBecomesHaveTheirOwnFatesAcrossAStop() {
    define(
        "  n: {from: raw, normalize: {columns: [qty, more], name: part, value: amount}}\n",
        "target: parts, recovery: {strategy: resume, commit_every: 1}" + UPDATES);
    sql(
        "create table parts (id int, part varchar(9), amount int check (amount < 100), primary key (id, part))");
    sluice.csv("id,qty,more", "1,x,500", "2,x,2");
    assertStep(sluice.run(), "warning read=2 rejected=2");
    sluice.fix("qty=x", "qty=1");
    assertStep(
        sluice.run(LoadFixture.request(RunRequest.Mode.DRY_REPLAY)).get(0),
        "warning recycled=4 inserted=3 rejected=1");
    assertErrors("1,1,500 type", "2,1,2 type");

    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::replay).hasMessageContaining("stopped");
    sluice.abort();
    assertRows("select * from parts", "1|qty|1");
    assertStep(sluice.replay(), "warning recycled=3 inserted=2 rejected=1");
    assertErrors("1,more,500 check");
    assertThat(places()).containsExactly("a.csv:2");
  }

  @Test
  void aBadRowStandsForItsKeyAndAStewardsWorkSticks() {
    define(
        "  n: {from: raw, expression: {qty: qty * 2}}\n",
        "target: t, delete_missing: true, errors: {max: 9}" + UPDATES);
    sql("insert into t values (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)");
    sluice.csv("qty,id", "one,1", "two,2", "three,3", "4,4");
    assertStep(sluice.run(), "warning read=4 updated=1 rejected=3 cleared=1");
    sluice.fix("id=1", "qty=1");
    sluice.discard("id=2");
    sluice.csv("qty,id", "one,1", "two,2", "30,3", "4,4");
    assertStep(sluice.run(), "success read=4 filtered=1 updated=2 unchanged=1");
    assertRows("select * from t order by id", "1|2", "2|0", "3|60", "4|8");
    assertErrors();
  }

  @Test
  void anOldRowWhoseKeyTheFlowWorksOutOverwritesNoNewerOne() {
    define("  n: {from: raw, expression: {id: id + 10}}\n", "target: t" + UPDATES);
    sluice.csv("id,qty", "1,one", "2,two");
    sluice.run();
    sluice.csv("id,qty", "1,5", "3,three");
    sluice.run();
    assertErrors("1,one type", "2,two type", "3,three type");
    sluice.fix("qty=one", "qty=1");
    sluice.fix("qty=two", "qty=2");
    assertStep(sluice.replay(), "warning recycled=3 inserted=1 rejected=1 superseded=1");
    assertRows("select * from t order by id", "11|5", "12|2");
  }

  @Test
  void aRowRecyclesWithTheParametersAndSpellingsOfItsRun() {
    sql("create table sales (id int, qty int, price decimal(9,2))");
    sluice.define(
        "params: {factor: {type: integer}}\n"
            + RAW
            + "  n: {from: raw, expression: {qty: 'qty * :factor'}}\n"
            + "steps: {name: s, source: {flow: n}, target: sales, errors: {recycle: true}}");
    sluice.csv("id;qty;price", "1;x;1.000,50");
    runWithFactor("10");
    sluice.fix("id=1", "qty=2");
    sluice.csv("id,qty,price", "2,2,3.25");
    runWithFactor("100");
    assertRows("select * from sales order by id", "1|20|1000.50", "2|200|3.25");
  }

  @Test
  void aJoinTakesABadRowLaterWhereItsOtherInputServesAsALookup() {
    sql("create table factors (id int, factor int); insert into factors values (1, 2), (2, 3)");
    define(
        """
          factors: {table: factors}
          joined: {join: [factors, raw], match: {id: id}}
          n: {from: joined, expression: {qty: qty * factor}}
        """,
        "target: u");
    sluice.csv("id,qty", "1,1", "2,x", "3,x");
    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    sluice.fix("qty=x", "qty=5");
    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");
    assertRows("select * from u order by id", "1|2", "2|15");
    assertErrors("3,5 lookup");
  }

  @Test
  void aNodeThatNeedsAllRowsTerminatesTheStep() {
    sluice.csv("id,qty", "1,1", "1,two", "2,3,4");
    sluice.write("b.csv", "id\n1\n");
    for (String node :
        List.of(
            "from: raw, aggregate: {qty: sum(qty)}, group_by: id",
            "from: raw, sort: id, distinct: true",
            "from: raw, expression: {qty: sum(qty) over ()}",
            "from: raw, sql: select id from input except select 2",
            "join: [other, raw], match: {id: id}")) {
      define(
          "  other: {file: b.csv}\n  all: {%s}\n  n: {from: all, filter: id is not null}\n"
              .formatted(node),
          "target: u");
      assertThat(sluice.run().message()).as(node).contains("'all'", "2 rows", "a.csv, line 3");
      assertThat(sluice.traced().stream().map(LoadCase::describe))
          .containsExactly("1,two type", "2,3 malformed");
    }
    define(
        "  n: {from: raw, aggregate: {id: min(id)}}\n", "target: u, columns: {qty: length(_file)}");
    assertThatThrownBy(sluice::run).hasMessageContainingAll("_file", "no single file");
    assertRows("select count(*) from u", "0");
    assertErrors();
  }

  @Test
  void javaCodeRejectsRowsAndARowOutlivesItsNode() {
    String repeat =
        "  %s: {from: raw, java: '" + Repeat.class.getName() + "'}\n  n: {from: %<s, sort: id}\n";
    define(repeat.formatted("copies"), "target: u");
    sluice.csv("id,qty", "1,2", "2,3", "3,x");
    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
    assertErrors("2,3 java", "3,x type");
    sluice.fix("id=2", "qty=2");
    sluice.fix("id=3", "qty=1");
    define(repeat.formatted("renamed"), "target: u");
    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");
    assertErrors("2,2 flow");
    define(repeat.formatted("copies"), "target: u");
    assertStep(sluice.replay(), "success recycled=2 inserted=2");
  }

  @Test
  void aBadRowHoldsItsUnitAndItsLine() {
    String filter = "  n: {from: raw, filter: qty > 0}\n";
    define(filter, "target: u, errors: {unit: [id]}");
    sluice.csv("qty,id", "1,1", "1,2", "x,1", "2,2", "3,1");
    assertStep(sluice.run(), "warning read=5 inserted=2 rejected=1 held=2");
    sluice.fix("qty=x", "qty=2");
    assertStep(sluice.replay(), "success recycled=3 inserted=3");

    sluice.csv("qty,id", "1,1", "y,1", "3,1");
    define(filter, "target: t, errors: {semantic_key: [id]}" + UPDATES);
    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=1 held=1");
    sluice.fix("qty=y", "qty=2");
    sluice.replay();
    assertRows("select * from t", "1|3");

    sluice.csv("qty,id", "z,1");
    define("  n: {from: raw, expression: {id: id + 1}}\n", "target: u, errors: {unit: [id]}");
    assertThat(sluice.run().message()).contains("'id'", "must wait", "Nothing was loaded");
  }

  @Test
  void aRowThatIsRejectedBeforeAMaskShowsNoneOfItsValuesAndGetsTheSameMask() {
    define(
        """
          low: {from: raw, expression: {mail: lower(email), born: cast(born as %s)}}
          n: {from: low, mask: {mail: key, born: random}}
        """
            .formatted(integer()),
        "target: people" + UPDATES);
    sql("create table people (id int primary key, qty int, mail varchar(32), born varchar(32))");
    sluice.csv(
        "id,qty,email,born",
        "1,1,Ann@x,1970",
        "2,two,Ann@x,1970",
        "3,Ann@x,1970",
        "4,4,Ann@x,1970s");
    assertStep(sluice.run(), "warning read=4 inserted=1 rejected=3");
    assertThat(sluice.errors().toString())
        .contains("'two'")
        .doesNotContain("Ann@", "ann@", "1970,", "1970s");

    sluice.fix("id=2", "qty=2");
    sluice.fix("id=3", "qty=3", "email=ann@x");
    assertStep(sluice.replay(), "warning recycled=3 inserted=2 rejected=1");
    assertThat(sluice.errors().toString()).doesNotContain("Ann@", "1970s");
    assertRows("select count(mail), count(distinct mail), count(born) from people", "3|1|2");
    assertStep(sluice.run(), "warning read=4 updated=2 unchanged=1 rejected=1");
  }

  @Test
  void aKeptExtractHasItsBadRows() throws IOException {
    define(
        "  n: {from: raw, expression: {qty: qty * 2}}\n",
        "target: t, errors: {max: 0}, keep: {after: [extract]}");
    sluice.csv("id,qty", "1,1", "2,two");
    assertThat(sluice.run().message()).contains("errors.max");
    Files.delete(folder.resolve("a.csv"));
    define("  n: {from: raw, expression: {qty: qty * 2}}\n", "target: t");
    sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, sluice.runId()));
    assertErrors("2,two type");
    sluice.fix("id=2", "qty=2");
    sluice.replay();
    assertRows("select * from t order by id", "1|2", "2|4");
  }

  private void define(String nodes, String step) {
    sluice.define(RAW + nodes + "steps: {name: s, source: {flow: n}, " + step + "}");
  }

  private void runWithFactor(String factor) {
    Map<String, ParameterValue> values = Map.of("factor", new ParameterValue("integer", factor));
    assertThat(sluice.run(new RunRequest(RunRequest.Mode.RUN, values, null, false, null)))
        .noneMatch(step -> step.status() == Status.ERROR);
  }

  private String integer() {
    return database.hasMySqlProtocol() ? "signed" : "integer";
  }

  private List<String> places() {
    return sluice.errors().stream().map(ErrorRow::source).toList();
  }
}
