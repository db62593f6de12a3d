package io.sluice.engine.feel;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An attribute of a Zeebe model: FEEL if it begins with {@code =}, and otherwise plain text. */
public record Expression(String source) {
  /** Loads the interpreter, which takes a moment, on a thread of its own. */
  public static void warmUp() {
    Thread loader =
        new Thread(
            () -> new Expression("={a: if b = \"c\" then [1] else d.e}").value(Map.of("b", "c")),
            "sluice-feel");
    loader.setDaemon(true);
    loader.start();
  }

  public boolean isFeel() {
    return source.startsWith("=");
  }

  /** Throws {@link EvaluationException} if this is FEEL that does not parse. */
  public void checkSyntax() {
    if (isFeel()) {
      Feel.parse(source.substring(1));
    }
  }

  public @Nullable Object value(Map<String, Object> variables) {
    return isFeel() ? Feel.evaluate(source.substring(1), variables) : source;
  }

  public boolean isTrue(Map<String, Object> variables) {
    Object value = value(variables);
    if (value instanceof Boolean truth) {
      return truth;
    }
    throw unexpected("true or false", value);
  }

  public String text(Map<String, Object> variables) {
    Object value = value(variables);
    if (value instanceof String text && !text.isBlank()) {
      return text;
    }
    throw unexpected("text", value);
  }

  /** Text, which is empty if there is no expression or it gives null. */
  public String optionalText(Map<String, Object> variables) {
    Object value = value(variables);
    if (value == null || value instanceof String) {
      return Objects.toString(value, "");
    }
    throw unexpected("text", value);
  }

  /** FEEL that gives a list of texts, or plain text with commas between the names. */
  public List<String> names(Map<String, Object> variables) {
    if (!isFeel()) {
      return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(source);
    }
    Object value = value(variables);
    if (value instanceof List<?> names && names.stream().allMatch(String.class::isInstance)) {
      return names.stream().map(String.class::cast).toList();
    }
    throw unexpected("a list of texts", value);
  }

  public List<?> list(Map<String, Object> variables) {
    Object value = value(variables);
    if (value instanceof List<?> elements) {
      return elements;
    }
    throw unexpected("a list", value);
  }

  /** A correlation key, which may be text or a number. */
  public String key(Map<String, Object> variables) {
    Object value = value(variables);
    if (value instanceof String || value instanceof Number) {
      return value.toString();
    }
    throw unexpected("text or a number", value);
  }

  public int count(Map<String, Object> variables) {
    Object value = value(variables);
    String digits = String.valueOf(value).strip();
    if (digits.matches("\\d{1,9}")) {
      return Integer.parseInt(digits);
    }
    throw unexpected("a whole number", value);
  }

  private EvaluationException unexpected(String wanted, @Nullable Object value) {
    return new EvaluationException(
        "'%s' must give %s, but gave %s"
            .formatted(
                source,
                wanted,
                value == null ? "null" : Ascii.truncate(Json.write(value), 200, "...")));
  }
}
