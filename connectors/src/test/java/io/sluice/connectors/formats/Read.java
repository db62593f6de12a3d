package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Reads bytes as a source with these options does. A row is shown as its line and its values
 * between bars, with {@code ~} for null, or else as {@code !} and why it is malformed.
 */
record Read(String name, SourceFile file, String options, Set<String> expected) {
  static Read of(String name, byte[] bytes, String options) {
    return new Read(name, SourceFile.of(name, bytes), options, Set.of());
  }

  static Read of(String name, String text, String options) {
    return of(name, text.getBytes(UTF_8), options);
  }

  Read expecting(String... columns) {
    return new Read(name, file, options, Set.of(columns));
  }

  FileFormats formats() {
    String mapping =
        "steps: [{name: s, target: t, source: {file: '%s', %s}}]".formatted(name, options);
    LoadStep step = (LoadStep) MappingReader.read("m", mapping).steps().get(0);
    return FileFormats.builtIn((Source.File) step.source());
  }

  Map<SourceFile, FileTable> tables() {
    return formats().describe(file, expected);
  }

  List<String> columns() {
    return tables().values().iterator().next().names();
  }

  List<String> guesses() {
    return tables().values().iterator().next().guesses().stream().map(Guess::text).toList();
  }

  List<String> rows() {
    return rows(tables());
  }

  static List<String> rows(Map<SourceFile, FileTable> tables) {
    List<String> rows = new ArrayList<>();
    tables.forEach(
        (part, table) -> {
          try (FileRecords records = table.opener().open()) {
            while (records.next()) {
              StringJoiner row = new StringJoiner("|");
              for (int field = 0; field < table.names().size(); field++) {
                row.add(Objects.requireNonNullElse(records.value(field), "~"));
              }
              String fault = records.malformed();
              rows.add(records.line() + ": " + (fault == null ? row : "!" + fault));
            }
          } catch (IOException e) {
            throw part.unreadable(e);
          }
        });
    return rows;
  }

  /** The rows without their lines. */
  List<String> values() {
    return rows().stream().map(row -> row.substring(row.indexOf(' ') + 1)).toList();
  }

  String fault() {
    SluiceException fault = catchThrowableOfType(SluiceException.class, this::rows);
    assertThat(fault).as("a fault of the file or the options").isNotNull();
    return fault.getMessage();
  }
}
