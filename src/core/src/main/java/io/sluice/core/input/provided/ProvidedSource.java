package io.sluice.core.input.provided;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A mapping's source of a kind that a {@link RowSource} brings. Its rows arrive as one file. */
public record ProvidedSource(Project project, Source.Provided source, Parameters given) {
  private static final Pattern PARAMETER = Pattern.compile(":([A-Za-z_]\\w*)");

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

  /** Such as {@code queue orders}. */
  public String name() {
    String key = kind().key();
    Value value = source.written().required(key);
    return value.isMap() || value.isList() ? key : key + " " + value.raw();
  }

  public boolean hasPosition() {
    return kind().hasPosition(source.written());
  }

  public boolean isRepeatable() {
    return kind().isRepeatable(source.written());
  }

  /** All that the mapping says about which rows it has, in whatever order it says so. */
  public String definition() {
    Map<String, Object> keys = new TreeMap<>();
    Stream.concat(Stream.of(kind().key(), "connection"), kind().options().stream())
        .forEach(
            key -> source.written().find(key).ifPresent(value -> keys.put(key, value.content())));
    return Json.write(keys);
  }

  /** The values of the parameters that it names. */
  public Map<String, String> parameters() {
    Map<String, String> values = new TreeMap<>();
    PARAMETER
        .matcher(definition())
        .results()
        .map(found -> found.group(1))
        .forEach(
            name ->
                Optional.ofNullable(given.values().get(name))
                    .map(ParameterValue::text)
                    .ifPresent(text -> values.put(name, text)));
    return values;
  }

  /** A file that has its columns. It reads no rows. */
  public SourceFile header() {
    List<String> columns = kind().columns(request(Optional.empty(), /* dryRun= */ true));
    SluiceException unread =
        SluiceException.failed(
            "The columns of %s are known only once a run has read it".formatted(name()));
    if (columns.isEmpty()) {
      throw unread;
    }
    return Spool.fileOf(
        name(),
        new FileTable(
            columns,
            FileTable.Habit.DECIMAL_POINT,
            () -> {
              throw unread;
            }));
  }

  /** Reads all rows after a position, into a file that lasts as long as the job. */
  public Fetched fetch(Execution execution, Optional<String> position) {
    RowSource reader = boundTo(execution);
    SourceRequest request = request(position, execution.run().request().mode().isDry());
    return calling(
        () -> {
          Spool spool =
              new Spool(
                  name(),
                  execution.documents().temporaryFile(),
                  FileFormats.of(project.folder(), source.values()),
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
  public void prepare(Execution execution) {
    if (boundTo(execution) instanceof StepBoundSource own) {
      own.beforeRead(request(Optional.empty(), execution.run().request().mode().isDry()));
    }
  }

  /** The position that is to be stored, in the transaction that ends the load. */
  public Optional<String> commit(Session session, Execution execution, Optional<String> reached) {
    if (boundTo(execution) instanceof StepBoundSource own) {
      own.commit(session, request(reached, /* dryRun= */ false));
      return Optional.empty();
    }
    return reached;
  }

  /** Tells it that a position has committed. */
  public void afterCommit(Execution execution, String position) {
    calling(
        () -> {
          boundTo(execution).afterCommit(request(Optional.of(position), /* dryRun= */ false));
          return true;
        });
  }

  private RowSource kind() {
    return project.folder().kindOf(source);
  }

  private RowSource boundTo(Execution execution) {
    return kind() instanceof StepBoundSource unbound ? unbound.boundTo(execution) : kind();
  }

  private SourceRequest request(Optional<String> position, boolean dryRun) {
    return new SourceRequest(
        source.written(),
        project.folder().serviceOf(source),
        parameters(),
        position,
        dryRun,
        project.folder().path());
  }

  private <T> T calling(Call<T> call) {
    try {
      return call.make();
    } catch (IOException | UncheckedIOException e) {
      String message =
          "Cannot read %s: %s"
              .formatted(
                  name(), Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
      throw project
          .folder()
          .serviceOf(source)
          .map(service -> service.fault(SluiceException.Kind.TRANSIENT, message))
          .orElseGet(() -> new SluiceException(SluiceException.Kind.TRANSIENT, message, e));
    }
  }
}
