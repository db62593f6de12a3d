package io.sluice.core.plan;

import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The rows that a table has. Every rule judges every one of them. */
public final class RowsInTable implements CheckedRows {
  private final TableShape table;
  private final Syntax syntax;

  private RowsInTable(TableShape table, Syntax syntax) {
    this.table = table;
    this.syntax = syntax;
  }

  /** Plans the table's constraints and the declared checks. It needs neither source nor staging. */
  public static Checks checks(
      Session session, Parameters parameters, TableShape table, List<DeclaredCheck> declared) {
    RulePlanning planning =
        new RulePlanning(session, parameters, Map.of(), UnaryOperator.identity());
    return checks(planning, table, declared);
  }

  static Checks checks(RulePlanning planning, TableShape table, List<DeclaredCheck> declared) {
    return new CheckPlanner(planning, table, new RowsInTable(table, planning.syntax()))
        .plan(declared, /* wide= */ false);
  }

  @Override
  public Standing standing() {
    return Standing.IN_TABLE;
  }

  @Override
  public List<String> key() {
    return List.of();
  }

  @Override
  public boolean needsKey() {
    return false;
  }

  @Override
  public boolean needsTwins() {
    return false;
  }

  @Override
  public List<TableColumn> filled() {
    return table.columns();
  }

  @Override
  public Optional<String> value(String column) {
    return Optional.of(syntax.quote(column));
  }

  @Override
  public boolean isAlwaysWritten(String column) {
    return true;
  }

  @Override
  public boolean isUnknown(String column) {
    return false;
  }

  @Override
  public boolean mayBeUnknown(String column) {
    return false;
  }

  @Override
  public List<String> feeders(List<String> columns) {
    return columns;
  }

  @Override
  public String judged(List<String> columns) {
    return Sql.TRUE;
  }

  @Override
  public String judgedKey(List<String> columns) {
    return Sql.TRUE;
  }
}
