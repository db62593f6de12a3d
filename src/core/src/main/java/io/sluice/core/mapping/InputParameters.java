package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The declared parameters that may decide which rows a step gets. */
public final class InputParameters {
  private InputParameters() {}

  /** Those that its query, its flow and its filter use. A {@code java} node is given them all. */
  public static Set<String> of(Mapping mapping, LoadStep step, Lexicon lexicon) {
    List<Operation> operations =
        step.source() instanceof Source.Flow flow
            ? new FlowGraph(mapping.flow())
                .upTo(flow.node()).stream().map(FlowNode::operation).toList()
            : List.of(new Operation.Read(step.source(), List.of(), step.optional()));
    Set<String> used = new TreeSet<>(mapping.params().keySet());
    if (operations.stream().noneMatch(Operation.Java.class::isInstance)) {
      used.retainAll(
          Stream.concat(
                  operations.stream().flatMap(InputParameters::sqlOf),
                  Stream.ofNullable(step.filter()))
              .flatMap(sql -> parametersIn(sql, lexicon).stream())
              .toList());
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

  private static Stream<String> sqlOf(Operation operation) {
    if (operation instanceof Operation.Read read) {
      return read.source() instanceof Source.Query query ? Stream.of(query.sql()) : Stream.empty();
    }
    if (operation instanceof Operation.Filter filter) {
      return Stream.of(filter.condition());
    }
    if (operation instanceof Operation.TableLookup lookup) {
      return Stream.ofNullable(lookup.where());
    }
    if (operation instanceof Operation.Route route) {
      return route.groups().values().stream();
    }
    if (operation instanceof Operation.Query query) {
      return Stream.of(query.sql());
    }
    return operation.computed().values().stream();
  }
}
