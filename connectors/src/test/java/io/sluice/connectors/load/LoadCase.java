package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Dialect;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.StepResult;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of loads on a new database. */
abstract class LoadCase {
  static final String FILE_TO_T = "source: {file: a.csv}, target: t";
  static final String UPSERT = FILE_TO_T + ", strategy: incremental_update";

  @TempDir Path folder;
  TestDatabase database;
  LoadFixture sluice;

  abstract TestDatabase newDatabase();

  @BeforeEach
  void open() {
    database = newDatabase();
    sluice = new LoadFixture(database, folder);
  }

  @AfterEach
  void close() {
    sluice.close();
    database.close();
  }

  void sql(String... statements) {
    Arrays.stream(statements).forEach(database::execute);
  }

  void assertRows(String query, String... rows) {
    assertThat(database.rows(query)).containsExactly(rows);
  }

  /** Asserts the status and every count that is not 0, as in {@code warning read=2 rejected=2}. */
  static void assertStep(StepResult result, String expected) {
    String counts =
        result.counts().byLabel().entrySet().stream()
            .filter(count -> count.getValue() != 0)
            .map(count -> " " + count)
            .collect(Collectors.joining());
    assertThat(result.status().label() + counts)
        .as(String.valueOf(result.message()))
        .isEqualTo(expected);
  }

  /** Asserts the open rows, each as its values and then its kinds of reason: {@code 1,two type}. */
  void assertErrors(String... expected) {
    assertThat(sluice.errors().stream().map(LoadCase::describe)).containsExactly(expected);
  }

  static String describe(ErrorRow row) {
    String values =
        row.values().values().stream()
            .map(value -> value == null ? "~" : value)
            .collect(Collectors.joining(","));
    String kinds =
        row.reasons().stream().map(Reason::kind).sorted().collect(Collectors.joining("+"));
    return values + " " + (kinds.isEmpty() ? row.state().label() : kinds);
  }

  boolean can(Dialect.Capability capability) {
    return sluice.project().database("dw").dialect().can(capability);
  }

  String work(String table) {
    return sluice.project().database("dw").work(table);
  }
}
