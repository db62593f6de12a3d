package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;

final class SqliteSyntax extends StandardSyntax {
  /** SQLite's name for the schema that is the file itself. */
  static final String MAIN = "main";

  /** A file has no other schemas, and a second file would not share its commits. */
  static String stored(TableName table) {
    return table.schema().equals(MAIN) ? table.name() : table.schema() + "_" + table.name();
  }

  /** An unknown name in double quotes would be taken as a text. */
  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public String table(TableName table) {
    return quote(stored(table));
  }

  @Override
  public String position(String part, String text) {
    return "instr(%s, %s)".formatted(text, part);
  }

  @Override
  public String withoutLeading(String character, String text) {
    return "ltrim(%s, %s)".formatted(text, character);
  }

  @Override
  public String timestamp(LocalDateTime time) {
    return text(CanonicalText.TIMESTAMP.format(time));
  }

  @Override
  public String now() {
    return "strftime('%Y-%m-%d %H:%M:%f')";
  }

  /** The concatenation takes off the mark by which json_quote would pass JSON on unquoted. */
  @Override
  public String jsonString(String text) {
    return "(json_quote((%s) || '') || '')".formatted(text);
  }

  @Override
  public String update(
      String table, Map<String, String> assignments, String relation, String condition) {
    // OR ABORT overrides a table's own ON CONFLICT, which may delete other rows or skip this one.
    return "update or abort %s as t set %s from %s s where %s"
        .formatted(table, assignments("", assignments), relation, condition);
  }

  @Override
  public String evaluatedOnce(String query) {
    return "select * from (%s) limit -1 offset 0".formatted(query);
  }

  @Override
  public String holdsOften(String condition) {
    return "likely(" + condition + ")";
  }

  @Override
  public Optional<String> exactSortKey(String text) {
    return Optional.of("cast(" + text + " as blob)");
  }

  @Override
  public ColumnLimits columnLimits() {
    return new ColumnLimits(2000, 2000);
  }

  @Override
  public String strict(String sql) {
    return new StrictCasts(this).in(SqlText.of(sql, lexicon()).tokens());
  }

  @Override
  public Lexicon lexicon() {
    return Lexicon.SQLITE;
  }
}
