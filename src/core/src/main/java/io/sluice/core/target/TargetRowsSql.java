package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Transform;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes each row of a {@link Pass} as one row of the target.
 *
 * @param source what follows {@code from} for the rows of a pass, with a {@code where} at its end
 * @param omitted limits it to the rows with these marks in {@link MappedColumn#OMITTED}
 */
public record TargetRowsSql(
    PlannedStep load, Function<Pass, String> source, @Nullable String omitted) {
  public TargetRowsSql(PlannedStep load, Function<Pass, String> source) {
    this(load, source, null);
  }

  /** Returns the number of rows written. {@code inOrder} spares an insert its sort. */
  public long write(Session session, Pass pass, boolean inOrder) {
    TargetTables tables = new TargetTables(session, load);
    TableShape target = load.plan().target();
    List<String> key = load.keys().names();
    long written = 0;
    for (TargetRowsSql sql : statements(session, pass)) {
      List<String> columns = List.copyOf(sql.valuesByColumn(pass.verdict()).keySet());
      String rows = sql.query(pass, inOrder || pass.rows() == 1);
      written +=
          switch (pass.verdict()) {
            case DELETE -> tables.delete(target, key, rows);
            case UPDATE ->
                tables.update(
                    target,
                    key,
                    columns.stream().filter(column -> !key.contains(column)).toList(),
                    rows);
            default -> tables.insert(target, columns, rows);
          };
    }
    return written;
  }

  /** The SQL that {@code plan} shows for the rows with these verdicts. */
  public Map<String, String> explain(List<Verdict> verdicts) {
    Map<String, String> statements = new LinkedHashMap<>();
    verdicts.forEach(
        verdict ->
            statements.put(
                "Rows to be " + verdict.count().label(), query(Pass.of(verdict), false)));
    return statements;
  }

  /** The query for the rows to be inserted, whatever their level, with all the target's columns. */
  public String allInserted(JudgedRows delta) {
    Map<String, String> values = valuesByColumn(Verdict.INSERT);
    List<String> columns =
        load.plan().target().columns().stream()
            .map(
                column ->
                    values.getOrDefault(column.name(), column.knownDefault(load.conversions())))
            .toList();
    return "select %s from %s"
        .formatted(
            Sql.list(columns),
            delta.whole()
                ? delta.table() + " where " + Verdict.isAny(Verdict.INSERT)
                : source.apply(Pass.of(Verdict.INSERT)));
  }

  /** One for each statement that a pass needs: rows that leave columns out have their own. */
  private List<TargetRowsSql> statements(Session session, Pass pass) {
    Transform transform = load.transform();
    boolean several =
        pass.verdict() == Verdict.INSERT
            ? transform.filled().stream().anyMatch(MappedColumn::mayBeLeftToDatabase)
            : pass.verdict() == Verdict.UPDATE && transform.omits();
    return several
        ? session.list(
            "select %1$s from %2$s group by %1$s order by min(sl_row)"
                .formatted(MappedColumn.OMITTED, from(pass)),
            row -> new TargetRowsSql(load, source, row.getString(1)))
        : List.of(this);
  }

  private String query(Pass pass, boolean inOrder) {
    Syntax syntax = load.syntax();
    String selected =
        Sql.list(
            valuesByColumn(pass.verdict()).entrySet().stream()
                .map(value -> value.getValue() + " as " + syntax.quote(value.getKey()))
                .toList());
    return "select %s\nfrom %s%s"
        .formatted(
            selected,
            from(pass),
            inOrder || pass.verdict() != Verdict.INSERT ? "" : "\norder by " + insertOrder());
  }

  /** What follows {@code from}. */
  private String from(Pass pass) {
    String rows = source.apply(pass);
    return omitted == null
        ? rows
        : "%s and %s = %s".formatted(rows, MappedColumn.OMITTED, load.syntax().text(omitted));
  }

  /** The SQL of each column that a statement names. */
  private Map<String, String> valuesByColumn(Verdict verdict) {

    LoadPlan plan = load.plan();
    Map<String, String> values = new LinkedHashMap<>();
    for (MappedColumn filled : plan.transform().filled()) {
      boolean leftOut = omitted != null && filled.isOmittedBy(omitted);
      if (verdict == Verdict.INSERT) {
        if (!leftOut || !filled.mayBeLeftToDatabase()) {
          values.put(filled.name(), filled.inserted(load.conversions()));
        }
      } else if (plan.keys().names().contains(filled.name())
          || (verdict == Verdict.UPDATE && !leftOut && plan.updated().contains(filled.name()))) {
        values.put(filled.name(), filled.value());
      }
    }
    if (load.isDryRun() && verdict == Verdict.INSERT) {
      makeUpIdentities(load, plan.target(), plan.targetRows(), "order by sl_row", values);
    }
    return values;
  }

  /**
   * Adds identity values to those of a dry run's insert, since no rollback turns a sequence back.
   */
  public static void makeUpIdentities(
      PlannedStep load,
      TableShape target,
      TableName rows,
      String order,
      Map<String, String> values) {
    for (TableColumn column : target.columns()) {
      if (column.fill() == TableColumn.Fill.IDENTITY
          && column.type().kind() == SqlType.Kind.INTEGER) {
        values.putIfAbsent(
            column.name(),
            "(select coalesce(max(%s), 0) from %s t) + row_number() over (%s)"
                .formatted(load.syntax().quote(column.name()), load.syntax().table(rows), order));
      }
    }
  }

  /**
   * Whether the staged rows lie so nearly in the order of the primary key that a sort gains
   * nothing.
   */
  public boolean arrivesInOrder(Session session) {

    LoadPlan plan = load.plan();
    List<MappedColumn> key = primaryKey();
    return !orderShows()
        && key.size() == 1
        && key.get(0).direct()
        && load.dialect()
            .workspace()
            .isNearlySorted(
                session,
                StagedRows.ordered(load).name(),
                Input.value(plan.input().firstReading(key.get(0).inputs().get(0))));
  }

  /** In key order an index fills fastest. */
  private String insertOrder() {
    List<MappedColumn> key = primaryKey();
    return orderShows() || key.isEmpty()
        ? SystemColumn.ROW.sql()
        : Sql.list(key.stream().map(MappedColumn::value).toList());
  }

  /** Whether the database's own values or its triggers can tell in which order rows come. */
  private boolean orderShows() {
    LoadPlan plan = load.plan();
    return plan.target().hasHiddenRules()
        || plan.target().columns().stream()
            .filter(column -> plan.transform().find(column.name()).isEmpty())
            .anyMatch(
                column ->
                    column.fill() == TableColumn.Fill.IDENTITY
                        || column.fill() == TableColumn.Fill.VARYING);
  }

  private List<MappedColumn> primaryKey() {
    LoadPlan plan = load.plan();
    return plan.target().primaryKey().stream()
        .flatMap(column -> plan.transform().find(column).stream())
        .toList();
  }
}
