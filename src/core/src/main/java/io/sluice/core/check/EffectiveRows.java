package io.sluice.core.check;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Layers;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Texts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Mapped rows as they would stand in the target, under its column names: an update keeps what it
 * does not write, and an insert gets the defaults.
 */
record EffectiveRows(PlannedStep load, Match match, Asides asides) {

  /** The rows with all that the plan's checks add. */
  String checked(String mapped, Refusals refusals) {
    return with(load.checks().layers(), mapped, refusals);
  }

  /** The rows with only some of those columns. Not every database drops what nothing reads. */
  String withOnly(List<String> columns, String mapped, Refusals refusals) {
    return with(load.checks().layers().only(columns), mapped, refusals);
  }

  private String with(Layers layers, String mapped, Refusals refusals) {
    List<Integer> refusable = new RuleQuery(load.dialect(), load.checks(), true).refusable();
    return "(" + layers.over(refusals.attach(effective(mapped), refusable), load.syntax()) + ")";
  }

  private String effective(String mapped) {
    LoadPlan plan = load.plan();
    List<String> columns =
        new ArrayList<>(
            List.of(
                aside() + " as " + SystemColumn.ASIDE,
                match.action() + " as " + SystemColumn.ACTION));
    List<String> joins = new ArrayList<>();
    Set<String> reads = plan.checks().reads();

    for (TableColumn column : plan.target().columns()) {
      if (reads == null || reads.contains(column.name())) {
        columns.add(
            match.value(column, inserted(column)) + " as " + load.syntax().quote(column.name()));
      }
    }
    if (asides.replaced()) {
      joins.add(
          "left join %s replaced on replaced.error_id = m.sl_error_id"
              .formatted(Asides.replacedRows(load)));
    }
    joins.add(match.join(mapped));
    columns.addAll(match.joined());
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
            : Sql.when(isFiltered, Verdict.FILTERED.letter(load.conversions()));
    return asides.replaced()
        ? "case when replaced.error_id is not null then %s else %s end"
            .formatted(Verdict.SUPERSEDED.letter(load.conversions()), filtered)
        : filtered;
  }

  private String inserted(TableColumn column) {
    Conversions conversions = load.conversions();
    return load.transform()
        .find(column.name())
        .map(found -> found.inserted(conversions))
        .orElse(column.knownDefault(conversions));
  }
}
