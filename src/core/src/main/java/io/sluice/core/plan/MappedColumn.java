package io.sluice.core.plan;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.TableColumn;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A target column that the step fills.
 *
 * @param position its place among the target's columns
 * @param from the input column or expression, as the user knows it
 * @param inputs the input columns that feed it
 * @param direct whether it takes its one input as it is, conversion aside
 * @param spoiledBy the rules that leave it without a value, so that no other check judges it
 * @param lateValue the SQL of its value, where the transform has no room for that and leaves it to
 *     the last select
 */
public record MappedColumn(
    TableColumn column,
    int position,
    String from,
    List<Integer> inputs,
    boolean direct,
    boolean looksUp,
    List<Integer> spoiledBy,
    Omission omission,
    @Nullable String lateValue) {
  /** The mapped rows' column with the marks of the target columns that a row leaves out. */
  public static final String OMITTED = "sl_omitted";

  /** What a row does to the column when it lacks the input. An update always leaves it alone. */
  public enum Omission {
    /** No row lacks it. */
    NEVER,
    /** An insert takes the default. */
    DEFAULT,
    /** An insert takes the value, whose expression provides for the case, or else the default. */
    VALUE
  }

  // A plan that version 1 of the work schema stored has no omissions.
  public MappedColumn {
    omission = Objects.requireNonNullElse(omission, Omission.NEVER);
  }

  /** The column of the integration table that holds a target column's value. */
  public static String valueAt(int position) {
    return "sl_t" + position;
  }

  public String value() {
    return valueAt(position);
  }

  /** Its value, as the select over the transformed rows gives it. */
  public String selected() {
    return lateValue == null ? value() : lateValue + " as " + value();
  }

  public String name() {
    return column.name();
  }

  /** That a mapped row has no usable value here. */
  public String isSpoiled() {
    return Sql.and(
        SystemColumn.FAULTS.isSet(),
        Sql.or(spoiledBy.stream().map(rule -> "sl_faults like '%," + rule + ",%'").toList()));
  }

  /** That a mapped row leaves the column out. */
  public String isOmitted() {
    return omission == Omission.NEVER
        ? Sql.FALSE
        : OMITTED + " like '%" + Absences.mark(position) + "%'";
  }

  /** The same, given what a row has in {@link #OMITTED}. */
  public boolean isOmittedBy(String marks) {
    return marks.contains(Absences.mark(position));
  }

  /**
   * Whether an insert may have to leave the column to the database, which alone knows its default.
   */
  public boolean mayBeLeftToDatabase() {
    return omission == Omission.DEFAULT && !column.hasKnownDefault();
  }

  /** That a mapped row brings another value than an old one. */
  public String changes(String old, Conversions conversions) {
    return Sql.and(Sql.not(isOmitted()), conversions.differ(value(), old, column.type()));
  }

  /** What an insert writes; null where it is left to the database. */
  public String inserted(Conversions conversions) {
    if (omission == Omission.NEVER) {
      return value();
    }
    return "case when %s then %s else %s end"
        .formatted(
            Sql.and(isOmitted(), omission == Omission.VALUE ? value() + " is null" : Sql.TRUE),
            column.knownDefault(conversions),
            value());
  }
}
