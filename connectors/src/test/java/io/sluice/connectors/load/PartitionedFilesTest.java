package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A glob under {@code partitions}. The fixture stages the last part first. */
class PartitionedFilesTest extends LoadCase {
  private static final String FILES = "source: {file: 'in/*.csv'}, target: t, partitions: 3";

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @Test
  void partsGiveWhatOneWorkerGives(@TempDir Path other) throws IOException {
    compare(TestDatabase::postgresql, other, 1, "");
  }

  @Slow
  @Test
  void alsoInChunksAndOnOtherDatabases(@TempDir Path other) throws IOException {
    compare(
        TestDatabase::postgresql,
        other.resolve("a"),
        2,
        ", recovery: {strategy: resume, commit_every: 5}");
    compare(TestDatabase::duckdb, other.resolve("b"), 3, "");
    compare(TestDatabase::mariadb, other.resolve("c"), 4, "");
  }

  private static void compare(
      Supplier<TestDatabase> databases, Path folder, long seed, String options) throws IOException {
    List<String> whole = twoLoads(databases.get(), folder.resolve("whole"), seed, options);
    List<String> inParts =
        twoLoads(databases.get(), folder.resolve("parts"), seed, options + ", partitions: 4");

    assertThat(whole)
        .anyMatch(line -> line.contains("more files"))
        .anyMatch(line -> line.contains("two"));
    assertThat(inParts).containsExactlyElementsOf(whole);
  }

  /** All that a user can see of a load of some files, and of the next, when there are more rows. */
  private static List<String> twoLoads(
      TestDatabase database, Path folder, long seed, String options) throws IOException {
    Random random = new Random(seed);
    List<String> seen = new ArrayList<>();
    try (database;
        LoadFixture sluice = new LoadFixture(database, folder)) {
      database.execute(
          "create table t (id int primary key, unit_price numeric(9, 3), sold date, note varchar(20), extra int)");
      sluice.step(
          "source: {file: 'in/*.csv', once: true}, target: t, strategy: incremental_update, duplicates: last"
              + options);
      for (int load = 0; load < 2; load++) {
        for (int file = 8 * load; file < 8 * load + 8; file++) {
          sluice.write(
              "in/%02d.csv".formatted(file),
              file == 5 ? "id;UnitPrice;sold;note\n" : file(random, file));
        }
        Files.writeString(
            folder.resolve("in/00.csv"),
            "%d;1,5;13/01/2024;more\n".formatted(100 + load),
            StandardOpenOption.APPEND);
        StepResult result = sluice.run();

        assertThat(result.counts().of(Count.INSERTED)).as(result.message()).isPositive();
        assertThat(sluice.phases().contains(Phase.GATHER))
            .isEqualTo(options.contains("partitions"));
        seen.add(result.toString());
        seen.addAll(database.rows("select * from t order by id"));
        sluice
            .errors()
            .forEach(
                row ->
                    seen.add(
                        "%d %s:%d %s %s"
                            .formatted(
                                row.id(), row.file(), row.line(), row.values(), row.reasons())));
        sluice
            .project()
            .database("dw")
            .read(session -> new StepNotes(session, sluice.runId()).byStep())
            .get("s")
            .stream()
            .map(Note::text)
            .forEach(seen::add);
      }
      // A replay reads each row as its file was spelled.
      sluice.fix("id=two", "id=200");
      seen.add(sluice.replay().toString());
      seen.addAll(database.rows("select * from t order by id"));
      assertStep(sluice.run(), "skipped");
    }
    return seen;
  }

  /** Files differ in their spellings, their columns and the way in which these are written. */
  private static String file(Random random, int number) {
    boolean european = number % 2 == 0;
    boolean extra = number % 8 == 6;
    StringBuilder text =
        new StringBuilder(european ? "id;Unit Price;sold;note" : "id;UnitPrice;sold;note")
            .append(extra ? ";extra\n" : "\n");
    for (int row = 3 + random.nextInt(6); row >= 0; row--) {
      int day = row == 0 ? 25 : 1 + random.nextInt(12);
      text.append(random.nextInt(8) == 0 ? "two" : random.nextInt(30))
          .append(european ? ";1," : ";1.")
          .append(row == 0 ? "5" : "234")
          .append((european ? ";%02d/03/2024" : ";03/%02d/2024").formatted(day))
          .append(";f")
          .append(number)
          .append(extra ? ";7\n" : "\n");
    }
    return text.toString();
  }

  private void threeFiles() {
    for (int file = 1; file <= 3; file++) {
      sluice.write("in/%d.csv".formatted(file), "id,note\n%d,a\n".formatted(file));
    }
  }

  @Test
  void theEarliestFaultEndsTheStepAndItsNewTableGoesAgain() {
    threeFiles();
    sluice.step(FILES + ", create: true");
    sluice.before(
        Phase.PART,
        () ->
            List.of(2, 3)
                .forEach(file -> sluice.write("in/%d.csv".formatted(file), "id,note\n9,b\n")));

    assertThat(sluice.run().message()).startsWith("in/2.csv: the file changed");
    assertRows("select tablename from pg_tables where tablename = 't' or tablename like 'i$%'");
  }

  @Test
  void aFileThatChangesAfterItsPartOrJoinsAFullExtractLoadsNothing() {
    sql("create table t (id int, note text)");
    threeFiles();
    sluice.step(FILES + ", clear_target: true");

    sluice.before(Phase.GATHER, () -> sluice.write("in/1.csv", "id,note\n7,b\n"));
    assertThat(sluice.run().message()).startsWith("in/1.csv: the file changed");
    sluice.before(Phase.GATHER, () -> sluice.write("in/4.csv", "id,note\n4,b\n"));
    assertThat(sluice.run().message()).startsWith("in/4.csv: the file arrived");
    assertRows("select * from t");
  }

  @Test
  void whatCannotBeSplitIsRefused() {
    sql("create table t (id int)");
    String[][] refusals = {
      {"source: {file: a.csv}, partitions: 2", "'a.csv' is only one"},
      {"source: {file: '*.csv'}, partitions: {count: 2, by: id}", "'by' has no effect"},
      {"source: {file: '*.csv'}, partitions: 65", "64"},
      {"source: {document: upload}, partitions: 2", "needs a 'file', 'table' or 'query'"},
      {"source: {query: select 1 as id}, partitions: 2", "{count: 2, by: id}"},
      {"source: {table: t}, partitions: 2", "one statement stages it"}
    };
    for (String[] refusal : refusals) {
      sluice.step(refusal[0] + ", target: t");
      assertThatThrownBy(sluice::run).hasMessageContainingAll("m.yaml:3", refusal[1]);
    }
  }
}
