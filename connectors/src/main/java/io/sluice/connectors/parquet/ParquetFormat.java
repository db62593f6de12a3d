package io.sluice.connectors.parquet;

import io.sluice.connectors.parquet.ParquetFile.Field;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Apache Parquet. */
public final class ParquetFormat implements FileFormat {
  private static final int MOST_DIGITS = 38;
  private static final Pattern FLOAT =
      Pattern.compile("double|float|real", Pattern.CASE_INSENSITIVE);

  @Override
  public Set<String> extensions() {
    return Set.of(".parquet");
  }

  @Override
  public Set<String> options() {
    return Set.of();
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    try (ParquetFile parquet = new ParquetFile(file)) {
      List<Field> fields = parquet.fields();
      refuseWideDecimals(file, fields, parquet.decimalDigits(), options);
      Set<Integer> unmarkedText = new HashSet<>();
      List<Guess> guesses = new ArrayList<>();
      for (int field = 0; field < fields.size(); field++) {
        // Older writers do not mark text, so that it cannot be told from bytes but by looking.
        if (fields.get(field).isBytes() && parquet.holdsText(fields.get(field))) {
          unmarkedText.add(field);
          guesses.add(
              new Guess(
                  "types",
                  "the bytes in %s are text, except for a binary column"
                      .formatted(fields.get(field).name())));
        }
      }
      return new FileTable(
          fields.stream().map(field -> field.name().strip()).toList(),
          Habit.DECIMAL_POINT,
          /* grid= */ false,
          guesses,
          () -> new ParquetRecords(file, fields, unmarkedText));
    } catch (SQLException e) {
      throw ParquetFile.failure(e);
    }
  }

  /** DuckDB reads them as doubles, which a mapping can accept by saying so. */
  private static void refuseWideDecimals(
      SourceFile file, List<Field> fields, List<Integer> digits, FileOptions options) {
    for (int field = 0; field < fields.size(); field++) {
      String name = fields.get(field).name();
      String type = fields.get(field).type();
      boolean accepted =
          InputNames.find(options.types().entrySet(), Map.Entry::getKey, name)
              .filter(declared -> FLOAT.matcher(declared.getValue()).lookingAt())
              .isPresent();
      if (digits.get(field) > MOST_DIGITS && type.contains("DOUBLE") && !accepted) {
        throw file.fault(
            "the column %1$s has decimals of %2$d digits, and only those of up to %3$d can be read exactly. Write it as text or as a narrower decimal, or accept 15 digits with `types: {%1$s: double precision}`."
                .formatted(name, digits.get(field), MOST_DIGITS));
      }
    }
  }
}
