package io.sluice.core.input.values;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sluice.core.Json;
import java.io.IOException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Respells an array as JSON, with each element converted. It reads JSON, and the databases' own
 * {@code {a,"b,c"}} and {@code [a, 'b,c']}.
 */
final class ArrayText {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final int DEEPEST = 16;

  private final String text;
  private final Element element;
  private boolean misfit;
  private int position;

  /** Converts an element; null where it does not fit. */
  interface Element {
    @Nullable String convert(String value, boolean quoted);
  }

  private ArrayText(String text, Element element) {
    this.text = text;
    this.element = element;
  }

  /** Null where an element does not fit. Text in no known spelling is left for the database. */
  static @Nullable String asJson(String text, Element element) {
    ArrayText array = new ArrayText(text.strip(), element);
    String json = array.text.startsWith("[") ? array.json() : null;
    if (json == null) {
      array.misfit = false;
      json = array.literal(0);
      if (json == null || array.position < array.text.length()) {
        return text;
      }
    }
    return array.misfit ? null : json;
  }

  private @Nullable String json() {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      String array = json(parser);
      return parser.nextToken() == null ? array : null;
    } catch (IOException notJson) {
      return null;
    }
  }

  private String json(JsonParser parser) throws IOException {
    StringJoiner array = new StringJoiner(",", "[", "]");
    for (JsonToken token; (token = parser.nextToken()) != JsonToken.END_ARRAY; ) {
      switch (token) {
        case START_ARRAY -> array.add(json(parser));
        case START_OBJECT -> {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          int end = (int) parser.skipChildren().currentTokenLocation().getCharOffset() + 1;
          array.add(text.substring(start, end));
        }
        case VALUE_NULL -> array.add("null");
        default -> array.add(converted(parser.getText(), token == JsonToken.VALUE_STRING));
      }
    }
    return array.toString();
  }

  /** The array that starts here, in a database's spelling; null if there is none. */
  private @Nullable String literal(int depth) {
    boolean braces = text.startsWith("{");
    if (depth > DEEPEST || !take(braces ? '{' : '[')) {
      return null;
    }
    char close = braces ? '}' : ']';
    StringJoiner array = new StringJoiner(",", "[", "]");
    if (take(close)) {
      return array.toString();
    }
    do {
      String item = isAt(text.charAt(0)) ? literal(depth + 1) : item(braces ? '"' : '\'', close);
      if (item == null) {
        return null;
      }
      array.add(item);
    } while (take(','));
    return take(close) ? array.toString() : null;
  }

  private @Nullable String item(char quote, char close) {
    boolean quoted = take(quote);
    StringBuilder value = new StringBuilder();
    for (; position < text.length(); position++) {
      char next = text.charAt(position);
      if (quoted && next == quote) {
        position++;
        return converted(value.toString(), true);
      } else if (!quoted && (next == ',' || next == close)) {
        String bare = value.toString().trim();
        return bare.isEmpty()
            ? null
            : bare.equalsIgnoreCase("null") ? "null" : converted(bare, false);
      } else if (!quoted && "{\"\\".indexOf(next) >= 0) {
        return null;
      }
      value.append(next == '\\' && position + 1 < text.length() ? text.charAt(++position) : next);
    }
    return null;
  }

  private boolean isAt(char symbol) {
    while (position < text.length() && text.charAt(position) == ' ') {
      position++;
    }
    return position < text.length() && text.charAt(position) == symbol;
  }

  private boolean take(char symbol) {
    boolean found = isAt(symbol);
    position += found ? 1 : 0;
    return found;
  }

  private String converted(String value, boolean quoted) {
    String converted = element.convert(value, quoted);
    misfit |= converted == null;
    return Json.write(converted);
  }
}
