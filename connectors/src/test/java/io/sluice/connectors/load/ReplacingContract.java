package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What keeps {@code clear_target} and {@code delete_missing} from removing good rows. */
abstract class ReplacingContract extends LoadCase {
  private static final String REGIONS = "params: {region: {type: text}}\n";

  @Test
  void replacesNothingWithRowsThatAreMostlyBad() {
    sql(
        "create table t (id int primary key, n int)",
        "insert into t values (1, 1), (2, 2), (3, 3)");
    sluice.csv("id,n", "1,x", "2,y", "3,30", "8,0", "9,0");
    for (String replacing :
        List.of(FILE_TO_T + ", clear_target: true", UPSERT + ", delete_missing: true")) {
      sluice.step(replacing + ", filter: \"n <> '0'\"");
      assertThat(sluice.run().message()).contains("2 of 3 rows", "errors.max");
      assertRows("select * from t order by id", "1|1", "2|2", "3|3");
    }

    sluice.step(FILE_TO_T + ", clear_target: true");
    assertStep(sluice.run(), "warning read=5 inserted=3 rejected=2 cleared=3");
  }

  @Test
  void replacesNothingWithAFileThatWasCutOff() {
    sql("create table t (id int primary key, a int, b int)", "insert into t values (9, 9, 9)");
    sluice.write("in/a.csv", "id,a,b\n1,1,1\n2,2,2\n3,3");
    sluice.write("in/b.jsonl", "{\"id\": 4, \"a\": 4, \"b\": 4}\n{\"id\": 5, \"a");
    sluice.step("source: {file: in/*}, target: t, clear_target: true, errors: {max: 9}");
    assertThat(sluice.run().message()).contains("in/a.csv was cut off", "line 4");

    sluice.write("in/a.csv", "id,a,b\n1,1,1\n3,3\n2,2,2");
    assertThat(sluice.run().message()).contains("in/b.jsonl was cut off");
    assertRows("select id from t", "9");

    sluice.write("in/b.jsonl", "{\"id\": 4, \"a\": 4, \"b\": 4}\n{\"id\": 5, \"a\n");
    assertStep(sluice.run(), "warning read=5 inserted=3 rejected=2 cleared=1");
  }

  @Test
  void deletesOnlyWithinASlice() {
    sql(
        "create table t (id int, region varchar(2))",
        "insert into t values (1, 'EU'), (2, 'EU'), (3, 'EU'), (null, 'EU'), (3, 'US'), (null, 'US'), (7, 'US'), (8, 'US')");
    sluice.define(
        REGIONS
            + "steps: [{name: s, "
            + UPSERT
            + ", key: [id], delete_missing: {where: region = :region}}]");
    sluice.csv("id,region", "1,EU");
    assertThat(run("EU", false).message()).contains("3 rows of its slice", "max_delete");

    sluice.csv("id,region", "1,EU", "2,EU");
    assertStep(run("EU", false), "success read=2 unchanged=2 cleared=2");
    assertRows(
        "select * from t order by region, coalesce(id, 0)",
        "1|EU",
        "2|EU",
        "~|US",
        "3|US",
        "7|US",
        "8|US");
  }

  @Test
  void refusesToDeleteFromAllOfTheTargetForAParameter() {
    sql("create table t (id int primary key, region varchar(2))");
    sluice.csv("id,region", "1,EU");
    for (String input :
        List.of(
            "source: {file: a.csv}, filter: region = :region",
            "source: {query: 'select 1 as id, :region as region'}",
            "source: {flow: picked}")) {
      sluice.define(
          REGIONS
              + "flow: {all: {file: a.csv}, picked: {from: all, filter: region = :region}}\n"
              + "steps: [{name: s, %s, target: t, strategy: incremental_update, delete_missing: true}]"
                  .formatted(input));
      assertThatThrownBy(() -> run("EU", false)).hasMessageContainingAll(":region", "where");
    }
  }

  @Test
  void refusesToDeleteUnderAChangedKeyUntilAFullRun() {
    sql("create table t (code varchar(9) primary key)");
    sluice.csv("code", "A", "B", "c");
    String step =
        REGIONS
            + "steps: [{name: s, "
            + UPSERT
            + ", delete_missing: true, max_delete: 9, columns: {code: '%s'}}]";
    sluice.define(step.formatted("code"));
    run("EU", false);

    sluice.define(step.formatted("upper(concat(code, :region))"));
    assertThatThrownBy(() -> run("EU", false)).hasMessageContainingAll("'code'", "--full");
    assertStep(run("EU", true), "success read=3 inserted=3 cleared=3");

    sluice.define(step.formatted("UPPER( concat(Code, :region) )"));
    assertStep(run("EU", false), "success read=3 unchanged=3");
    assertThatThrownBy(() -> run("US", false)).hasMessageContainingAll(":region", "where");
  }

  private StepResult run(String region, boolean full) {
    Map<String, ParameterValue> values = Map.of("region", new ParameterValue("text", region));
    return sluice.run(new RunRequest(RunRequest.Mode.RUN, values, null, full, null)).get(0);
  }
}
