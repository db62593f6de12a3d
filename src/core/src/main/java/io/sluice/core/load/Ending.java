package io.sluice.core.load;

import io.sluice.core.Plurals;
import io.sluice.core.check.Judgement;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.mapping.ErrorPolicy;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The status and message of a step that has written its rows. */
record Ending(Status status, @Nullable String message) {

  static Ending of(
      Session session, PlannedStep load, Extract extract, Judgement judgement, Counts counts) {
    long bad = counts.of(Count.REJECTED) + counts.of(Count.HELD);
    ErrorPolicy policy = load.step().errors().policy();
    Status status =
        judgement.warning() != null
                || (bad > 0 && policy == ErrorPolicy.LOAD_AND_WARN)
                || new StepNotes(session, load.run().runId()).warn(load.step().name())
            ? Status.WARNING
            : Status.SUCCESS;
    List<String> notes = new ArrayList<>();
    if (bad > 0 && policy == ErrorPolicy.LOAD_AND_FAIL) {
      status = Status.ERROR;
      notes.add(
          "%s went to the error stack, which fails the step under errors.policy load_and_fail. The valid rows were loaded"
              .formatted(Plurals.count(bad, "row")));
    }
    Optional.ofNullable(judgement.warning()).ifPresent(notes::add);
    if (extract.fixed() > 0) {
      notes.add(
          "An earlier fix was applied to %s that arrived with the same values"
              .formatted(Plurals.count(extract.fixed(), "row")));
    }
    for (MappedColumn filled : load.plan().transform().filled()) {
      if (filled.column().fill() == TableColumn.Fill.IDENTITY
          && counts.of(Count.INSERTED) > 0
          && !load.isDryRun()
          && load.dialect()
              .targetWriter()
              .sequenceIsBehind(session, load.plan().target(), filled.name())) {
        notes.add(
            "Warning: the sequence of the identity column %s.%s is now behind the values loaded. Restart it above the highest, or the next generated value will clash"
                .formatted(load.plan().target().name(), filled.name()));
      }
    }
    return new Ending(
        status,
        notes.isEmpty()
            ? null
            : notes.stream().map(PhaseResults::sentence).collect(Collectors.joining(" ")));
  }
}
