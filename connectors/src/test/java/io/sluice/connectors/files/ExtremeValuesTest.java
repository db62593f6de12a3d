package io.sluice.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.values.StoredValues;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** One converted value that a bulk path refused would fail a whole load. */
class ExtremeValuesTest extends FileTestBase {
  private static final List<String> NUMBERS =
      List.of(
          "-0",
          "-32768",
          "9223372036854775807",
          "-9223372036854775808",
          "9999999.994",
          "9999999.995",
          "1e-7",
          "1e38",
          "3.4028235e38",
          "-3.4028235e38",
          "1.4e-45",
          "4.9e-324",
          "1.7976931348623157e308",
          "1e999",
          "0." + "0".repeat(27) + "1",
          "9".repeat(400),
          "NaN");

  private static final List<String> MOMENTS =
      List.of(
          "0001-01-01",
          "0001-01-01 00:00-01",
          "0001-01-01 00:00+01",
          "1582-10-10",
          "1969-12-31",
          "9999-12-31 23:59:59.999999999",
          "2024-03-31 02:30:00",
          "23:59:59.999999999",
          "24:00:00",
          "0:00",
          "infinity");

  private static final Map<String, List<String>> VALUES =
      Map.of(
          "smallint", NUMBERS,
          "bigint", NUMBERS,
          "decimal(9,2)", NUMBERS,
          "real", NUMBERS,
          "double precision", NUMBERS,
          "date", MOMENTS,
          "time", MOMENTS,
          "timestamp", MOMENTS,
          "timestamptz", MOMENTS,
          "varchar(2)", List.of("", "\\.", "ab  ", "\ud83d\ude00\uffff", "\0"));

  @Test
  void postgresqlTakesWhateverConverts() {
    loadAll(TestDatabase.postgresql());
  }

  @Test
  void duckDbTakesWhateverConverts() {
    loadAll(TestDatabase.duckdb());
  }

  @Test
  void mariaDbTakesWhateverConverts() {
    loadAll(TestDatabase.mariadb());
  }

  private void loadAll(TestDatabase server) {
    write("sluice.yaml", "connections: {dw: " + server.connectionYaml() + "}");
    try (server;
        Project project = new Project(ProjectFolder.open(folder), name -> Optional.empty())) {
      Database database = project.prepared("dw");
      VALUES.forEach((type, texts) -> database.write(session -> load(session, type, texts)));
    }
  }

  private static void load(Session session, String typeName, List<String> texts) {
    SqlType type = session.dialect().conversions().type(session, typeName).orElseThrow();
    List<String> converted =
        texts.stream()
            .map(text -> StoredValues.convert(text, type))
            .filter(Objects::nonNull)
            .toList();
    TableName table = session.database().workTable("extremes");
    List<Column> columns = List.of(new Column("v", type));
    session.dialect().workspace().drop(session, table);
    session.dialect().workspace().create(session, table, columns, Durability.FAST);
    try (BulkLoader.Load load = session.dialect().bulkLoader().open(session, table, columns)) {
      converted.forEach(value -> load.add(new String[] {value}));
      load.finish();
    }
    assertThat(session.number("select count(v) from " + session.database().work("extremes")))
        .as(typeName)
        .isPositive()
        .isEqualTo(converted.size());
  }
}
