package io.sluice.workers.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.workers.testing.TestProject;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the caller who waits for a run is told meanwhile. */
class ProgressTest {
  @Test
  @Timeout(120)
  void aRunThatTakesAWhileShowsTheStepAtWork() throws Exception {
    try (TestProject project = new TestProject(TestDatabase.postgresql());
        Connection blocker = project.database().connect()) {
      project.mapping(
          "m",
          "steps: [{name: slow, sql: 'do $$ begin perform pg_advisory_xact_lock(17); end $$'}]");
      execute(blocker, "select pg_advisory_lock(17)");
      Sluice sluice = project.sluice();

      RunResult result =
          sluice.await(
              sluice.start("m", RunOptions.DEFAULT),
              progress -> {
                if (progress.result().step("slow").status() == Status.RUNNING) {
                  execute(blocker, "select pg_advisory_unlock_all()");
                }
              });

      assertThat(result.status()).isEqualTo(Status.SUCCESS);
    }
  }

  private static void execute(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
