package io.sluice.connectors.load;

import static io.sluice.connectors.load.LoadCase.assertStep;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real MySQL. The system property {@code sluice.test.mysql.driver} names the jar of Connector/J.
 */
@OnMySql
class MySqlSourceTest {
  private static TestDatabase shop;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    shop = TestDatabase.mysql();
    shop.execute(
        """
            create table src (id int, flag tinyint(1), one bit(1), bits bit(64), big bigint unsigned, built year, f float,
              d double, n decimal(9,2) zerofill, at timestamp(6), local datetime(3), day date, span time, doc json, b blob, s text);
            insert into src values
              (1, 5, 1, 18446744073709551615, 18446744073709551615, 2024, 1.2345678, 0.1234567890123456, 12.5,
                '2024-03-31 02:30:00.5', '2024-03-10 02:30:00', '1582-10-10', '08:30:00', '{"é": "😀"}', x'00ff', 'é😀'),
              (2, 0, 0, 0, 0, 1999, 0, 0, 0, '2024-01-01', '2024-01-01', '0000-00-00', '00:00:00', null, null, null),
              (3, 0, 0, 0, 0, 1999, 0, 0, 0, '2024-01-01', '2024-01-01', '2024-01-01', '30:00:00', null, null, null)""");
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:mariadb:", "jdbc:mysql:", "Connector/J"})
  void valuesArriveUnchanged(String driver) throws IOException {
    try (TestDatabase target = TestDatabase.postgresql();
        LoadFixture sluice = new LoadFixture(target, folder, "other: " + connection(driver))) {
      target.execute(
          """
          create table t (id int, flag int, one boolean, bits numeric, big numeric, built int, f real, d float8, n numeric(9,2),
            at timestamptz, local timestamp, day date, span time, doc jsonb, b bytea, s text)""");
      sluice.step("source: {connection: other, table: src}, target: t");

      assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
      assertThat(target.rows("select t::text from t"))
          .containsExactly(
              "(1,5,t,18446744073709551615,18446744073709551615,2024,1.2345678,0.1234567890123456,12.50,"
                  + "\"2024-03-31 02:30:00.5+00\",\"2024-03-10 02:30:00\",1582-10-10,08:30:00,"
                  + "\"{\"\"é\"\": \"\"😀\"\"}\",\"\\\\x00ff\",é😀)");
      assertThat(sluice.errors())
          .map(row -> row.values().get("day") + " " + row.values().get("span"))
          .containsExactly("0000-00-00 00:00:00", "2024-01-01 30:00:00");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:mariadb:", "jdbc:mysql:", "Connector/J"})
  void aWatermarkGoesOnInUtc(String driver) throws IOException {

    shop.execute(
        "drop table if exists log; create table log (id int, at timestamp); insert into log values (1, '2024-01-01 09:00')");
    try (TestDatabase target = TestDatabase.duckdb();
        LoadFixture sluice = new LoadFixture(target, folder, "other: " + connection(driver))) {
      target.execute("create table t (id int, \"at\" timestamp)");
      sluice.step("source: {connection: other, table: log}, target: t, watermark: {column: at}");
      sluice.run();
      shop.execute("insert into log values (2, '2024-01-01 09:01')");
      sluice.run();

      assertThat(target.rows("select * from t order by id"))
          .containsExactly("1|2024-01-01 09:00:00", "2|2024-01-01 09:01:00");
    }
  }

  private String connection(String driver) throws IOException {
    if (driver.equals("Connector/J")) {
      Path jar = Path.of(System.getProperty("sluice.test.mysql.driver"));
      Files.copy(
          jar, Files.createDirectories(folder.resolve("plugins")).resolve(jar.getFileName()));
    }
    return driver.startsWith("jdbc:")
        ? shop.connectionYaml().replace("jdbc:mysql:", driver)
        : shop.connectionYaml();
  }
}
