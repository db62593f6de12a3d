package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.flow.BadRow;
import io.sluice.core.input.TextRows;
import io.sluice.core.ledger.Count;
import io.sluice.core.mapping.Limit;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.Optional;

/** The limits that terminate a step. */
record Limits(PlannedStep load, List<JudgedRows.Group> groups, Missing missing) {

  /** The first one that is passed, with its remedy. */
  Optional<String> passed(Session session) {
    return inFlow(session)
        .or(() -> cutOff(session))
        .or(this::tooManyRejected)
        .or(this::leftEmpty)
        .or(() -> tooManyMissing(session));
  }

  /** That a bad row has come to a node which needs all rows. */
  private Optional<String> inFlow(Session session) {
    if (!load.plan().transform().takesBadRows() || !StagedRows.has(load, SystemColumn.MALFORMED)) {
      return Optional.empty();
    }
    return session.first(
        "select %s from %s staged where %s order by sl_row limit 1"
            .formatted(
                BadRow.TERMINATION.from("sl_malformed", load.syntax()),
                StagedRows.inOrder(load),
                BadRow.TERMINATION.isIn("sl_malformed", load.syntax())),
        row -> row.getString(1));
  }

  private Optional<String> cutOff(Session session) {
    if (!replaces() || newRows(Verdict.REJECTED) == 0) {
      return Optional.empty();
    }
    return session.first(
        "select sl_file, sl_line from %s staged where sl_error_id is null and sl_malformed like %s order by sl_row limit 1"
            .formatted(
                StagedRows.inOrder(load),
                load.syntax()
                    .text(
                        (load.plan().transform().takesBadRows() ? "%" : "")
                            + TextRows.CUT_OFF
                            + "%")),
        row ->
            "%s was cut off: its last row, at line %d, is malformed and has no line end, and %s would remove the rows that did not arrive. Fetch the file again or, if it is whole, end that line"
                .formatted(row.getString(1), row.getLong(2), option()));
  }

  private Optional<String> tooManyRejected() {
    long read = JudgedRows.counts(groups).of(Count.READ);
    long rejected = newRows(Verdict.REJECTED);
    Limit max = load.step().errors().max();
    if (max != null) {
      return max.exceededBy(rejected, read)
          ? Optional.of(
              "%d of %d rows were rejected, more than errors.max (%s) allows"
                  .formatted(rejected, read, max))
          : Optional.empty();
    }
    // Filtered rows were never checked, so they do not speak for the input.
    long checked = read - newRows(Verdict.FILTERED);
    return replaces() && Limit.MOSTLY_BAD.exceededBy(rejected, checked)
        ? Optional.of(
            "%d of %d rows were rejected, and a step with %s allows %s. Mend the source, or set errors.max%s"
                .formatted(
                    rejected,
                    checked,
                    option(),
                    Limit.MOSTLY_BAD,
                    leftEmpty().map(why -> ". " + why).orElse("")))
        : Optional.empty();
  }

  private Optional<String> leftEmpty() {
    return load.clears()
            && JudgedRows.counts(groups).of(Count.INSERTED) == 0
            && !load.step().allowEmpty()
        ? Optional.of(
            "There are no valid rows, so clear_target would leave %s%s empty. Set 'allow_empty: true' if that is meant"
                .formatted(
                    load.step().deleteWithin() == null ? "" : "its slice of ",
                    load.plan().target().name()))
        : Optional.empty();
  }

  private Optional<String> tooManyMissing(Session session) {
    if (missing.rows() == 0) {
      return Optional.empty();
    }
    Limit max = load.step().maxDelete();
    long present =
        max.percentage()
            ? session.number("select count(*) from %s t".formatted(missing.candidates()))
            : 0;
    return max.exceededBy(missing.rows(), present)
        ? Optional.of(
            "delete_missing would delete %d rows of %s%s, more than max_delete (%s) allows. Check that the extract is whole, or raise max_delete"
                .formatted(
                    missing.rows(),
                    load.step().deleteWithin() == null ? "" : "its slice of ",
                    load.plan().target().name(),
                    max))
        : Optional.empty();
  }

  private long newRows(Verdict verdict) {
    return groups.stream()
        .filter(group -> group.verdict() == verdict && !group.recycled())
        .mapToLong(JudgedRows.Group::rows)
        .sum();
  }

  private boolean replaces() {
    return load.clears() || load.deletesMissing();
  }

  private String option() {
    return load.clears() ? "clear_target" : "delete_missing";
  }
}
