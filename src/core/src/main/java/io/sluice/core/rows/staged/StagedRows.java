package io.sluice.core.rows.staged;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Absences;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** The table of input rows: each row's number and origin, then the values of its {@link Input}. */
public final class StagedRows {
  static final int FIRST_VALUE = SystemColumn.STAGED.size();

  private StagedRows() {}

  /** The table into which the rows are staged. */
  public static WorkTable table(PlannedStep load) {
    return load.table("input");
  }

  /** The rows as they were staged, with all their columns. */
  public static String asStaged(PlannedStep load) {
    if (!load.plan().bare()) {
      return table(load).toString();
    }
    List<String> all =
        columns(load).stream()
            .map(
                column ->
                    isStored(load, column)
                        ? column.name()
                        : load.dialect().conversions().nullOf(column.type())
                            + " as "
                            + column.name())
            .toList();
    return "(select %s from %s)".formatted(Sql.list(all), table(load));
  }

  /** Gives bare staging all its columns, so that it can hold rows of the error stack. */
  public static void widen(Session session, PlannedStep load) {
    // Where DDL commits, an interrupted try may have added them already.
    Set<String> present =
        load.dialect().catalog().describe(session, "select * from " + table(load)).stream()
            .map(Column::name)
            .collect(Collectors.toSet());
    List<Column> missing =
        columns(load).stream().filter(column -> !present.contains(column.name())).toList();
    if (!missing.isEmpty()) {
      load.dialect().workspace().addColumns(session, table(load).name(), missing);
    }
  }

  /** The statement that adds rows which have all the {@link #columns}. */
  public static String insert(PlannedStep load, String query) {
    return "insert into %s (%s) %s"
        .formatted(table(load), Sql.list(columns(load).stream().map(Column::name).toList()), query);
  }

  /** The rows, once they have been {@linkplain #order put in order}. */
  public static String inOrder(PlannedStep load) {
    return load.plan().order().isEmpty() ? asStaged(load) : ordered(load).toString();
  }

  /** Under a watermark, the column of {@link #inOrder} with the number that a row was staged as. */
  public static String arrival(PlannedStep load) {
    return load.plan().order().isEmpty() ? SystemColumn.ROW.toString() : "sl_staged_as";
  }

  /** The table behind {@link #inOrder}. */
  public static WorkTable ordered(PlannedStep load) {
    return load.plan().order().isEmpty() ? table(load) : load.table("ordered");
  }

  /**
   * The rows in order, with {@code sl_rank}, in which rows tie where {@code order_by} lets them.
   */
  public static String ranked(PlannedStep load, Range range) {
    return "(select s.*%s from %s s where %s)"
        .formatted(
            load.plan().order().isEmpty() ? ", sl_row as sl_rank" : "",
            inOrder(load),
            range.holds(SystemColumn.ROW.toString()));
  }

  /** Numbers the rows anew by {@code order_by}, within each batch of open rows and the new ones. */
  public static void order(Session session, PlannedStep load, long recycled) {
    if (load.plan().order().isEmpty()) {
      return;
    }
    String order =
        "coalesce(sl_batch, %d), %s".formatted(Long.MAX_VALUE, Sql.list(load.plan().order()));
    List<String> others =
        new ArrayList<>(columns(load).stream().skip(1).map(Column::name).toList());
    if (load.step().watermark() != null) {
      others.add("staged.sl_row as " + arrival(load));
    }
    ordered(load)
        .fill(
            session,
            """
            select row_number() over (order by %s, staged.sl_row) - case when sl_error_id is null then %d else %d end as sl_row,
              rank() over (order by %s) as sl_rank, %s
            from %s staged"""
                .formatted(order, recycled, recycled + 1, order, Sql.list(others), asStaged(load)));
  }

  /** The hash of a staged row's values as they arrived, before any fix. */
  public static String fingerprint(PlannedStep load) {
    // The substr cuts nothing. It gives the hash a type that MariaDB can join by hash.
    return "substr(coalesce(sl_fingerprint, %s), 1, 32)"
        .formatted(load.plan().input().fingerprint(load.dialect()));
  }

  /**
   * The query that stages rows from within the database.
   *
   * @param values the SQL of each input column
   */
  public static String select(PlannedStep load, String number, List<String> values, String from) {
    return select(load, Map.of(SystemColumn.ROW, number), values, column -> Sql.FALSE, from);
  }

  /**
   * The same, given their origin, and the condition for a row that lacks a column of the source.
   */
  public static String select(
      PlannedStep load,
      Map<SystemColumn, String> origin,
      List<String> values,
      IntFunction<String> lacks,
      String from) {
    List<Column> columns = columns(load);
    Input input = load.plan().input();
    List<Integer> lost = input.absences().lost();
    Map<String, String> given = new HashMap<>();
    origin.forEach((column, sql) -> given.put(column.toString(), sql));
    for (int i = 0; i < input.readings().size(); i++) {
      int column = input.readings().get(i).column();
      if (!lost.contains(column)) {
        given.put(Input.value(i), values.get(column));
      }
    }
    Conversions conversions = load.dialect().conversions();
    given.put(
        Absences.COLUMN,
        input
            .absences()
            .marks(
                column -> lost.contains(column) ? Sql.TRUE : lacks.apply(column), load.syntax()));
    List<String> selected =
        columns.stream()
            .filter(column -> isStored(load, column))
            .map(
                column ->
                    given.getOrDefault(column.name(), conversions.nullOf(column.type()))
                        + " as "
                        + column.name())
            .toList();
    return "select %s\nfrom %s".formatted(Sql.list(selected), from);
  }

  public static List<Column> columns(PlannedStep load) {
    Conversions conversions = load.dialect().conversions();
    List<Column> columns = new ArrayList<>();
    SystemColumn.STAGED.forEach(column -> columns.add(column.column(conversions)));
    columns.addAll(load.plan().input().valueColumns(load.dialect()));
    return columns;
  }

  /** Whether the table has it. If not, it is null in all rows. */
  public static boolean has(PlannedStep load, SystemColumn column) {
    return isStored(load, column.column(load.dialect().conversions()));
  }

  /** Whether bare staging can do without it. */
  static boolean isOptional(Column column) {
    return !column.name().equals(SystemColumn.ROW.toString())
        && !column.name().equals(Absences.COLUMN)
        && !column.name().startsWith(Input.VALUE);
  }

  private static boolean isStored(PlannedStep load, Column column) {
    return !load.plan().bare()
        || !isOptional(column)
        || load.plan().extras().contains(column.name());
  }
}
