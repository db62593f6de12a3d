package io.sluice.core.position;

import io.sluice.core.database.Session;
import java.util.Optional;
import java.util.function.Function;

/** The database that a step reads, as far as Sluice can ask it about itself. */
public interface SourceDatabase {

  /** One that has only a driver, or that the run does not read. */
  SourceDatabase SILENT =
      new SourceDatabase() {
        @Override
        public <T> Optional<T> ask(Function<Session, Optional<T>> question) {
          return Optional.empty();
        }
      };

  /** The answer, if it gives one. */
  <T> Optional<T> ask(Function<Session, Optional<T>> question);
}
