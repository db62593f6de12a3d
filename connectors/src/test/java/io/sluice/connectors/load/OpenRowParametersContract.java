package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.RunParameters;
import io.sluice.core.sql.ParameterValue;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An open row keeps the parameter values of the run that read it. */
abstract class OpenRowParametersContract extends LoadCase {
  private static final String PARAMS = "params: {region: {type: text}, most: {type: integer}}\n";

  @Test
  void rowsOfSeveralRunsRecycleWithTheirOwnValuesBesideNewOnes() {
    sql(
        "create table price (region varchar(9), code varchar(9), cents int)",
        "insert into price values ('US', 'a', 1), ('EU', 'a', 2), ('UK', 'a', 3)",
        "create table t (id int primary key, region varchar(9), cents int, n int)",
        "insert into t (id) values (9)");
    define(
        """
        strategy: incremental_update, filter: "land = :region", columns: {region: ":region", cents: p.cents},
        lookups: {p: {table: price, match: {code: code}, where: "region = :region"}}, delete_when: "op = :region",
        checks: [{name: small, condition: "n <= :most"}], errors: {recycle: true}""");
    sluice.csv("id,land,code,n,op", "1,US,a,x,", "2,US,a,6,", "y,US,a,1,US");
    assertStep(run("US", 5), "warning read=3 rejected=3");
    sluice.csv("id,land,code,n,op", "3,EU,a,x,US");
    assertStep(run("EU", 7), "warning read=1 recycled=3 rejected=4");
    sluice.fix("n=x", "n=5");
    sluice.fix("id=y", "id=9");
    sluice.csv("id,land,code,n,op", "4,UK,a,1,", "5,US,a,1,");

    assertStep(
        run("UK", 1), "warning read=2 recycled=4 filtered=1 inserted=3 deleted=1 rejected=1");
    assertRows("select * from t order by id", "1|US|1|5", "3|EU|2|5", "4|UK|3|1");
    assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("5", "n = '6'");
  }

  @Test
  void theSameValuesAreAnotherRowWhereAParameterFeedsTheKey() {
    sql("create table t (id int, region varchar(9), n int, primary key (id, region))");
    define("strategy: incremental_update, columns: {region: ':region'}");
    sluice.csv("id,n", "1,x", "y,2");
    run("US", 1);
    run("EU", 1);
    sluice.fix("id=1", "n=1");
    sluice.fix("id=y", "id=2");
    assertStep(run("UK", 1), "success read=2 inserted=2");

    assertStep(replay(Map.of()), "success recycled=4 inserted=4");
    assertRows(
        "select region, sum(n) from t group by region order by region", "EU|3", "UK|3", "US|3");
  }

  @Test
  void aReplayNeedsOnlyTheValuesThatItsRowsLack() {
    sql("create table t (id int primary key, region varchar(9), n int)");
    sluice.step(FILE_TO_T);
    sluice.csv("id,n", "1,x");
    sluice.run();
    define("columns: {region: ':region'}");
    sluice.csv("id,n", "2,y");
    run("US", 1);
    sluice.fix("id=2", "n=2");
    assertThat(replay(Map.of()).message()).contains("--param region");

    sluice.fix("id=1", "n=1");
    assertStep(replay(Map.of("region", "EU")), "success recycled=2 inserted=2");
    assertRows("select * from t order by id", "1|EU|1", "2|US|2");
  }

  @Test
  void rowsOfSchemaVersion1GetTheValuesOfTheirRun() {
    sql("create table t (id int primary key, region varchar(9), n int)");
    define("columns: {region: ':region'}");
    sluice.csv("id,n", "1,x", "2,x");
    run("US", 1);
    sluice.csv("id,n", "2,x");
    run("EU", 1);
    sql("delete from " + work("error_batches"));
    sluice.fix("n=x", "n=1");

    assertStep(replay(Map.of()), "success recycled=2 inserted=2");
    assertRows("select * from t order by id", "1|US|1", "2|EU|1");
  }

  @Test
  void aLookupsDefaultMayNotFeedTheKeyAndItsMissesAreCounted() {
    sql(
        "create table d (code varchar(9), sk int, name varchar(9))",
        "insert into d values ('A', 1, 'a')",
        "create table t (id int primary key, sk int)");
    sluice.csv("id,code", "1,A", "2,B", "3,", "4,C", "5,D");
    String step =
        UPSERT
            + ", lookups: {d: {table: d, match: {code: code}, default: {sk: -1}}}, filter: id <> '5'";
    sluice.step(step + ", columns: {id: d.sk + 1}");
    assertThatThrownBy(sluice::run).hasMessageContainingAll("default", "key column 'id'");

    sluice.step(step + ", columns: {sk: d.sk}");
    assertStep(sluice.run(), "success read=5 filtered=1 inserted=4");
    assertThat(
            database.rows(
                "select message from %s where kind = 'count'".formatted(work("step_notes"))))
        .singleElement()
        .asString()
        .startsWith("The lookup d missed 2 rows");
  }

  private void define(String options) {
    sluice.define(
        PARAMS
            + "steps:\n  - {name: s, %s, %s}\n".formatted(FILE_TO_T, options.replace('\n', ' ')));
  }

  private StepResult run(String region, int most) {
    Map<String, String> given = Map.of("region", region, "most", Integer.toString(most));
    return start(
        RunRequest.Mode.RUN,
        RunParameters.all(
            sluice.project().database("dw"), sluice.mapping(), given, LocalDate.EPOCH));
  }

  private StepResult replay(Map<String, String> given) {
    return start(
        RunRequest.Mode.REPLAY,
        RunParameters.ofReplay(
            sluice.project().database("dw"), sluice.mapping(), given, LocalDate.EPOCH));
  }

  private StepResult start(RunRequest.Mode mode, Map<String, ParameterValue> values) {
    return sluice.run(new RunRequest(mode, values, null, false, null)).get(0);
  }
}
