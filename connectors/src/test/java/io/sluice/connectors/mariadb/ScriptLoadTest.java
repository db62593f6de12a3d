package io.sluice.connectors.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.conformance.Subject;
import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Column;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.rows.RowLoader;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MySQL's bulk load, under settings of the driver that bear on its scripts. */
@OnMySql
class ScriptLoadTest {
  private static final int ROWS = 3_000;

  @ParameterizedTest
  @CsvSource({
    "maxAllowedPacket, 4194304, 漢",
    "maxAllowedPacket, 4194304, \\",
    "useServerPrepStmts, true, 漢"
  })
  void loadsEveryRow(String setting, String value, String letter) {
    TestDatabase mysql = TestDatabase.mysql();
    Properties settings = mysql.credentials();
    settings.setProperty(setting, value);
    try (Subject subject = new Subject(mysql, settings).withWorkSchema()) {
      List<Column> columns = List.of(new Column("t", subject.conversions().text()));
      TableName table = subject.database().workTable("texts");
      String[] row = {letter.repeat(1_000)};

      subject
          .database()
          .write(
              session -> {
                subject.dialect().workspace().create(session, table, columns, Durability.FAST);
                new RowLoader(session, table, columns)
                    .load(
                        sink -> {
                          for (int i = 0; i < ROWS; i++) {
                            sink.add(row);
                          }
                        });
              });

      assertThat(subject.texts("select t from " + subject.syntax().table(table)))
          .hasSize(ROWS)
          .containsOnly(row[0]);
    }
  }
}
