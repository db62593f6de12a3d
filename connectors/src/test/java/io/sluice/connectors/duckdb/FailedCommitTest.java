package io.sluice.connectors.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.conformance.Subject;
import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows that are loaded after a failed commit stay in a table that has deleted rows. */
class FailedCommitTest {
  private static final String INSERT = "insert into sale values (10), (11), (12)";

  /** Its log is larger than DuckDB lets one get before it makes a checkpoint. */
  private static final String LARGE_WRITE =
      "create table large as select repeat(md5(range::text), 20) as text from range(80000)";

  @TempDir Path folder;

  @Test
  void inTheNextProcess() {
    try (Subject subject = new Subject(file())) {
      failToCommit(subject);
    }

    file().execute(INSERT);

    assertAllRowsAreThere();
  }

  @Test
  void inTheSameProcessWhichMakesCheckpointsAgain() {
    try (Subject subject = new Subject(file())) {
      failToCommit(subject);
      loadAfterALargeWrite(subject);

      assertThat(folder.resolve("warehouse.duckdb.wal").toFile().length()).isLessThan(10_000);
    }

    assertAllRowsAreThere();
  }

  @Test
  void whileAnotherConnectionKeepsTheFileOpen() throws SQLException {
    try (Connection unused = file().connect();
        Subject subject = new Subject(file())) {
      failToCommit(subject);
      loadAfterALargeWrite(subject);
    }

    assertAllRowsAreThere();
  }

  /** Like a full disk, a table that was altered meanwhile fails a commit after its rows are in. */
  private void failToCommit(Subject subject) {
    subject
        .database()
        .write(
            session -> {
              session.execute("create table sale (id integer primary key)");
              session.execute("insert into sale values (1), (2)");
              session.execute("create table other as select 1 as id");
            });
    subject.database().write(session -> session.execute("delete from sale where id = 2"));
    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(
                        session -> {
                          session.execute(INSERT);
                          session.execute("update other set id = 2");
                          subject.outside().execute("alter table other add column note text");
                        }))
        .hasMessageContaining("Failed to commit");
  }

  private static void loadAfterALargeWrite(Subject subject) {
    subject.database().write(session -> session.execute(LARGE_WRITE));
    subject.database().write(session -> session.execute("insert into other values (3, '')"));
    subject.database().write(session -> session.execute(INSERT));
  }

  private void assertAllRowsAreThere() {
    assertThat(file().rows("select id from sale order by id"))
        .containsExactly("1", "10", "11", "12");
  }

  private TestDatabase file() {
    return TestDatabase.duckdb(folder.resolve("warehouse.duckdb"));
  }
}
