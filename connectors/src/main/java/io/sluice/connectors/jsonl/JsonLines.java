package io.sluice.connectors.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.connectors.text.TextLines;
import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a file that are not blank, each taken as one JSON object. */
final class JsonLines implements Closeable {
  /** Python writes NaN, which should be a fault of its value and not of the whole line. */
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private final SourceFile file;
  private final int skip;
  private final TextLines lines;
  private final List<Member> members = new ArrayList<>();
  private String text = "";
  private boolean isObject;

  /** A key with its value. Numbers, objects and arrays keep the text they have in the file. */
  record Member(String key, @Nullable String value, boolean isNumber, boolean isString) {}

  JsonLines(SourceFile file, FileOptions options) throws IOException {
    this.file = file;
    this.skip = options.skip();
    this.lines = TextLines.open(file, options.encoding());
  }

  boolean next() throws IOException {
    if (lines.number() == 0) {
      lines.skip(skip);
    }
    do {
      lines.startRecord();
      if (!lines.next()) {
        return false;
      }
      text = lines.recordText();
    } while (text.isBlank()
        || (text.length() == 1 && text.charAt(0) == TextLines.END_OF_FILE_MARK));
    members.clear();
    try (JsonParser parser = JSON.createParser(text)) {
      isObject = parser.nextToken() == JsonToken.START_OBJECT && readMembers(parser);
    } catch (JsonProcessingException e) {
      isObject = false;
    }
    return true;
  }

  private boolean readMembers(JsonParser parser) throws IOException {
    for (String key; (key = parser.nextFieldName()) != null; ) {
      if (members.size() == FileLimits.COLUMNS) {
        throw FileLimits.tooManyColumns(file);
      }
      JsonToken token = parser.nextToken();
      if (token.isStructStart()) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        int end = (int) parser.skipChildren().currentTokenLocation().getCharOffset() + 1;
        members.add(new Member(key, text.substring(start, end), false, false));
      } else {
        String value = token == JsonToken.VALUE_NULL ? null : parser.getText();
        members.add(new Member(key, value, token.isNumeric(), token == JsonToken.VALUE_STRING));
      }
    }
    return parser.nextToken() == null;
  }

  /** Whether the line is one object and nothing else. */
  boolean isObject() {
    return isObject;
  }

  /** The object's members or, on a broken line, those before the fault. */
  List<Member> members() {
    return members;
  }

  String text() {
    return text;
  }

  boolean lacksLineEnd() {
    return lines.lacksLineEnd();
  }

  long number() {
    return lines.number();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
