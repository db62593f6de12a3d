package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values that not every database has, from one database to another. */
class TravellingValuesTest {
  private static final String ALL_OF_SRC =
      "source: {connection: other, table: src}, target: t, strategy: incremental_update";

  @TempDir Path folder;

  @Test
  void postgresKeepsThemAll() {
    String table =
        "create table %s (id int primary key, f float8, r real, n numeric, s numeric(9,2), m money, d date, z timestamptz, a float8[], c money[], i interval, j jsonb[])";
    try (TestDatabase source = TestDatabase.postgresql();
        TestDatabase target = TestDatabase.postgresql()) {
      source.execute(table.formatted("src"));
      source.execute(
          """
          insert into src values
            (1, 'NaN', '-Infinity', 'Infinity', 'NaN', -1234.5, 'infinity', '-infinity', '{{NaN,-0},{1,null}}', '{1234.5}', '1 mon -1 day', array['"a"'::jsonb]),
            (2, '-0', '-0', 'NaN', 1, 0, '0044-03-15 BC', '12345-01-01 08:00+00', '[0:1]={1,2}', '{}', null, null)""");
      target.execute(table.formatted("t") + "; insert into t (id, f) values (2, 0)");

      assertThat(load(source, target)).isEqualTo("success");
      assertThat(target.rows("select t::text from t order by id"))
          .isEqualTo(source.rows("select src::text from src order by id"));
    }
  }

  @Test
  void duckDbAndPostgresExchangeThem() {
    String table = "create table %s (id int primary key, f float8, d date, a text[])";
    try (TestDatabase postgres = TestDatabase.postgresql();
        TestDatabase duckDb = TestDatabase.duckdb()) {
      postgres.execute(table.formatted("src") + ";" + table.formatted("t"));
      postgres.execute(
          "insert into src values (1, 'NaN', 'infinity', array['a,b', 'it''s \"\\', null, 'null', '', ' x']), (2, '-0', null, '{}'), (3, '-Infinity', null, '{a}')");
      duckDb.execute(table.formatted("t") + "; create view src as from t");

      assertThat(load(postgres, duckDb)).isEqualTo("success");
      assertThat(load(duckDb, postgres)).isEqualTo("success");
      assertThat(postgres.rows("select t::text from t order by id"))
          .isEqualTo(postgres.rows("select src::text from src order by id"));
    }
  }

  @Test
  void duckDbTakesTheEndsOfTime() {
    String table = "create table %s (id int primary key, d date, l timestamp, z timestamptz)";
    try (TestDatabase postgres = TestDatabase.postgresql();
        TestDatabase duckDb = TestDatabase.duckdb()) {
      postgres.execute(table.formatted("src"));
      postgres.execute(
          """
          insert into src values (1, 'infinity', 'infinity', '-infinity'), (2, '-infinity', '-infinity', 'infinity'),
            (3, '12345-01-02', '12345-01-02 03:04:05.67', '12345-01-02 03:04:05.678901+00')""");
      duckDb.execute(table.formatted("t"));

      assertThat(load(postgres, duckDb)).isEqualTo("success");
      String texts = "select d::text, l::text, z::text from %s order by id";
      assertThat(duckDb.rows(texts.formatted("t")))
          .isEqualTo(postgres.rows(texts.formatted("src")));
    }
  }

  @Test
  void mariaDbRejectsWhatItCannotHold() {
    try (TestDatabase source = TestDatabase.postgresql();
        TestDatabase target = TestDatabase.mariadb()) {
      source.execute(
          "create table src (id int, f float8, m money); insert into src values (1, 'NaN', 0), (2, 'Infinity', 0), (3, '-0', 0), (4, 0, 1234.5)");
      target.execute("create table t (id int primary key, f double, m decimal(9,2))");

      assertThat(load(source, target)).isEqualTo("warning");
      assertThat(target.rows("select id, concat(f), m from t order by id"))
          .containsExactly("4|0|1234.50");

      source.execute("delete from src where id <> 3");
      for (String exact : List.of("int", "decimal(9,0)")) {
        target.execute("drop table t");
        target.execute("create table t (id int primary key, f %s)".formatted(exact));
        assertThat(load(source, target)).isEqualTo("success");
        assertThat(target.rows("select id, f from t")).containsExactly("3|0");
      }
    }
  }

  private String load(TestDatabase source, TestDatabase target) {
    try (LoadFixture sluice =
        new LoadFixture(target, folder, "other: " + source.connectionYaml())) {
      sluice.step(ALL_OF_SRC);
      return sluice.run().status().label();
    }
  }
}
