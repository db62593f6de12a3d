package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The declared parameters that may decide which rows a step gets. */
public final class InputParameters {
  private InputParameters() {}

  /** Those that its source, its flow and its filter use. A {@code java} node is given them all. */
  public static Set<String> of(Mapping mapping, LoadStep step, Lexicon lexicon) {
    List<Operation> operations = mapping.nodesOf(step).stream().map(FlowNode::operation).toList();
    Set<String> used = new TreeSet<>(mapping.params().keySet());
    if (operations.stream().noneMatch(Operation::seesAllParameters)) {
      Stream<String> inSql =
          Stream.concat(
                  operations.stream().flatMap(operation -> operation.sqlWithParameters().stream()),
                  Stream.of(step.filter(), step.source().querySql().orElse(null))
                      .filter(Objects::nonNull))
              .flatMap(sql -> parametersIn(sql, lexicon).stream());
      Stream<String> inSources =
          Stream.concat(
                  Stream.of(step.source()),
                  operations.stream().flatMap(operation -> operation.reads().stream()))
              .flatMap(Source::parameterNames);
      used.retainAll(Stream.concat(inSql, inSources).toList());
    }
    return used;
  }

  /** SQL that cannot be read is reported where it is planned, with its place. */
  private static Set<String> parametersIn(String sql, Lexicon lexicon) {
    try {
      return SqlText.of(sql, lexicon).parameters();
    } catch (SluiceException e) {
      return Set.of();
    }
  }
}
