package io.sluice.connectors.export;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.sluice.core.database.SqlType;
import io.sluice.core.export.ExportFormat;
import io.sluice.core.mapping.FileTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * RFC 4180 in UTF-8. Text is in quotes, which tells the empty string from null and keeps spaces.
 */
public final class CsvExport implements ExportFormat {
  @Override
  public FileTarget.Format format() {
    return FileTarget.Format.CSV;
  }

  @Override
  public Rows open(Path file, List<Field> fields, FileTarget target) throws IOException {
    QuoteStrategy texts =
        new QuoteStrategy() {
          @Override
          public boolean quoteEmpty(int line, int field) {
            return true;
          }

          @Override
          public boolean quoteValue(int line, int field, String value) {
            return line > 1 && fields.get(field).type().kind() == SqlType.Kind.TEXT;
          }
        };
    CsvWriter csv =
        CsvWriter.builder().fieldSeparator(target.delimiter()).quoteStrategy(texts).build(file);
    csv.writeRecord(fields.stream().map(Field::name).toList());
    return new Rows() {
      @Override
      public void add(List<@Nullable String> values) {
        csv.writeRecord(values);
      }

      @Override
      public void finish() throws IOException {
        csv.flush();
      }

      @Override
      public void close() throws IOException {
        csv.close();
      }
    };
  }
}
