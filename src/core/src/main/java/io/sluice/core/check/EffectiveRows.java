package io.sluice.core.check;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Layers;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Mapped rows as they would stand in the target, under its column names: an update keeps what it
 * does not write, and an insert gets the defaults.
 */
record EffectiveRows(PlannedStep load, Asides asides) {
  private static final String OLD = "sl_old";

  /** The rows with all that the plan's checks add. */
  String checked(String mapped, Refusals refusals) {
    Checks checks = load.plan().checks();
    List<Integer> refusable =
        new ArrayList<>(checks.layers().risks().stream().map(Layers.Risk::rule).toList());
    refusable.add(checks.refused().number());
    return "("
        + checks.layers().over(refusals.attach(effective(mapped), refusable), load.syntax())
        + ")";
  }

  private String effective(String mapped) {
    LoadPlan plan = load.plan();
    List<String> columns =
        new ArrayList<>(List.of(aside() + " as sl_aside", action() + " as sl_action"));
    List<String> joins = new ArrayList<>();
    Set<String> reads = plan.checks().reads();
    List<TableColumn> targetColumns = plan.target().columns();
    for (int position = 0; position < targetColumns.size(); position++) {
      TableColumn column = targetColumns.get(position);
      if (reads == null || reads.contains(column.name())) {
        columns.add(value(column, position) + " as " + load.syntax().quote(column.name()));
      }
    }
    if (asides.replaced()) {
      joins.add(
          "left join %s replaced on replaced.error_id = m.sl_error_id"
              .formatted(Asides.replacedRows(load)));
    }
    if (load.incremental()) {
      List<String> names =
          targetColumns.stream().map(column -> load.syntax().quote(column.name())).toList();
      List<String> key = plan.keys().names().stream().map(load.syntax()::quote).toList();
      List<String> old = Sql.named(names, Sql.numbered(OLD, names.size()));
      joins.add(
          new TargetRows(load)
              .join(OLD, key, Sql.TRUE, plan.keys().unique(), old, plan.keys().values(), mapped));
      columns.add(OLD + ".sl_rows as sl_target_rows");
    }
    String query =
        "select m.*, %s\nfrom %s m\n%s"
            .formatted(String.join(",\n  ", columns), mapped, String.join("\n", joins));
    // The old and the new values of a wide row together are more than a later join can carry.
    return "(" + (reads == null ? query : load.syntax().evaluatedOnce(query)) + ")";
  }

  private String aside() {
    Texts texts = load.texts();
    String isFiltered = asides.isFiltered(load);
    String filtered =
        isFiltered.equals(Sql.FALSE)
            ? texts.none()
            : Sql.when(isFiltered, letter(Verdict.FILTERED));
    return asides.replaced()
        ? "case when replaced.error_id is not null then %s else %s end"
            .formatted(letter(Verdict.SUPERSEDED), filtered)
        : filtered;
  }

  private String action() {
    if (!load.incremental()) {
      return letter(Verdict.INSERT);
    }
    List<String> changes = new ArrayList<>();
    for (MappedColumn filled : load.plan().transform().filled()) {
      if (load.plan().compared().contains(filled.name())) {
        changes.add(
            Sql.and(
                Sql.not(filled.isOmitted()),
                load.dialect()
                    .conversions()
                    .differ(filled.value(), OLD + filled.position(), filled.column().type())));
      }
    }
    return """
        case when sl_delete then case when %1$s then %2$s else %3$s end
            when not (%1$s) then %4$s when %5$s then %6$s else %3$s end"""
        .formatted(
            TargetRows.found(OLD),
            letter(Verdict.DELETE),
            letter(Verdict.UNCHANGED),
            letter(Verdict.INSERT),
            Sql.or(changes),
            letter(Verdict.UPDATE));
  }

  private String value(TableColumn column, int position) {
    LoadPlan plan = load.plan();

    Conversions conversions = load.dialect().conversions();
    Optional<MappedColumn> filled = plan.transform().find(column.name());
    String inserted =
        filled.map(found -> found.inserted(conversions)).orElse(column.knownDefault(conversions));
    boolean written =
        plan.updated().contains(column.name()) || plan.keys().names().contains(column.name());
    String leftAlone =
        !load.incremental() ? Sql.FALSE : written ? filled.orElseThrow().isOmitted() : Sql.TRUE;
    return leftAlone.equals(Sql.FALSE)
        ? inserted
        : "case when %s then %s else %s end"
            .formatted(Sql.and(TargetRows.found(OLD), leftAlone), OLD + position, inserted);
  }

  private String letter(Verdict verdict) {
    return load.dialect()
        .conversions()
        .literal(verdict.sql().substring(1, 2), load.dialect().conversions().text());
  }
}
