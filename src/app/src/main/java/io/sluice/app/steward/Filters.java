package io.sluice.app.steward;

import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that select error rows. */
final class Filters {
  @Option(names = "--step", paramLabel = "STEP", description = "Only this step's rows.")
  @Nullable String step;

  @Option(
      names = "--check",
      paramLabel = "NAME",
      description = "Only rows that this check refused.")
  @Nullable String check;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Only rows with this kind of reason, such as type or lookup.")
  @Nullable String kind;

  @Option(
      names = "--where",
      paramLabel = "COLUMN=VALUE",
      description = "Only rows with this value; with no value, null or empty. May be repeated.")
  List<String> where = new ArrayList<>();

  @Option(
      names = "--run",
      paramLabel = "RUN",
      description = "Only rows that this run stored or last judged.")
  @Nullable String run;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "Only rows in this state, or: open (the default), closed, all.")
  @Nullable String state;

  /** For reading, where a run's traced rows count too. */
  Selection toRead() {
    return selection(Selection.states(state, run), List.of());
  }

  /** For editing, which is of open rows. */
  Selection toEdit(List<String> ids) {
    return selection(Selection.statesToEdit(state), ids.stream().map(Selection::id).toList());
  }

  private Selection selection(Set<ErrorState> states, List<Long> ids) {
    return new Selection(states, ids, step, run, check, kind, Selection.pairs(where));
  }
}
