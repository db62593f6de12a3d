package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Checks.Unique;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans the checks that compare a row's values with other rows': unique keys and the update key.
 */
final class UniquePlanner {
  private final RulePlanning planning;
  private final Syntax syntax;
  private final TableShape target;
  private final CheckedRows rows;
  private final List<String> key;
  private final boolean matched;
  private final boolean inTable;
  private final CheckDraft draft;
  private final List<Unique> uniques = new ArrayList<>();

  UniquePlanner(RulePlanning planning, TableShape target, CheckedRows rows, CheckDraft draft) {
    this.planning = planning;
    this.syntax = planning.syntax();
    this.target = target;
    this.rows = rows;
    this.key = rows.key();
    this.matched = rows.standing() == CheckedRows.Standing.MATCHED;
    this.inTable = rows.standing() == CheckedRows.Standing.IN_TABLE;
    this.draft = draft;
  }

  List<Unique> planned() {
    return uniques;
  }

  void add(TableShape.UniqueKey unique, boolean ofCatalog) {
    List<String> columns = unique.columns();
    // The database keeps its own identity values apart, and they stay as they are in an update.
    if (columns.stream()
            .anyMatch(
                column ->
                    rows.isUnknown(column)
                        && target.column(column).fill() == TableColumn.Fill.IDENTITY)
        || draft.leftToDatabase(columns)) {
      return;
    }
    boolean plain = draft.quoted(columns).containsAll(unique.parts());
    boolean whole = plain && unique.predicate() == null;
    boolean hasKey = !key.isEmpty() && unique.parts().containsAll(draft.quoted(key));
    boolean isKey =
        hasKey
            && whole
            && columns.size() == key.size()
            && !unique.nullsClash()
            && uniques.stream().noneMatch(Unique::updateKey);
    boolean needed = !ofCatalog || (isKey && rows.needsTwins());
    Rule rule = uniqueRule(unique.name(), columns, !needed);
    List<String> parts = unique.parts();
    if (unique.nullsClash() && plain) {
      List<String> asText =
          columns.stream()
              .filter(column -> unique.parts().contains(syntax.quote(column)))
              .map(
                  column ->
                      syntax.jsonString(
                          planning
                              .conversions()
                              .asKeyText(syntax.quote(column), target.column(column).type())))
              .toList();
      parts = List.of(syntax.concat(asText));
    }
    if (unique.nullsClash() && !plain) {
      draft.markIncomplete();
    }
    String predicate = unique.predicate() == null ? Sql.TRUE : "(" + unique.predicate() + ")";
    Unique planned =
        new Unique(
            rule,
            draft.say(target.name() + " already has a row with ", columns),
            parts,
            predicate,
            ofCatalog,
            isKey,
            isKey || !hasKey || unique.nullsClash(),
            !inTable && !(hasKey && matched),
            !ofCatalog || (unique.deferrable() && !hasKey && matched));
    if (planned.betweenRows() || planned.againstTarget()) {
      addUnique(
          planned,
          whole
              ? Sql.TRUE
              : Sql.and(
                  draft.judged(columns), draft.risk(unique.name(), columns, planned.applies())));
    }
  }

  /** Checks the update key where no unique key does, so it comes after all of those. */
  void addUpdateKey() {
    if (!key.isEmpty() && uniques.stream().noneMatch(Unique::updateKey)) {
      Rule rule = uniqueRule("key", key, false);
      addUnique(
          new Unique(
              rule, rule.message(), draft.quoted(key), Sql.TRUE, false, true, true, false, false),
          Sql.TRUE);
    }
    if (matched && !target.isUniqueOn(key, syntax)) {
      draft.addRule(
          draft
              .rule(Rule.Kind.UNIQUE, "key", key, "matches at most one target row", false)
              .where(
                  Sql.and("sl_target_rows > 1", draft.judged(key)),
                  draft.say(target.name() + " has several rows with ", key)));
    }
  }

  private void addUnique(Unique unique, String guard) {
    List<String> columns = unique.rule().columns();
    List<String> values = unique.parts().stream().map(part -> Sql.when(guard, part)).toList();
    draft.addColumns(Sql.named(values, unique.values()));
    String applies =
        Sql.and(
            unique.predicate(),
            Sql.noneNull(unique.parts().stream().map(part -> "(" + part + ")").toList()),
            unique.updateKey() ? rows.judgedKey(columns) : draft.judged(columns));
    draft.addColumn(Sql.when(guard, applies) + " as " + unique.applies());
    uniques.add(unique);
  }

  private Rule uniqueRule(String name, List<String> columns, boolean repeatsDatabase) {
    return draft
        .rule(Rule.Kind.UNIQUE, name, columns, "is unique", repeatsDatabase)
        .where(
            Sql.FALSE,
            draft.say(
                inTable ? "another row also has " : "another row of this load also has ", columns));
  }
}
