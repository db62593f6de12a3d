package io.sluice.connectors.parquet;

import io.sluice.connectors.parquet.ParquetFile.Field;
import io.sluice.core.database.TextCursor;
import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. A row's line is its number. */
final class ParquetRecords implements FileRecords {
  private final SourceFile file;
  private final ParquetFile parquet;
  private final List<Field> fields;
  private final @Nullable String[] values;
  private final boolean[] decoded;

  private @Nullable TextCursor rows;
  private long promised;
  private long number;
  private @Nullable String fault;

  ParquetRecords(SourceFile file, List<Field> fields, Set<Integer> unmarkedText)
      throws IOException {
    this.decoded = new boolean[fields.size()];
    unmarkedText.forEach(field -> decoded[field] = true);
    this.file = file;
    this.parquet = new ParquetFile(file);
    this.fields = fields;
    this.values = new String[fields.size()];
  }

  @Override
  public boolean next() throws IOException {
    try {
      if (rows == null) {
        promised = parquet.rowCount();
        rows = parquet.rows(fields);
      }
      List<@Nullable String> row = rows.next();
      if (row == null) {
        // A streamed result can simply end where it meets a damaged page.
        if (number != promised) {
          throw new IOException("only " + number + " of its " + promised + " rows can be read");
        }
        return false;
      }
      number++;
      read(row);
      return true;
    } catch (SQLException e) {
      throw ParquetFile.failure(e);
    }
  }

  private void read(List<@Nullable String> row) {
    long characters = 0;
    fault = null;
    for (int field = 0; field < values.length; field++) {
      String value = row.get(field);
      if (value != null && decoded[field]) {
        value = text(value, field);
      }
      values[field] = value;
      if (value != null) {
        characters += value.length();
        fault = StorableText.isStorable(value) ? fault : StorableText.FAULT;
      }
      if (characters > FileLimits.ROW_CHARACTERS) {
        throw FileLimits.rowTooLong(file, number);
      }
    }
  }

  /** Bytes that are no text stay as they are, in hexadecimal, and their row is malformed. */
  private String text(String hexadecimal, int field) {
    byte[] bytes = HexFormat.of().parseHex(hexadecimal, "\\x".length(), hexadecimal.length());
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      fault = "the bytes in " + fields.get(field).name() + " are not UTF-8 text";
      return hexadecimal;
    }
  }

  @Override
  public void readAsBytes(int field) {
    decoded[field] = false;
  }

  @Override
  public @Nullable String value(int field) {
    return values[field];
  }

  @Override
  public boolean isTyped(int field) {
    return !fields.get(field).isText() && !decoded[field];
  }

  @Override
  public boolean isString(int field) {
    return fields.get(field).isString();
  }

  @Override
  public @Nullable String malformed() {
    return fault == null
        ? null
        : Arrays.stream(values)
            .map(value -> Objects.toString(value, ""))
            .collect(Collectors.joining(",", fault + ": ", ""));
  }

  @Override
  public long line() {
    return number;
  }

  @Override
  public void close() throws IOException {
    parquet.close();
  }
}
