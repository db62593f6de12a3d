package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a project on MariaDB keeps its work, on a server that has other databases too. */
class MariaDbWorkSchemaTest extends LoadCase {
  private static final String TABLE = "create table chosen (id int)";

  @TempDir Path otherFolder;

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.mariadb();
  }

  @Test
  void isNamedAfterTheDatabase() {
    sql(TABLE);
    assertThat(load(database, folder, "")).isEqualTo(nameOf(database) + "_sluice");
  }

  @Test
  void aProjectWithRunsInTheSharedOneKeepsItAndNoOtherTakesIt() {
    try (TestDatabase other = TestDatabase.mariadb()) {
      sql(TABLE);
      other.execute(TABLE);
      load(database, folder, "work_schema: sluice");

      assertThat(load(other, otherFolder, "")).isEqualTo(nameOf(other) + "_sluice");
      assertThat(load(database, folder, "")).isEqualTo("sluice");
      sql("truncate chosen");
      assertThat(load(database, folder, "")).isEqualTo("sluice");
      assertRows("select count(*) from sluice.runs", "3");
    }
  }

  @Test
  void aDatabaseKeepsTheSharedOneWhateverItsMappingsAreNamedNow() {
    sql(TABLE);
    load(database, folder, "work_schema: sluice");

    try (LoadFixture renamed = new LoadFixture(database, otherFolder)) {
      assertThat(renamed.project().database("dw").workTable("runs").schema()).isEqualTo("sluice");
    }
  }

  @Test
  void whereEitherOfTwoDatabasesMayHaveUsedTheSharedOneTheUserDecides() {
    try (TestDatabase other = TestDatabase.mariadb()) {
      sql(TABLE);
      other.execute(TABLE + "; insert into chosen values (1)");
      load(database, folder, "work_schema: sluice");

      assertThatThrownBy(() -> load(other, otherFolder, ""))
          .hasMessageContaining("work_schema: " + nameOf(other) + "_sluice");
    }
  }

  @Test
  void aTimestampEndsWhereTheServersDoes() {
    sql("create table t (at timestamp null)");
    sluice.csv("at", "2038-01-19 03:14:07", "2100-01-01", "2106-02-07 06:28:16");
    sluice.step(FILE_TO_T);
    int[] version =
        Stream.of(database.rows("select version()").get(0).split("[.]", 3))
            .limit(2)
            .mapToInt(Integer::parseInt)
            .toArray();

    assertStep(
        sluice.run(),
        Arrays.compare(version, new int[] {11, 5}) >= 0
            ? "warning read=3 inserted=2 rejected=1"
            : "warning read=3 inserted=1 rejected=2");
  }

  /** Runs a load in a new process of a project, and gives the work schema that it used. */
  private static String load(TestDatabase target, Path project, String setting) {
    try (LoadFixture loads = new LoadFixture(target, project, "\n" + setting)) {
      loads.csv("id", "1");
      loads.step("source: {file: a.csv}, target: chosen");
      loads.run();
      return loads.project().database("dw").workTable("runs").schema();
    }
  }

  private static String nameOf(TestDatabase database) {
    return database.rows("select database()").get(0);
  }
}
