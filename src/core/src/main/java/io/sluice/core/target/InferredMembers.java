package io.sluice.core.target;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Planner;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows of a table that were inferred, and whose real row has not come yet. A full extract does
 * not delete them, and a history fills them in place.
 *
 * @param key the columns by which they were matched, or by which a step loads the table
 */
public record InferredMembers(
    Session session, PlannedStep load, TableShape table, List<String> key) {
  private static final String TABLE = "inferred_members";
  private static final List<String> COLUMNS = List.of("member_of", "row_key");

  /** Those of the step's own target, if it has any. */
  public static Optional<InferredMembers> ofTarget(Session session, PlannedStep load) {
    if (!load.strategy().matchesByKey()) {
      return Optional.empty();
    }
    TableShape target = load.plan().target();
    List<String> key = new ArrayList<>(load.keys().names());
    load.strategy()
        .time()
        .ifPresent(
            time ->
                key.remove(
                    Planner.column(target, time.column(), load.step().origin(), "history").name()));
    return Optional.of(new InferredMembers(session, load, target, key))
        .filter(members -> session.exists(members.stored()));
  }

  /** That a row is one, given where it has its {@link #key}. It is never null. */
  public String has(List<String> values) {
    return "((%s in (select row_key from %s)) is true)".formatted(text(values), stored());
  }

  /** Notes the rows that follow {@code from} as members. */
  void remember(List<String> values, String rows) {
    new TargetTables(session, load)
        .insert(shape(), COLUMNS, query(values, rows, Sql.not(has(values))));
  }

  /** Notes that the rows which follow {@code from} are real ones. */
  public void forget(List<String> values, String rows) {
    new TargetTables(session, load).delete(shape(), COLUMNS, query(values, rows, has(values)));
  }

  /**
   * The same for all the rows that the step has accepted. A history keeps a member that a row
   * deletes.
   */
  void forgetLoaded(JudgedRows delta) {
    forget(
        key.stream().map(column -> load.transform().find(column).orElseThrow().value()).toList(),
        "(select * from %s m where %s and sl_row not in (select sl_row from %s where %s)) m"
            .formatted(
                new MappedRows(load).relation(),
                load.strategy().time().isPresent() ? "not sl_delete" : Sql.TRUE,
                delta.table(),
                Verdict.isAny(
                    Verdict.REJECTED, Verdict.HELD, Verdict.FILTERED, Verdict.SUPERSEDED)));
  }

  private String query(List<String> values, String rows, String condition) {
    return "select distinct %s as member_of, %s as row_key from %s where %s"
        .formatted(id(), text(values), rows, condition);
  }

  private String text(List<String> values) {
    List<String> sorted = key.stream().sorted().toList();
    return load.texts()
        .keyOf(
            sorted.stream().map(column -> values.get(key.indexOf(column))).toList(),
            sorted.stream().map(column -> table.column(column).type()).toList());
  }

  private String stored() {
    return "%s where member_of = %s".formatted(load.database().work(TABLE), id());
  }

  private String id() {
    return load.syntax()
        .text(
            Digests.shortHash(
                Json.write(
                    Stream.concat(Stream.of(table.name().toString()), key.stream().sorted())
                        .toList()),
                16));
  }

  private TableShape shape() {
    return load.dialect().catalog().find(session, load.database().work(TABLE)).orElseThrow();
  }
}
