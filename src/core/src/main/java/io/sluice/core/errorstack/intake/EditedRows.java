package io.sluice.core.errorstack.intake;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.plan.Fingerprints;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Rule;
import io.sluice.core.rows.RowLoader;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that stewards have fixed or discarded, and how a new row is known for one of them: by
 * its <em>print</em>, a hash of the columns that the step uses. The fields of a malformed line may
 * have shifted, so all of it counts. Prints are worked out for each run, since the mapping may
 * change.
 */
public record EditedRows(PlannedStep load, ErrorStack stack) {

  public static final String IS_DISCARDED = "state = 'discarded'";

  /** It has each row's {@code sl_edited} id, {@code sl_whole} fingerprint and {@code sl_print}. */
  public WorkTable table() {
    return load.table("edited");
  }

  /** Fills the table from the stack's committed rows. */
  public void read(Session session) {
    Conversions conversions = load.dialect().conversions();
    List<Column> columns =
        List.of(
            new Column("sl_edited", conversions.bigint()),
            new Column("sl_whole", conversions.text()),
            new Column("sl_print", conversions.text()));
    table().create(session, columns);
    Set<String> used = usedColumns(load);
    String query =
        "select id, fingerprint, coalesce(arrived_values, row_values) from %s where %s"
            .formatted(stack.sql(session), Sql.or(ErrorState.IS_FIXED, IS_DISCARDED));
    new RowLoader(session, table().name(), columns)
        .loadFrom(
            query,
            row -> {
              String whole = Objects.requireNonNull(row.get(1));
              return new String[] {row.get(0), whole, print(whole, Json.readRow(row.get(2)), used)};
            });
    table().analyze(session);
  }

  /** The new rows of a staging relation that meet a condition, with their {@code sl_print}. */
  public String withPrints(String staged, String condition) {
    Input input = load.plan().input();
    // A row that has been given a fix has other values by now, but the fingerprint of the old ones.
    return """
        (select s.*, substr(coalesce(known.sl_known, case when sl_malformed is null then %s else %s end), 1, 32) as sl_print
        from %s s left join (
          select substr(sl_whole, 1, 32) as sl_whole, min(sl_print) as sl_known from %s group by sl_whole) known
        on known.sl_whole = s.sl_fingerprint
        where s.sl_error_id is null and %s)"""
        .formatted(
            input.fingerprint(usedColumns(load), load.dialect()),
            input.fingerprint(load.dialect()),
            staged,
            table(),
            condition);
  }

  /** The input columns on which anything that the step does with a row depends. */
  static Set<String> usedColumns(PlannedStep load) {
    LoadPlan plan = load.plan();
    List<String> names = plan.input().names();
    Set<String> used = new HashSet<>(plan.keys().feeders().semanticKey());
    plan.transform()
        .filled()
        .forEach(filled -> filled.inputs().forEach(input -> used.add(names.get(input))));
    // Every column of a database has a type, but a file's only if the mapping gives it one.
    plan.transform().rules().stream()
        .filter(rule -> rule.kind() != Rule.Kind.TYPE || load.step().source().isText())
        .forEach(rule -> used.addAll(rule.inputs()));
    used.addAll(load.orderColumns());
    load.unit().ifPresent(unit -> used.addAll(unit.columns()));
    return used;
  }

  /** A fix clears a row's fault, so only its fingerprint shows that it arrived malformed. */
  private static String print(
      String whole, Map<String, @Nullable String> arrived, Set<String> used) {
    if (!Fingerprints.of(arrived).equals(whole)) {
      return whole;
    }
    Map<String, @Nullable String> values = new HashMap<>();
    for (String name : used) {
      values.put(
          name,
          arrived.containsKey(name)
              ? arrived.get(name)
              : InputNames.find(arrived.keySet(), Function.identity(), name)
                  .map(arrived::get)
                  .orElse(null));
    }
    return Fingerprints.of(values);
  }
}
