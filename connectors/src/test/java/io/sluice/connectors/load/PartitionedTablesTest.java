package io.sluice.connectors.load;

import static io.sluice.connectors.load.LoadCase.assertStep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.load.Phase;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another database's rows under {@code partitions}. */
class PartitionedTablesTest {
  private static final String TABLE = "source: {connection: other, table: src}, target: t, ";
  private static final String HOLDERS =
      "from pg_stat_activity where datname = current_database() and application_name = 'sluice' and backend_xmin is not null and pid <> pg_backend_pid()";

  private final TestDatabase source = TestDatabase.postgresql();
  private final TestDatabase target = TestDatabase.postgresql();
  private LoadFixture sluice;

  @BeforeEach
  void open(@TempDir Path folder) {
    source.execute(
        "create table src (id int primary key, version int); insert into src select n, n from generate_series(1, 30) n");
    target.execute("create table t (id int primary key, version int)");
    sluice =
        new LoadFixture(
            target,
            folder,
            "other: " + source.connectionYaml() + "\n  duck: {url: 'jdbc:duckdb:'}");
  }

  @AfterEach
  void close() {
    sluice.close();
    source.close();
    target.close();
  }

  @Test
  void allPartsSeeOneMomentAndTheWatermarkMissesNothingAfterIt() {
    sluice.step(
        TABLE + "partitions: 3, strategy: incremental_update, watermark: {column: version}");
    List<String> before = source.rows("select * from src order by id");
    sluice.before(
        Phase.PART,
        () ->
            source.execute(
                "update src set id = 131 - id, version = 31 where id in (1, 15, 30); insert into src values (0, 2)"));

    assertStep(sluice.run(), "success read=30 inserted=30");
    assertThat(sluice.phases()).filteredOn(Phase.PART::equals).hasSize(3);
    assertThat(target.rows("select * from t order by id")).isEqualTo(before);
    assertStep(sluice.run(), "success read=4 inserted=4");
    assertThat(sluice.phases()).contains(Phase.GATHER);
    assertStep(sluice.run(), "success");
  }

  @Test
  void anInterruptedSplitIsNoLostOne() {
    sluice.step(TABLE + "partitions: 3");
    AtomicInteger deaths = new AtomicInteger();
    sluice
        .project()
        .database("dw")
        .observe(
            sql -> {
              if (sql.contains("set result = ?") && deaths.incrementAndGet() <= 2) {
                throw new IllegalStateException("died");
              }
            });
    assertThatThrownBy(sluice::run).hasMessage("died");
    assertThatThrownBy(sluice::resume).hasMessage("died");

    assertStep(sluice.resume(), "success read=30 inserted=30");
    assertThat(sluice.phases()).filteredOn(Phase.PART::equals).hasSize(3);
  }

  @Slow
  @Test
  void everyRowIsInOneRangeWhateverTheColumn() {
    for (String key :
        List.of(
            "nullif(id % 7, 0)",
            "cast(null as int)",
            "1",
            "case when id > 20 then cast('NaN' as float8) else id / 7.0 end",
            "cast(id / 7.0 as real)",
            "id / 7.0",
            "concat(case when id % 2 = 0 then 'O''n\\' else 'é ' end, id)",
            "cast(chr(64 + id) as char(3))",
            "cast(md5(cast(id as text)) as uuid)",
            "case when id > 20 then date 'infinity' else date '2024-01-01' + id end",
            "timestamptz '2024-01-01 00:00:00.000001+05' + id * interval '1 microsecond'")) {
      sluice.define(
          "steps:\n  - name: s\n    source:\n      connection: other\n      query: select *, %s as \"The Key\" from src\n    target: t\n    clear_target: true\n    partitions: {count: 5, by: the key}"
              .formatted(key));

      assertThat(sluice.run().message()).as(key).isNull();
      assertThat(target.rows("select count(*), sum(id) from t")).as(key).containsExactly("30|465");
    }
  }

  @Slow
  @Test
  void aLostSnapshotIsTakenAnewAndThenDoneWithout() {
    sluice.step(TABLE + "partitions: 3");
    Runnable lose = () -> source.rows("select pg_terminate_backend(pid, 5000) " + HOLDERS);
    sluice.before(
        Phase.PART,
        () -> {
          lose.run();
          sluice.before(Phase.STAGE, () -> sluice.before(Phase.PART, lose));
        });

    assertStep(sluice.run(), "success read=30 inserted=30");
    assertThat(sluice.phases()).filteredOn(Phase.STAGE::equals).hasSize(3);
    assertThat(sluice.phases()).filteredOn(Phase.GATHER::equals).hasSize(2);
  }

  @Slow
  @Test
  void aTruncationIsNotHeldUpAndLoadsNothingAndTheSnapshotIsReleased() throws InterruptedException {
    sluice.step(TABLE + "partitions: 3");
    sluice.before(Phase.PART, () -> source.execute("truncate src"));

    assertThat(sluice.run().message()).startsWith("The source had 30 rows, but its parts have 0");
    for (int tries = 0; tries < 300 && !source.rows("select pid " + HOLDERS).isEmpty(); tries++) {
      Thread.sleep(50);
    }
    assertThat(source.rows("select pid " + HOLDERS)).isEmpty();
  }

  @Test
  void whatHasNoRangesOrNoSnapshotIsRefused() {
    source.execute("create table heap (id int, flag boolean)");
    String[][] refusals = {
      {"other, table: heap}, partitions: 2", "heap has no primary key"},
      {"other, table: heap}, partitions: {count: 2, by: flag}", "has no ranges"},
      {"other, table: heap}, partitions: {count: 2, by: nope}", "no column 'nope'"},
      {
        "other, query: select row_number() over () as id from src}, partitions: {count: 2, by: id}",
        "row_number()"
      },
      {"duck, query: select 1 as id}, partitions: {count: 2, by: id}", "cannot share a snapshot"}
    };
    for (String[] refusal : refusals) {
      sluice.step("target: t, source: {connection: " + refusal[0]);
      assertThatThrownBy(sluice::run).hasMessageContainingAll("m.yaml:3", refusal[1]);
    }
  }
}
