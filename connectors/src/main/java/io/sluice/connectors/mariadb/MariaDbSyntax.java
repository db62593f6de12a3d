package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.sql.Lexicon;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

final class MariaDbSyntax extends StandardSyntax {

  private final Product product;

  MariaDbSyntax(Product product) {
    this.product = product;
  }

  Product product() {
    return product;
  }

  /** Whether a whole text matches. A plain {@code $} would also match before a last line break. */
  String matches(String text, String pattern) {
    return "%s regexp %s".formatted(text, text("^(?:" + pattern + ")(?!(?s).)"));
  }

  /** Comparing bytes takes half the time. */
  @Override
  public String contains(String column, String part) {
    return "instr(cast(%s as binary), x'%s') > 0"
        .formatted(column, HexFormat.of().formatHex(part.getBytes(StandardCharsets.UTF_8)));
  }

  /** A long text would put the groups in a table on disk. */
  @Override
  public String groupingKey(String column) {
    return "length(%1$s) * 4294967296 + crc32(%1$s)".formatted(column);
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

  /** On MariaDB a window without an order sorts the rows anyway, by whatever comes to hand. */
  @Override
  public String arrivalNumber() {
    return product == Product.MARIADB
        ? "cast(rownum() as signed)"
        : "cast(row_number() over () as signed)";
  }

  /** MySQL's own is unsigned. */
  @Override
  public String rowNumber(String order) {
    String number = "row_number() over (order by " + order + ")";
    return product == Product.MARIADB ? number : "cast(" + number + " as signed)";
  }

  /** The numbers go into a hash table once, where a join would search an index for each row. */
  @Override
  public String otherRows(String relation, String numbers) {
    return "%s m\nwhere m.sl_row not in (%s)".formatted(relation, numbers);
  }

  /**
   * A sort beats a hash table here. Each row with long texts would be fetched again after it, so a
   * limit that cuts nothing has the values copied out first.
   */
  @Override
  public String sharedShortValues(String columns, String rows) {
    String narrow = "(select %s from %s limit %d) narrow".formatted(columns, rows, Long.MAX_VALUE);
    return sharedValues(columns, narrow).replaceFirst("^select ", "select sql_big_result ");
  }

  /** Most collations take 'a' and 'A ' as equal. */
  @Override
  public Optional<String> exactSortKey(String text) {
    return Optional.of("cast(" + text + " as binary)");
  }

  /** The separator's explicit collation settles any mix of the parts' own. */
  @Override
  public String concat(List<String> parts) {
    if (product == Product.MYSQL) {
      // There the parts may have explicit collations too.
      return parts.stream()
          .map(part -> part.matches("'[^']*'") ? part : product.exact(part))
          .collect(Collectors.joining(", ", "concat_ws('', ", parts.isEmpty() ? "'')" : ")"));
    }
    return product.exact(
        "concat_ws(_utf8mb4'' collate %s, %s)"
            .formatted(
                product.exactCollation(), parts.isEmpty() ? "''" : String.join(", ", parts)));
  }

  @Override
  public String part(String text, String separator, int number) {
    return "substring_index(substring_index(%1$s, %2$s, %3$d), %2$s, -1)"
        .formatted(text, separator, number);
  }

  @Override
  public String hash(String text) {
    return product.exact(super.hash(product.exact(text)));
  }

  @Override
  public String jsonString(String text) {
    return product.exact("coalesce(json_quote(%s), 'null')".formatted(product.exact(text)));
  }

  @Override
  public String update(
      String table, Map<String, String> assignments, String relation, String condition) {
    // MySQL lets the relation read the table only if it is worked out beforehand.
    String hint = relation.startsWith("(") ? product.unmerged("s") : "";
    return "update %s%s t join %s s on %s set %s"
        .formatted(hint, table, relation, condition, assignments("t.", assignments));
  }

  @Override
  public Lexicon lexicon() {
    return Lexicon.MYSQL;
  }
}
