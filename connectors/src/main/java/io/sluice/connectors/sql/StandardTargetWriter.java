package io.sluice.connectors.sql;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TargetWriter;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a target with plain INSERT, UPDATE and DELETE. */
public abstract class StandardTargetWriter implements TargetWriter {
  protected final Syntax syntax;

  protected StandardTargetWriter(Syntax syntax) {
    this.syntax = syntax;
  }

  /** The columns that the database sets slowly or not at all, even to the values that they have. */
  protected Set<String> touchyColumns(Session session, TableShape target) {
    return Set.of();
  }

  /** Whether an update from these rows may take two statements, to spare the touchy columns. */
  protected boolean maySplit(TableShape target, String rows) {
    return true;
  }

  @Override
  public long clear(Session session, TableShape target) {
    return session.execute("delete from " + syntax.table(target.name()));
  }

  @Override
  public long insert(Session session, TableShape target, List<String> columns, String rows) {
    return session.execute(insertInto(target, columns) + " " + rows);
  }

  /** Sets touchy columns only in the rows in which one of them changes. */
  @Override
  public long update(
      Session session, TableShape target, List<String> key, List<String> columns, String rows) {
    List<String> touchy =
        maySplit(target, rows)
            ? columns.stream().filter(touchyColumns(session, target)::contains).toList()
            : List.of();
    List<String> others = columns.stream().filter(column -> !touchy.contains(column)).toList();
    if (touchy.isEmpty()) {
      return set(session, target, columns, rows, sameKey(key));
    }
    Conversions conversions = session.dialect().conversions();
    String changes =
        touchy.stream()
            .map(
                name ->
                    conversions.differ(
                        "t." + syntax.quote(name),
                        "s." + syntax.quote(name),
                        target.column(name).type()))
            .collect(Collectors.joining(" or ", "(", ")"));
    long count = set(session, target, others, rows, sameKey(key) + " and not " + changes);
    String changing = sameKey(key) + " and " + changes;
    return session.exists(joined(target, rows, changing))
        ? count + set(session, target, columns, rows, changing)
        : count;
  }

  @Override
  public long delete(Session session, TableShape target, List<String> key, String rows) {
    return session.execute(
        "delete from %s t using (%s) s where %s"
            .formatted(syntax.table(target.name()), rows, sameKey(key)));
  }

  /** Most databases defer no constraint. */
  @Override
  public void checkDeferredConstraints(Session session) {}

  @Override
  public Runnable suspendForeignKeys(Session session, TableShape target) {
    throw SluiceException.invalid(
        "%s cannot drop foreign keys and add them again in one transaction. Remove bulk: true"
            .formatted(session.dialect().name()));
  }

  protected final String insertInto(TableShape target, List<String> columns) {
    return "insert into %s (%s)"
        .formatted(
            syntax.table(target.name()),
            columns.stream().map(syntax::quote).collect(Collectors.joining(", ")));
  }

  /** Whether the column has a value that a sequence with this next value and step will reach. */
  protected final boolean reaches(
      Session session, TableShape target, String column, BigDecimal next, long step) {
    return session.exists(
        "(select %s(%s) as furthest from %s) t where furthest %s %s"
            .formatted(
                step > 0 ? "max" : "min",
                syntax.quote(column),
                syntax.table(target.name()),
                step > 0 ? ">=" : "<=",
                next.toPlainString()));
  }

  private long set(
      Session session, TableShape target, List<String> columns, String rows, String condition) {
    if (columns.isEmpty()) {
      return session.number("select count(*) from " + joined(target, rows, condition));
    }
    return session.execute(update(target, columns, rows, condition));
  }

  /** The statement that sets columns of the target, {@code t}, from the rows, {@code s}. */
  protected final String update(
      TableShape target, List<String> columns, String rows, String condition) {
    Map<String, String> assignments = new LinkedHashMap<>();
    columns.forEach(column -> assignments.put(column, "s." + syntax.quote(column)));
    return syntax.update(syntax.table(target.name()), assignments, "(" + rows + ")", condition);
  }

  protected String sameKey(List<String> key) {
    return key.stream()
        .map(syntax::quote)
        .map(column -> "t." + column + " = s." + column)
        .collect(Collectors.joining(" and "));
  }

  private String joined(TableShape target, String rows, String condition) {
    return "%s t join (%s) s on %s".formatted(syntax.table(target.name()), rows, condition);
  }
}
