package io.sluice.core.export;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.mapping.FileTarget;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A kind of file that can be a step's target. Implementations are found by {@code ServiceLoader}.
 */
public interface ExportFormat {
  /** A column of the file; {@code isJson} if it holds JSON documents. */
  record Field(String name, SqlType type, boolean isJson) {}

  /** Takes the rows in their order. Its memory does not grow with their number. */
  interface Rows extends Closeable {
    /** Adds a row of {@linkplain SqlType.Kind canonical texts}. */
    void add(List<@Nullable String> values) throws IOException;

    /** Completes the file. */
    void finish() throws IOException;
  }

  FileTarget.Format format();

  /** Starts a file, beside which it may keep others whose names begin alike. */
  Rows open(Path file, List<Field> fields, FileTarget target) throws IOException;

  static ExportFormat of(FileTarget target) {
    return ServiceLoader.load(ExportFormat.class, ExportFormat.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .filter(format -> format.format() == target.format())
        .findFirst()
        .orElseThrow(
            () ->
                SluiceException.failed(
                    "Nothing writes " + target.path() + ". Is sluice-connectors installed?"));
  }
}
