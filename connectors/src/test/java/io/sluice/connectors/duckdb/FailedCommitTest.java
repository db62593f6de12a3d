package io.sluice.connectors.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.conformance.Subject;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @Test
  void onceTheConnectionThatKeptTheFileOpenHasClosed() throws SQLException {
    try (Subject subject = new Subject(file())) {
      try (Connection unused = file().connect()) {
        failToCommit(subject);
        subject.database().read(session -> session.number("select count(*) from sale"));
      }

      assertIsOpenedAgain(subject);
      loadAfterALargeWrite(subject);
    }

    assertAllRowsAreThere();
  }

  @ParameterizedTest
  @ValueSource(strings = {"use warehouse", "attach ':memory:' as elsewhere; use elsewhere"})
  void whenAScriptsOwnCommitFailed(String use) {
    try (Subject subject = new Subject(file())) {
      createTables(subject);
      assertThatThrownBy(
              () ->
                  subject
                      .database()
                      .withoutTransaction(
                          new Cancellation(),
                          session -> {
                            session.atEnd(() -> session.dialect().workspace().reset(session));
                            session.execute("begin");
                            writeWhatCannotCommit(subject, session);
                            session.execute(use);
                            return session.execute("commit");
                          }))
          .hasMessageContaining("Failed to commit");

      assertIsOpenedAgain(subject);
      loadAfterALargeWrite(subject);
    }

    assertAllRowsAreThere();
  }

  @ParameterizedTest
  @ValueSource(strings = {"checkpoint", "force checkpoint", "call checkpoint()"})
  void whenSomeoneAsksForACheckpointMeanwhile(String checkpoint) throws SQLException {
    try (Subject subject = new Subject(file())) {
      try (Connection own = file().connect();
          Statement statement = own.createStatement()) {
        failToCommit(subject);
        subject.database().write(session -> session.execute("insert into other values (3, '')"));

        assertThatThrownBy(() -> statement.execute(checkpoint)).hasMessageContaining("aborted");
      }
      subject.database().write(session -> session.execute(INSERT));
    }

    assertAllRowsAreThere();
    assertThat(file().rows("select id from other order by id")).containsExactly("1", "3");
  }

  @Test
  void afterADatabaseThatWasNeverUsedHasClosed() {
    new Subject(file()).close();

    try (Subject subject = new Subject(file())) {
      failToCommit(subject);

      assertIsOpenedAgain(subject);
      loadAfterALargeWrite(subject);
    }

    assertAllRowsAreThere();
  }

  /** Once no rows vanish here, DuckDB is mended and {@link FailedCommits} can go. */
  @Test
  void inACopyOfAFileThatAnotherProgramsFailedCommitHasDamaged() throws SQLException {
    try (Subject subject = new Subject(file());
        Connection other = file().connect();
        Statement statement = other.createStatement()) {
      createTables(subject);
      other.setAutoCommit(false);
      statement.execute(INSERT);
      statement.execute("update other set id = 2");
      file().execute("alter table other add column note text");
      assertThatThrownBy(other::commit).hasMessageContaining("Failed to commit");
    }
    Path export = folder.resolve("export");
    TestDatabase sound = TestDatabase.duckdb(folder.resolve("sound.duckdb"));

    file().execute("export database '%s' (format parquet)".formatted(export));
    sound.execute("import database '%s'".formatted(export));

    file().execute(INSERT);
    assertThat(file().rows("select id from sale")).containsExactly("1");
    sound.execute(INSERT);
    assertThat(sound.rows("select id from sale order by id"))
        .containsExactly("1", "10", "11", "12");
  }

  /** The pool closes its connections in the background, so the first may still meet one. */
  private static void assertIsOpenedAgain(Subject subject) {
    for (int tries = 0;
        tries < 100 && subject.database().dialect().workspace().awaitsReopening();
        tries++) {
      FailedCommits.letOthersClose();
      subject.database().read(session -> true);
    }
    subject
        .database()
        .withoutTransaction(new Cancellation(), session -> session.execute("checkpoint warehouse"));
  }

  private static void createTables(Subject subject) {
    subject
        .database()
        .write(
            session -> {
              session.execute("create table sale (id integer primary key)");
              session.execute("insert into sale values (1), (2)");
              session.execute("create table other as select 1 as id");
            });
    subject.database().write(session -> session.execute("delete from sale where id = 2"));
  }

  private static void failToCommit(Subject subject) {
    createTables(subject);
    assertThatThrownBy(
            () -> subject.database().write(session -> writeWhatCannotCommit(subject, session)))
        .hasMessageContaining("Failed to commit");
  }

  /** Like a full disk, a table that was altered meanwhile fails a commit after its rows are in. */
  private static void writeWhatCannotCommit(Subject subject, Session session) {
    session.execute(INSERT);
    session.execute("update other set id = 2");
    subject.outside().execute("alter table other add column note text");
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
