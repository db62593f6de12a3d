package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Transform;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a {@link Pass} writes, as a query in the target's own column names.
 *
 * @param omitted limits it to the rows with these marks in {@link MappedColumn#OMITTED}
 */
public record TargetRowsSql(JudgedRows delta, @Nullable String omitted) {
  public TargetRowsSql(JudgedRows delta) {
    this(delta, null);
  }

  /** One for each statement that a pass needs: rows that leave columns out have their own. */
  List<TargetRowsSql> statements(Session session, Pass pass) {
    Transform transform = delta.load().plan().transform();
    boolean several =
        pass.verdict() == Verdict.INSERT
            ? transform.filled().stream().anyMatch(MappedColumn::mayBeLeftToDatabase)
            : pass.verdict() == Verdict.UPDATE && transform.omits();
    return several
        ? session.list(
            "select %1$s from %2$s group by %1$s order by min(sl_row)"
                .formatted(MappedColumn.OMITTED, from(pass)),
            row -> new TargetRowsSql(delta, row.getString(1)))
        : List.of(this);
  }

  public List<String> columns(Verdict verdict) {
    return List.copyOf(valuesByColumn(verdict).keySet());
  }

  /** The query; {@code inOrder} spares an insert its sort. */
  public String query(Pass pass, boolean inOrder) {
    Syntax syntax = delta.load().syntax();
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
    String rows =
        pass.verdict() == Verdict.INSERT
            ? inserted(pass)
            : delta.table() + " where " + pass.holds(delta);
    return omitted == null
        ? rows
        : "%s and %s = %s"
            .formatted(rows, MappedColumn.OMITTED, delta.load().syntax().text(omitted));
  }

  /** The SQL of each column that a statement names. */
  Map<String, String> valuesByColumn(Verdict verdict) {
    PlannedStep load = delta.load();
    LoadPlan plan = load.plan();
    Map<String, String> values = new LinkedHashMap<>();
    for (MappedColumn filled : plan.transform().filled()) {
      boolean leftOut = omitted != null && filled.isOmittedBy(omitted);
      if (verdict == Verdict.INSERT) {
        if (!leftOut || !filled.mayBeLeftToDatabase()) {
          values.put(filled.name(), filled.inserted(load.dialect().conversions()));
        }
      } else if (plan.keys().names().contains(filled.name())
          || (verdict == Verdict.UPDATE && !leftOut && plan.updated().contains(filled.name()))) {
        values.put(filled.name(), filled.value());
      }
    }
    for (TableColumn column : plan.target().columns()) {
      // A dry run makes identity values up, since no rollback turns a sequence back.
      if (load.isDryRun()
          && verdict == Verdict.INSERT
          && column.fill() == TableColumn.Fill.IDENTITY
          && column.type().kind() == SqlType.Kind.INTEGER) {
        values.putIfAbsent(
            column.name(),
            "(select coalesce(max(%s), 0) from %s t) + row_number() over (order by sl_row)"
                .formatted(load.syntax().quote(column.name()), load.target()));
      }
    }
    return values;
  }

  /** What follows {@code from} for every row to be inserted, whatever its level. */
  String allInserted() {
    return delta.whole()
        ? delta.table() + " where " + Verdict.isAny(Verdict.INSERT)
        : inserted(new Pass(Verdict.INSERT, 0, Range.ALL, 0));
  }

  private String inserted(Pass pass) {
    PlannedStep load = delta.load();
    if (!delta.whole() && !load.incremental()) {
      return "%s m left join (select sl_row as sl_other from %s where %s) d on sl_other = m.sl_row\nwhere sl_other is null and %s"
          .formatted(
              new MappedRows(load).relation(),
              delta.table(),
              Sql.and(Sql.not(Verdict.isAny(Verdict.INSERT)), pass.range().holds("sl_seq")),
              pass.range().holds("sl_row"));
    }
    Keys keys = load.plan().keys();
    if (!load.incremental() || keys.unique()) {
      return "%s d where %s".formatted(delta.table(), pass.holds(delta));
    }
    // Without a unique key in the target, only the row count can tell that another writer was
    // first.
    List<String> present = Sql.numbered("sl_present", keys.names().size());
    return "%s d left join (select %s from %s) t on %s where %s"
        .formatted(
            delta.table(),
            Sql.list(Sql.named(keys.names().stream().map(load.syntax()::quote).toList(), present)),
            load.target(),
            Sql.equal(present, Sql.of("d", keys.values())),
            Sql.and(pass.holds(delta), present.get(0) + " is null"));
  }

  /**
   * Whether the staged rows lie so nearly in the order of the primary key that a sort gains
   * nothing.
   */
  boolean arrivesInOrder(Session session) {
    PlannedStep load = delta.load();
    LoadPlan plan = load.plan();
    List<MappedColumn> key = primaryKey();
    return !orderShows()
        && key.size() == 1
        && key.get(0).direct()
        && !load.incremental()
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
        ? "sl_row"
        : Sql.list(key.stream().map(MappedColumn::value).toList());
  }

  /** Whether the database's own values or its triggers can tell in which order rows come. */
  private boolean orderShows() {
    LoadPlan plan = delta.load().plan();
    return plan.target().hasHiddenRules()
        || plan.target().columns().stream()
            .filter(column -> plan.transform().find(column.name()).isEmpty())
            .anyMatch(
                column ->
                    column.fill() == TableColumn.Fill.IDENTITY
                        || column.fill() == TableColumn.Fill.VARYING);
  }

  private List<MappedColumn> primaryKey() {
    LoadPlan plan = delta.load().plan();
    return plan.target().primaryKey().stream()
        .flatMap(column -> plan.transform().find(column).stream())
        .toList();
  }
}
