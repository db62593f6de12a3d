package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.StandardTargetWriter;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Token;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

final class DuckDbTargetWriter extends StandardTargetWriter {
  // Only the printed definition has the next value, once the file has been opened again.
  private static final String SEQUENCE =
      """
      select regexp_extract(sql, '.* START (-?[0-9]+)', 1), increment_by from duckdb_sequences()
      where database_name = $1 and lower(sequence_name) = lower($2)
      order by lower(schema_name) = lower($3) desc, schema_name = current_schema() desc limit 1""";

  private static final String SEQUENCE_NAME =
      """
      select replace(regexp_extract(column_default, '''(.*)''', 1), '''''', '''') from duckdb_columns()
      where database_name = ? and schema_name = ? and table_name = ? and column_name = ?""";

  private static final Pattern NESTED = Pattern.compile("]$|^(STRUCT|MAP|UNION)\\(");

  private final String catalog;

  private record Sequence(BigDecimal next, long step) {}

  DuckDbTargetWriter(DuckDbSyntax syntax) {
    super(syntax);
    this.catalog = syntax.catalog();
  }

  /** Rows that are read from the target would differ after the first of two statements. */
  @Override
  protected boolean maySplit(TableShape target, String rows) {
    return !target.referencedBy().isEmpty() || !rows.contains(syntax.table(target.name()));
  }

  /**
   * Setting an indexed or nested column deletes and inserts the row, which takes twenty times as
   * long, and which its children forbid.
   */
  @Override
  protected Set<String> touchyColumns(Session session, TableShape target) {
    Set<String> touchy = new HashSet<>();
    target.columns().stream()
        .filter(column -> NESTED.matcher(column.type().sql()).find())
        .forEach(column -> touchy.add(column.name()));
    target.uniqueKeys().forEach(key -> touchy.addAll(key.columns()));
    target.foreignKeys().forEach(key -> touchy.addAll(key.columns()));
    session.forEach(
        "select sql from duckdb_indexes() where database_name = ? and schema_name = ? and table_name = ?",
        row ->
            touchy.addAll(Tokens.columnsIn(row.getString(1), target.columns(), syntax.lexicon())),
        catalog,
        target.name().schema(),
        target.name().name());
    return touchy;
  }

  @Override
  public boolean sequenceIsBehind(Session session, TableShape target, String column) {
    TableName table = target.name();
    List<Token> name =
        session
            .first(
                SEQUENCE_NAME,
                row -> Tokens.nameParts(String.valueOf(row.getString(1)), syntax.lexicon()),
                catalog,
                table.schema(),
                table.name(),
                column)
            .orElse(List.of());
    if (name.isEmpty()) {
      return false;
    }
    return session
        .first(
            SEQUENCE,
            row -> new Sequence(new BigDecimal(row.getString(1)), row.getLong(2)),
            catalog,
            name.get(name.size() - 1).name(),
            name.size() > 1 ? name.get(name.size() - 2).name() : table.schema())
        .map(sequence -> reaches(session, target, column, sequence.next(), sequence.step()))
        .orElse(false);
  }
}
