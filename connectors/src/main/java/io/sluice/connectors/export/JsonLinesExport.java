package io.sluice.connectors.export;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.core.database.SqlType;
import io.sluice.core.export.ExportFormat;
import io.sluice.core.mapping.FileTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One object on each line, with every key. Numbers keep all their digits. */
public final class JsonLinesExport implements ExportFormat {
  /** JSON has no NaN or infinity, so those are strings. */
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

  @Override
  public FileTarget.Format format() {
    return FileTarget.Format.JSON_LINES;
  }

  @Override
  public Rows open(Path file, List<Field> fields, FileTarget target) throws IOException {
    JsonGenerator json =
        new JsonFactory()
            .setRootValueSeparator("")
            .createGenerator(file.toFile(), JsonEncoding.UTF8);
    return new Rows() {
      @Override
      public void add(List<@Nullable String> values) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < fields.size(); i++) {
          json.writeFieldName(fields.get(i).name());
          write(json, fields.get(i), values.get(i));
        }
        json.writeEndObject();
        json.writeRaw('\n');
      }

      @Override
      public void finish() throws IOException {
        json.flush();
      }

      @Override
      public void close() throws IOException {
        json.close();
      }
    };
  }

  private static void write(JsonGenerator json, Field field, @Nullable String value)
      throws IOException {
    SqlType.Kind kind = field.type().kind();
    if (value == null) {
      json.writeNull();
    } else if (field.isJson()) {
      // In a document, line ends can stand only between its tokens.
      json.writeRawValue(value.replace('\n', ' ').replace('\r', ' '));
    } else if (kind == SqlType.Kind.BOOLEAN
        || (kind.isNumber() && NUMBER.matcher(value).matches())) {
      json.writeRawValue(value);
    } else {
      json.writeString(IsoText.of(value, field.type()));
    }
  }
}
