package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Post;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which of a mapping's SQL a job runs.
 *
 * @param phase as the ledger has it
 * @param name a step's name, a {@code post}'s number, or empty
 */
public record SqlTask(String phase, String name) {
  static final String STEP = "sql";
  static final String PRE = "pre";
  static final String POST = "post";

  public static SqlTask step(String name) {
    return new SqlTask(STEP, name);
  }

  public static SqlTask pre() {
    return new SqlTask(PRE, "");
  }

  /** Counted from 1. */
  public static SqlTask post(int number) {
    return new SqlTask(POST, String.valueOf(number));
  }

  /** All the SQL that a mapping runs, in order. */
  public static List<SqlTask> allOf(Mapping mapping) {
    List<SqlTask> tasks = new ArrayList<>();
    if (mapping.pre() != null) {
      tasks.add(pre());
    }
    mapping.steps().stream()
        .filter(SqlStep.class::isInstance)
        .forEach(step -> tasks.add(step(step.name())));
    IntStream.rangeClosed(1, mapping.post().size()).forEach(number -> tasks.add(post(number)));
    return tasks;
  }

  /**
   * Refuses a {@code :name} that the mapping does not declare. Other faults are errors of the run.
   */
  public void checkParameters(Mapping mapping, Lexicon lexicon) {
    Written written = in(mapping);
    Set<String> used;
    try {
      used = SqlText.of(written.sql(), lexicon).parameters();
    } catch (SluiceException e) {
      return;
    }
    Set<String> known = new LinkedHashSet<>(mapping.params().keySet());
    known.add("run_id");
    for (String parameter : used) {
      if (!known.contains(parameter)) {
        throw written
            .origin()
            .at("sql")
            .invalid(
                "The SQL uses :%s, which is not declared under 'params'. %s"
                    .formatted(parameter, Suggestions.suggest(parameter, known)));
      }
    }
  }

  public boolean isStep() {
    return phase.equals(STEP);
  }

  public boolean isPre() {
    return phase.equals(PRE);
  }

  /** The SQL, and the steps whose turn comes before it. */
  record Written(String sql, Origin origin, List<Step> earlierSteps) {}

  Written in(Mapping mapping) {
    List<Step> steps = mapping.steps();
    Pre pre = mapping.pre();
    if (isPre() && pre != null) {
      return new Written(pre.sql(), pre.origin(), List.of());
    }
    if (isStep() && mapping.step(name) instanceof SqlStep step) {
      return new Written(step.sql(), step.origin(), mapping.stepsBefore(step));
    }
    int number = phase.equals(POST) ? Integer.parseInt(name) : 0;
    if (number >= 1 && number <= mapping.post().size()) {
      Post post = mapping.post().get(number - 1);
      return new Written(post.sql(), post.origin(), steps);
    }
    throw SluiceException.invalid(
        "The model asks for the SQL of %s, which mapping '%s' does not have. Abort the run, and bring the model in line with the mapping"
            .formatted(this, mapping.name()));
  }

  @Override
  public String toString() {
    return isStep() ? "step '" + name + "'" : (phase + " " + name).strip();
  }
}
