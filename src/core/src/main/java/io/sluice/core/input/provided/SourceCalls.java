package io.sluice.core.input.provided;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.source.SourceRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;

/** What one execution of a step asks of a provided source, and tells it. */
public record SourceCalls(ProvidedSource provided, Execution execution) {
  /**
   * What a read gave.
   *
   * @param rows empty if there are neither rows nor columns
   * @param position the one after them
   */
  public record Fetched(Optional<SourceFile> rows, Optional<String> position) {}

  @FunctionalInterface
  private interface Call<T> {
    T make() throws IOException;
  }

  /** Reads all rows after a position, into a file that lasts as long as the job. */
  public Fetched fetch(Optional<String> position) {
    RowSource reader = bound();
    SourceRequest request = provided.request(position, execution.run().request().mode().isDry());
    return calling(
        () -> {
          Spool spool =
              new Spool(
                  provided.name(),
                  execution.documents().temporaryFile(),
                  FileFormats.of(provided.project().folder(), provided.source().values()),
                  execution.attempt().cancellation());
          Optional<String> reached;
          try (spool) {
            reader.columns(request).forEach(spool::field);
            reached = reader.read(request, spool);
          }
          return new Fetched(spool.file(), reached.or(() -> position));
        });
  }

  /** Lets it get ready to be fetched. No transaction may be open. */
  public void prepare() {
    if (bound() instanceof StepBoundSource own) {
      own.beforeRead(provided.request(Optional.empty(), execution.run().request().mode().isDry()));
    }
  }

  /** The position that is to be stored, in the transaction that ends the load. */
  public Optional<String> commit(Session session, Optional<String> reached) {
    if (bound() instanceof StepBoundSource own) {
      own.commit(session, provided.request(reached, /* dryRun= */ false));
      return Optional.empty();
    }
    return reached;
  }

  /** Tells it that a position has committed. */
  public void afterCommit(String position) {
    calling(
        () -> {
          bound().afterCommit(provided.request(Optional.of(position), /* dryRun= */ false));
          return true;
        });
  }

  private RowSource bound() {
    return provided.kind() instanceof StepBoundSource unbound
        ? unbound.boundTo(execution)
        : provided.kind();
  }

  private <T> T calling(Call<T> call) {
    try {
      return call.make();
    } catch (IOException | UncheckedIOException e) {
      String message =
          "Cannot read %s: %s"
              .formatted(
                  provided.name(),
                  Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
      throw provided
          .project()
          .folder()
          .serviceOf(provided.source())
          .map(service -> service.fault(SluiceException.Kind.TRANSIENT, message))
          .orElseGet(() -> new SluiceException(SluiceException.Kind.TRANSIENT, message, e));
    }
  }
}
