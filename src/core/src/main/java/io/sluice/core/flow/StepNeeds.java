package io.sluice.core.flow;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.Objects;
import java.util.stream.Stream;

/** What the steps that read a node need of its rows, where only a database's SQL can tell. */
record StepNeeds(Mapping mapping, Source.Flow source, Lexicon lexicon) {

  /** Refuses to take the last of rows that a {@code sql} node has left in no meaningful order. */
  void requireOrder(FlowGraph graph) {
    for (LoadStep step : mapping.loadSteps()) {
      boolean needsOrder =
          step.duplicates() == Duplicates.LAST || step.errors().semanticKey() != null;
      if (needsOrder
          && step.source().equals(source)
          && step.orderBy().isEmpty()
          && !graph.hasOrder(source, lexicon)) {
        throw step.origin()
            .invalid(
                "Step '%s': 'duplicates: last' and 'semantic_key' need an order, and the rows of '%s' have none after its 'sql' node. End that node's query with 'order by', or add 'order_by' to the step."
                    .formatted(step.name(), source));
      }
    }
  }

  /** Refuses a step's {@code _file} where it would be null in every row. */
  void requireFile(Relation rows) {
    if (rows.has(Tag.FILE) || rows.fields("f").find(InputNames.FILE).isPresent()) {
      return;
    }
    for (LoadStep step : mapping.loadSteps()) {
      if (step.source().equals(source)
          && Stream.concat(
                  step.columns().values().stream(), Stream.of(step.filter(), step.deleteWhen()))
              .filter(Objects::nonNull)
              .flatMap(sql -> SqlText.of(sql, lexicon).tokens().stream())
              .anyMatch(token -> token.is(InputNames.FILE))) {
        throw step.origin()
            .invalid(
                "Step '%s' uses _file, but the rows of '%s' come from no single file. Make it a column in an earlier node, with {expression: {file: _file}}."
                    .formatted(step.name(), source));
      }
    }
  }
}
