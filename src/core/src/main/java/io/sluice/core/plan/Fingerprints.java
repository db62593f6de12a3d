package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a row's values are hashed. Fingerprints are stored, so none of this may ever change. */
public final class Fingerprints {
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  private Fingerprints() {}

  /** The {@link Input#fingerprint} of a well-formed row with these values. */
  public static String of(Map<String, @Nullable String> values) {
    Map<String, @Nullable String> byLabel = new TreeMap<>();
    values.forEach((name, value) -> byLabel.put(label(name), value));
    StringBuilder text = new StringBuilder();
    byLabel.forEach((label, value) -> text.append(value == null ? "" : marked(label) + value));
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5")
                  .digest(text.toString().getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has MD5", e);
    }
  }

  /** The same as SQL, given SQL for the values. */
  public static String of(Map<String, String> texts, Syntax syntax) {
    Map<String, String> byLabel = new TreeMap<>();
    texts.forEach((name, text) -> byLabel.put(label(name), text));
    List<String> parts = new ArrayList<>();
    byLabel.forEach(
        (label, text) ->
            parts.addAll(
                List.of(Sql.when(text + " is not null", syntax.text(marked(label))), text)));
    return syntax.hash(syntax.concat(parts));
  }

  /** What stands for a column's name. */
  static String label(String name) {
    return SPACES.matcher(name.strip()).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  /** Marks where a value starts, at a fraction of the cost of quoting. */
  static String marked(String label) {
    return "\u001f" + label + "\u001f";
  }
}
