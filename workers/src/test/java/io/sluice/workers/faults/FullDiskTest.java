package io.sluice.workers.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.conformance.Subject;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import java.io.IOException;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB would abort this process at these commits. */
@EnabledIfSystemProperty(named = "sluice.faults.mount", matches = "true")
class FullDiskTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from sale; insert into sale values (1, 'new')",
        "update sale set code = 'new'"
      })
  void aRowIsReplacedOnceThereIsRoom(String replacement) throws IOException {
    try (Disk disk = new Disk(true);
        Subject subject = new Subject(TestDatabase.duckdb(disk.folder().resolve("dw.duckdb")))) {
      Database database = subject.database();
      database.write(
          session ->
              session.execute(
                  """
                  create table sale (id integer primary key, code text unique);
                  insert into sale values (1, 'old')"""));
      // The log's last page would have room for a small commit.
      subject.outside().execute("checkpoint");
      disk.fill();

      assertThatThrownBy(() -> database.write(session -> session.execute(replacement)))
          .hasMessageContainingAll("No space left", "dw.duckdb")
          .isInstanceOfSatisfying(
              SluiceException.class,
              failure -> assertThat(failure.kind()).isEqualTo(SluiceException.Kind.TRANSIENT));
      assertThat(subject.outside().rows("select * from sale")).containsExactly("1|old");

      disk.free();
      database.write(session -> session.execute(replacement));
      assertThat(subject.outside().rows("select * from sale")).containsExactly("1|new");
    }
  }
}
