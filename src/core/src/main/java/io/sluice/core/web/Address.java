package io.sluice.core.web;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A path and query as a mapping writes them, with blanks: {@code :name} for a parameter, and in a
 * node <code>{name}</code> for a column. Whatever fills a blank stays one value.
 *
 * @param params further parts of the query, in which no character has a meaning for the URL
 */
public record Address(String path, Map<String, String> params, boolean takesColumns) {
  private static final String PARAMETER = "(?<![\\w:\"]):[A-Za-z_]\\w*";
  private static final Pattern PARAMETERS = Pattern.compile(PARAMETER);
  private static final Pattern COLUMNS_TOO = Pattern.compile(PARAMETER + "|\\{[^{}\":]+}");
  private static final Pattern BARE_LITERAL = Pattern.compile("[\\w.:+-]+");

  /** Says why a value cannot stand in its blank. */
  public static final class UnfitValueException extends Exception {
    private static final long serialVersionUID = 1L;

    public UnfitValueException(String message) {
      super(message);
    }
  }

  /** Reads the path under {@code key}, and {@code params}. */
  public static Address read(Section options, String key, boolean takesColumns) {
    Value path = options.required(key);
    if (path.text().matches("(?s)([A-Za-z]+:)?//.*")) {
      throw path.invalid("must be a path, such as /orders. The host is the connection's 'url'.");
    }
    return new Address(
        path.text().strip(),
        options.or("params", params -> params.byKey(Value::raw), Map.of()),
        takesColumns);
  }

  /** As they are written, each once. */
  public List<String> blanks() {
    return Stream.concat(Stream.of(path), params.values().stream())
        .flatMap(text -> pattern().matcher(text).results().map(MatchResult::group))
        .distinct()
        .toList();
  }

  /** The same without the parameters that are nothing but this blank. */
  Address without(String blank) {
    Map<String, String> others = new LinkedHashMap<>(params);
    others.values().removeIf(blank::equals);
    return new Address(path, others, takesColumns);
  }

  /** The path without its query, which messages may show. */
  public String shown() {
    return path.replaceFirst("(?s)\\?.*", "");
  }

  /** The path and query to send, given a value for each of the {@link #blanks}. */
  public String filled(Map<String, String> values) throws UnfitValueException {
    String filled = fill(path, "", Urls::legal, values);
    if (filled.matches("([^?]*/)?\\.\\.?([/?].*)?")) {
      throw new UnfitValueException("a path cannot have . or .. as a part");
    }
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, String> param : params.entrySet()) {
      String name = param.getKey();
      pairs.add(
          Urls.escapeName(name)
              + "="
              + fill(param.getValue(), "?" + name + "=", Urls::escape, values));
    }
    return filled
        + (pairs.isEmpty() ? "" : path.contains("?") ? "&" : "?")
        + String.join("&", pairs);
  }

  private String fill(
      String text, String lead, UnaryOperator<String> literal, Map<String, String> values)
      throws UnfitValueException {
    StringBuilder filled = new StringBuilder();
    Matcher blank = pattern().matcher(text);
    int done = 0;
    while (blank.find()) {
      String before = text.substring(0, blank.start());
      String value = values.getOrDefault(blank.group(), "");
      if (before.chars().filter(character -> character == '\'').count() % 2 == 1) {
        value = value.replace("'", "''");
      } else if ((lead + before).matches("(?s).*[?&]\\$filter=[^&]*")
          && !BARE_LITERAL.matcher(value).matches()) {
        throw new UnfitValueException(
            "%s is no number or date, and so needs single quotes around it in $filter"
                .formatted(blank.group()));
      } else if (value.isEmpty() && !(lead + before).contains("?")) {
        throw new UnfitValueException(
            blank.group() + " is empty, and so names nothing in the path");
      }
      filled.append(literal.apply(text.substring(done, blank.start()))).append(Urls.escape(value));
      done = blank.end();
    }
    return filled.append(literal.apply(text.substring(done))).toString();
  }

  private Pattern pattern() {
    return takesColumns ? COLUMNS_TOO : PARAMETERS;
  }
}
