package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Puts into words what a step passes over, for {@code plan}. */
public final class Standing {
  private static final int MARKS_SHOWN = 5;

  private Standing() {}

  /** What follows the name of the step's source; empty if it reads all rows. */
  public static String of(Session session, Mapping mapping, PlannedStep load) {
    Optional<MarkColumn> column = MarkColumn.of(load);
    if (column.isEmpty()) {
      return mapping.once().containsKey(load.step().name()) && !load.replays()
          ? ", each file once"
          : "";
    }
    List<String> marks = new ArrayList<>();
    if (WorkSchema.exists(session)) {
      for (Positions.Stored stored :
          new Positions(session, mapping.name(), load.step().name(), Positions.Kind.WATERMARK)
              .all()) {
        Mark mark = stored.mark();
        Basis basis = stored.basis();
        if (mark != null && mark.value() != null) {
          marks.add(
              mark.value()
                  + (basis == null || basis.parameters().isEmpty()
                      ? ""
                      : " for " + Basis.shown(basis.parameters())));
        }
      }
    }
    return ", by the watermark on %s (%s%s)"
        .formatted(
            column.get().name(),
            marks.isEmpty()
                ? "no mark yet"
                : "at " + String.join("; ", marks.subList(0, Math.min(marks.size(), MARKS_SHOWN))),
            marks.size() > MARKS_SHOWN ? "; and more" : "");
  }
}
