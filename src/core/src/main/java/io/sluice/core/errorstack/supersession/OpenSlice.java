package io.sluice.core.errorstack.supersession;

import io.sluice.core.check.MappedRows;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.mapping.InputParameters;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Transform;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.MissingRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The open rows that belong to the slice of {@code delete_missing} or {@code clear_target}, for
 * which the step's rows are a full extract. A row whose own values cannot tell belongs if it was
 * read for that slice.
 */
record OpenSlice(PlannedStep load) {
  static boolean applies(PlannedStep load) {
    return (load.outdatesMissing() || load.clears()) && load.step().deleteWithin() != null;
  }

  /** It has their ids as {@code sl_error_id}. */
  WorkTable table() {
    return load.table("slice");
  }

  /** Fills the table, given the load in which all open rows have been mapped. */
  void find(Session session, Mapping mapping, ErrorStack stack, PlannedStep open) {
    Lexicon lexicon = load.syntax().lexicon();
    SqlText written = SqlText.of(Objects.requireNonNull(load.step().deleteWithin()), lexicon);
    Set<String> choosing = new HashSet<>(InputParameters.of(mapping, load.step(), lexicon));
    choosing.addAll(written.parameters());

    Transform transform = open.plan().transform();
    List<String> columns = new ArrayList<>(List.of("sl_error_id"));
    List<String> known = new ArrayList<>(List.of(Sql.not(transform.isMalformed())));
    for (TableColumn column : load.plan().target().columns()) {
      if (written.significant().stream()
          .anyMatch(token -> token.isName() && token.name().equalsIgnoreCase(column.name()))) {
        Optional<MappedColumn> filled = transform.find(column.name());
        columns.add(
            filled
                    .map(MappedColumn::value)
                    .orElse(load.dialect().conversions().nullOf(column.type()))
                + " as "
                + load.syntax().quote(column.name()));
        // Not every expression is evaluated for a row that is filtered, or that deletes.
        known.add(
            filled
                .map(
                    found ->
                        Sql.not(
                            Sql.or(
                                found.isSpoiled(),
                                Sql.and(found.value() + " is null", "(sl_filtered or sl_delete)"))))
                .orElse(Sql.FALSE));
      }
    }
    String readForIt =
        "sl_error_id in (select id from %s)"
            .formatted(
                stack.open(
                    session,
                    new Batches(stack).readWith(session, choosing, load.run().parameters())));
    table()
        .fill(
            session,
            "select sl_error_id from (select %s, %s as sl_known from %s m) %s where %s"
                .formatted(
                    Sql.list(columns),
                    Sql.and(known),
                    new MappedRows(open).relation(),
                    load.plan().checks().layers().alias(),
                    belongs(Sql.when("sl_known", MissingRows.slice(session, load)), readForIt)));
  }

  /**
   * {@code clear_target} rejects a row outside its slice, and reads it again whenever it replaces
   * that slice.
   */
  private String belongs(String isWithin, String readForIt) {
    return load.clears()
        ? Sql.or(isWithin, readForIt)
        : "coalesce(%s, %s)".formatted(isWithin, readForIt);
  }
}
