package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import java.nio.file.Path;

/** Where the contents of Camunda's documents come from. */
@FunctionalInterface
public interface DocumentStore {
  /** For loads that run without an engine. */
  DocumentStore NONE =
      (document, file, cancellation) -> {
        throw SluiceException.failed(
            "%s is a Camunda document, and there is no engine to fetch it from"
                .formatted(document.fileName()));
      };

  /**
   * Writes the whole content to a new file.
   *
   * @throws SluiceException FAILED if there is no such document, TRANSIENT if it did not arrive
   *     whole
   */
  void fetch(DocumentReference document, Path file, Cancellation cancellation);
}
