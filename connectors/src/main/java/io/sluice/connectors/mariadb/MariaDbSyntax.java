package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.sql.Lexicon;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class MariaDbSyntax extends StandardSyntax {

  /** The text in Sluice's own collation, which gives way to none but an explicit one. */
  static String exact(String text) {
    return MariaDbTypes.inCollation(text, MariaDbTypes.EXACT);
  }

  /** Whether a whole text matches. A plain {@code $} would also match before a last line break. */
  static String matches(String text, String pattern) {
    return "%s regexp %s"
        .formatted(text, new MariaDbSyntax().text("^(?:" + pattern + ")(?!(?s).)"));
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public ColumnLimits columnLimits() {
    return new ColumnLimits(1017, 4096);
  }

  @Override
  public String text(String value) {
    // A quoted string's backslashes depend on sql_mode.
    return value.indexOf('\\') < 0 && value.indexOf('\0') < 0
        ? super.text(value)
        : "_utf8mb4 x'%s'"
            .formatted(HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)));
  }

  /** A window without an order sorts the rows anyway, by whatever comes to hand. */
  @Override
  public String arrivalNumber() {
    return "cast(rownum() as signed)";
  }

  /** Most collations take 'a' and 'A ' as equal. */
  @Override
  public Optional<String> exactSortKey(String text) {
    return Optional.of("cast(" + text + " as binary)");
  }

  /** The separator's explicit collation settles any mix of the parts' own. */
  @Override
  public String concat(List<String> parts) {
    return exact(
        "concat_ws(_utf8mb4'' collate %s, %s)"
            .formatted(MariaDbTypes.EXACT, parts.isEmpty() ? "''" : String.join(", ", parts)));
  }

  @Override
  public String part(String text, String separator, int number) {
    return "substring_index(substring_index(%1$s, %2$s, %3$d), %2$s, -1)"
        .formatted(text, separator, number);
  }

  @Override
  public String hash(String text) {
    return exact(super.hash(exact(text)));
  }

  @Override
  public String jsonString(String text) {
    return exact("coalesce(json_quote(%s), 'null')".formatted(exact(text)));
  }

  @Override
  public String update(
      String table, Map<String, String> assignments, String relation, String condition) {
    return "update %s t join %s s on %s set %s"
        .formatted(table, relation, condition, assignments("t.", assignments));
  }

  @Override
  public Lexicon lexicon() {
    return Lexicon.MYSQL;
  }
}
