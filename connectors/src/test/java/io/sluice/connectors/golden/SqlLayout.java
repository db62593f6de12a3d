package io.sluice.connectors.golden;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lays a statement out for reading: a clause a line, indented by its depth in parentheses. */
final class SqlLayout {
  private static final int WIDTH = 110;
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|[^\\s'])+");
  private static final Pattern CLAUSE =
      Pattern.compile(
          "\\(*(select|from|where|left|cross|join|group|having|union|set|values|using|on)");

  private SqlLayout() {}

  static String of(String sql) {
    StringBuilder text = new StringBuilder();
    String previous = "";
    int depth = 0;
    int lineStart = 0;
    for (Matcher words = WORD.matcher(sql); words.find(); ) {
      String word = words.group();
      boolean opensClause =
          CLAUSE.matcher(word).matches() && !previous.matches("left|cross|distinct|delete");
      int length = text.length() - lineStart;
      boolean full = length + word.length() > WIDTH || (length > 60 && previous.endsWith(","));
      if (!previous.isEmpty() && (opensClause || full)) {
        lineStart = text.append('\n').length();
        text.append("  ".repeat(opensClause ? depth : depth + 2));
      } else if (!previous.isEmpty()) {
        text.append(' ');
      }
      text.append(word);
      String code = word.replaceAll("'[^']*'", "");
      depth += code.replace(")", "").length() - code.replace("(", "").length();
      previous = word;
    }
    return text + ";\n";
  }
}
