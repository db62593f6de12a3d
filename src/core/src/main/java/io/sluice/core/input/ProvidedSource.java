package io.sluice.core.input;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Parameters;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.sql.ParameterValue;
import io.sluice.spi.source.FileContent;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Value;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A mapping's source of a kind that a {@link RowSource} brings. Its rows arrive as one file. */
public record ProvidedSource(Project project, Source.Provided source, Parameters given) {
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
    if (keys.get("watermark") instanceof Map<?, ?> watermark) {
      Map<?, ?> rest = new TreeMap<>(watermark);
      rest.remove("per");
      keys.put("watermark", rest);
    }
    return Json.write(keys);
  }

  /** The values of the parameters that it names. */
  public Map<String, String> parameters() {
    Map<String, String> values = new TreeMap<>();
    source
        .parameterNames()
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
    return fileOf(
        name(),
        new FileTable(
            columns,
            FileTable.Habit.DECIMAL_POINT,
            () -> {
              throw unread;
            }));
  }

  public RowSource kind() {
    return project.folder().kindOf(source);
  }

  public SourceRequest request(Optional<String> position, boolean dryRun) {
    return new SourceRequest(
        source.written(),
        project.folder().serviceOf(source),
        parameters(),
        position,
        dryRun,
        project.folder().path());
  }

  /** A table of these columns, as a file that needs no format. */
  public static SourceFile fileOf(String name, FileTable table) {
    FileContent content =
        new FileContent() {
          @Override
          public InputStream open() {
            return InputStream.nullInputStream();
          }

          @Override
          public Optional<FileTable> table() {
            return Optional.of(table);
          }
        };
    return SourceFile.of(name, content, 0);
  }
}
