package io.sluice.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the command line says of a run that has failed or waits for a review, and what it logs. */
@Timeout(120)
class AfterwardsTest {
  @TempDir Path folder;

  @Test
  void aReviewIsCompletedAndAFailedRunResumedAndTheLogHasNoValues() {
    // MariaDB's driver logs each refusal by itself.
    try (TestDatabase database = TestDatabase.mariadb()) {
      database.execute("create table t (n int)");
      database.execute("create table words (word varchar(9) primary key)");
      database.execute("insert into words values ('MARKED')");
      Shell shell =
          new Shell(folder)
              .write("sluice.yaml", "connections: {dw: %s}".formatted(database.connectionYaml()))
              .write("a.csv", "n\n1\nMARKED\n")
              .write(
                  "mappings/m.yaml",
                  """
                  steps:
                    - {name: a, source: {file: a.csv}, target: t, errors: {review: true}}
                    - {name: b, sql: insert into words select word from words}
                  """);

      Shell.Result waiting = shell.sluice("run", "m");
      assertThat(waiting.status()).isEqualTo(3);
      assertThat(waiting.out())
          .contains("waits for a review of 1 bad row", "sluice reviews replay");
      assertThat(shell.sluice("reviews", "list", "--json").json().at("/0/reasons/0/kind").asText())
          .isEqualTo("type");

      Shell.Result failed = shell.sluice("reviews", "discard", "m");
      assertThat(failed.status()).isEqualTo(1);
      assertThat(failed.out()).contains("MARKED", "sluice resume");

      database.execute("delete from words");
      assertThat(shell.sluice("resume", "m", "--json").json().at("/steps/0/filtered").asInt())
          .isEqualTo(1);
      assertThat(database.rows("select n from t")).containsExactly("1");
      assertThat(folder.resolve(".sluice/sluice.log"))
          .content()
          .doesNotContain("MARKED", "HikariPool");
    }
  }
}
