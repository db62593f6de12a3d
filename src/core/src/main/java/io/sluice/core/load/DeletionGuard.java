package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.InputParameters;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.run.RunMappings;
import io.sluice.core.sql.Lexicon;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Refuses a {@code delete_missing} to which rows would seem missing that the source still has. */
record DeletionGuard(Mapping mapping, LoadStep step, RunDefinition run) {
  /** Rows that a parameter picks say nothing of the rest of the target. */
  void requireWholeInput(Lexicon lexicon) {
    if (!applies() || step.deleteWithin() != null) {
      return;
    }
    Set<String> parameters = new TreeSet<>(InputParameters.of(mapping, step, lexicon));
    Placeholders.inSourcesOf(mapping, step)
        .filter(mapping.params()::containsKey)
        .forEach(parameters::add);
    parameters.removeIf(this::isTime);
    if (!parameters.isEmpty()) {
      throw refusal(
          "the step's rows depend on :%s, so the target's rows for other values would be deleted. %s"
              .formatted(
                  String.join(" and :", parameters), nameTheSlice(parameters.iterator().next())));
    }
  }

  /** Keys that are worked out in a new way do not meet those that the target has. */
  void requireSameKey(Session session, List<String> key) {
    if (applies() && !run.request().full() && WorkSchema.exists(session)) {
      lastRun(session)
          .ifPresent(last -> requireSameKey(last, key, session.dialect().syntax().lexicon()));
    }
  }

  private void requireSameKey(RunDefinition last, List<String> key, Lexicon lexicon) {
    Optional<KeyRecipe> earlier = recipeOf(last, lexicon);
    if (earlier.isEmpty()) {
      return;
    }
    KeyRecipe present = new KeyRecipe(mapping, step, lexicon);
    for (String column : key) {
      if (!present.of(column).equals(earlier.get().of(column))) {
        throw refusal(
            "the expression of the key column '%s' has changed since run %s, so the rows loaded under the old one would count as missing. To replace them, run once with --full; max_delete still applies."
                .formatted(column, last.runId()));
      }
      for (String parameter : present.parametersOf(column)) {
        if (step.deleteWithin() == null
            && !isTime(parameter)
            && !Objects.equals(
                run.request().parameters().get(parameter),
                last.request().parameters().get(parameter))) {
          throw refusal(
              "the key column '%s' uses :%s, which had another value in run %s, so that run's rows would be deleted. %s To replace them once, run with --full."
                  .formatted(column, parameter, last.runId(), nameTheSlice(parameter)));
        }
      }
    }
  }

  /** The last run in which the step loaded rows of its source. */
  private Optional<RunDefinition> lastRun(Session session) {
    return new StepHistory(session, mapping.name(), names())
        .lastLoad()
        .map(visit -> RunDefinition.read(session, visit.runId()));
  }

  private Optional<KeyRecipe> recipeOf(RunDefinition last, Lexicon lexicon) {
    Mapping earlier;
    try {
      earlier = RunMappings.of(last);
    } catch (SluiceException e) {
      // An older release took a mapping that this one refuses.
      return Optional.empty();
    }
    return earlier.loadSteps().stream()
        .filter(
            other ->
                names().contains(other.name()) && other.target().equalsIgnoreCase(step.target()))
        .findFirst()
        .map(other -> new KeyRecipe(earlier, other, lexicon));
  }

  private List<String> names() {
    List<String> former = mapping.formerNames().steps().getOrDefault(step.name(), List.of());
    return Stream.concat(Stream.of(step.name()), former.stream()).toList();
  }

  /** Each extract of a history has its own time, and is still a full one. */
  private boolean isTime(String parameter) {
    return step.strategy()
        .time()
        .filter(time -> time.expression().equals(":" + parameter))
        .isPresent();
  }

  private boolean applies() {
    return step.deleteMissing() && !run.request().mode().replays();
  }

  private static String nameTheSlice(String parameter) {
    return "Name the target rows that the input stands for, as in 'delete_missing: {where: \"%1$s = :%1$s\"}', or write 'where: true' for all of them."
        .formatted(parameter);
  }

  private SluiceException refusal(String message) {
    return step.origin().at("delete_missing").invalid("delete_missing: " + message);
  }
}
