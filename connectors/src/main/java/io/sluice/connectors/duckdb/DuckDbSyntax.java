package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.database.TableName;

/** Names have three parts: two are ambiguous where the file is named like one of its schemas. */
final class DuckDbSyntax extends StandardSyntax {
  private final String catalog;

  DuckDbSyntax(String catalog) {
    this.catalog = catalog;
  }

  /** The database's own name, which it takes from its file. */
  String catalog() {
    return catalog;
  }

  @Override
  public String table(TableName table) {
    return quote(catalog) + "." + super.table(table);
  }

  /**
   * A left join uses a hash table only if each condition compares one side with the other. With an
   * {@code or}, or a condition on the left side alone, it tries each row with each.
   */
  @Override
  public String hasBegun(String start, String time) {
    return "row(%1$s is not null, %1$s) <= case when %2$s is not null then row(true, %2$s) end"
        .formatted(start, time);
  }

  @Override
  public String lastsBeyond(String endless, String end, String time) {
    return "row(case when %1$s then 1 when %2$s is null then -1 else 0 end, %2$s) > row(0, %3$s)"
        .formatted(endless, end, time);
  }

  @Override
  public String text(String value) {
    String literal = super.text(value);
    return value.indexOf('\0') < 0
        ? literal
        : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
  }
}
