package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.flow.FileGaps;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Recovery;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.OnceFiles;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of the mapping's flow. */
final class FlowSupply implements Supply {
  private final Flows flows;
  private final Mapping mapping;
  private final Source.Flow node;
  private Flows.@Nullable Output output;

  FlowSupply(Flows flows, Mapping mapping, Source.Flow node) {
    this.flows = flows;
    this.mapping = mapping;
    this.node = node;
  }

  @Override
  public Optional<Nothing> prepare(Execution execution) {
    OnceFiles once = OnceFiles.open(execution);
    Flows.FileChoice choice =
        (session, found, options) -> {
          ChosenFiles chosen =
              once.choose(found, options, options.types().keySet(), files -> hasKey(execution));
          once.record(session);
          return chosen;
        };
    // Under recovery: fail, it is for the next phase to end the step on a stop.
    Runnable betweenNodes =
        execution.step().recovery().strategy() == Recovery.Mode.FAIL
            ? () -> {}
            : execution.attempt()::stopIfRequested;
    output =
        flows
            .compute(execution.attempt(), execution.run(), node, choice, betweenNodes)
            .orElse(null);
    if (output != null && execution.step().strategy().matchesByKey()) {
      refuseUntracedGaps(output, execution.step());
    }
    return output == null
        ? Optional.of(new Nothing(Status.SKIPPED, "The flow has no file to read for " + node))
        : Nothing.ifPartial(execution.step(), output.unsettled());
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    return new SourceShape(
        SourceShape.Kind.SAME_DATABASE,
        output == null ? flows.columns(session, node) : output.columns(),
        lacking(),
        (column, derived) -> Flows.feeds(mapping, node, column, derived));
  }

  @Override
  public Map<String, Set<String>> lackedByFile(TableShape target) {
    Map<String, Set<String>> lacked = new LinkedHashMap<>();
    if (output != null) {
      List<String> names = output.columns().stream().map(Column::name).toList();
      output
          .gaps()
          .lackedByFile()
          .forEach(
              (file, columns) ->
                  lacked.put(
                      file, Set.copyOf(InputNames.pair(columns, names).partners().values())));
    }
    return lacked;
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    Flows.Output computed = Objects.requireNonNull(output);
    List<String> values =
        IntStream.rangeClosed(1, computed.columns().size()).mapToObj(i -> "c" + i).toList();
    String query =
        StagedRows.select(
            load,
            "row_number() over (order by sl_source.sl_row)",
            values,
            column -> lacks(computed, column, load.syntax()),
            "(" + computed.query() + ") sl_source");
    return execution.commit(
        session -> {
          computed.notes().forEach(note -> execution.log().note(session, note));
          return StagedRows.table(load).fillUnanalyzed(session, query);
        });
  }

  @Override
  public Map<String, String> filesReadOnce() {
    return Objects.requireNonNull(output).filesReadOnce();
  }

  /** A key that a sequence feeds is new each time a row is read, so it tells none apart. */
  @Override
  public boolean hasKey(Execution execution) {
    Keys keys = keys(execution);
    List<String> feeders =
        Stream.concat(keys.feeders().direct().stream(), keys.feeders().indirect().stream())
            .toList();
    return !keys.isEmpty()
        && new FlowGraph(mapping.flow())
            .upTo(node.node()).stream()
                .noneMatch(
                    each ->
                        each.operation() instanceof Operation.Sequence sequence
                            && InputNames.find(feeders, Function.identity(), sequence.column())
                                .isPresent());
  }

  @Override
  public boolean copiesWithinDatabase() {
    return true;
  }

  @Override
  public String description() {
    return "flow " + node;
  }

  /** The output's columns that are worked out from one that a file lacks. */
  private Set<String> lacking() {
    Flows.Output computed = output;
    return computed == null
        ? Set.of()
        : computed.columns().stream()
            .map(Column::name)
            .filter(name -> !gapsBehind(computed, name).isEmpty())
            .collect(Collectors.toSet());
  }

  /** A value that the flow has worked out in spite of the gap stands. */
  private String lacks(Flows.Output computed, int column, Syntax syntax) {
    return Sql.and(
        "c" + (column + 1) + " is null",
        Sql.or(
            gapsBehind(computed, computed.columns().get(column).name()).stream()
                .map(gap -> FileGaps.lacks(gap, syntax))
                .toList()));
  }

  private List<String> gapsBehind(Flows.Output computed, String column) {
    return computed.gaps().traced().stream()
        .filter(gap -> Flows.feeds(mapping, node, gap, column))
        .toList();
  }

  private void refuseUntracedGaps(Flows.Output computed, LoadStep step) {
    List<String> names = computed.columns().stream().map(Column::name).toList();
    for (String gap : computed.gaps().untraced()) {
      boolean named =
          InputNames.bare(mapping.text()).contains(InputNames.bare(gap))
              || InputNames.find(names, Function.identity(), gap).isPresent();
      if (named
          && names.stream().anyMatch(name -> Flows.feeds(mapping, node, gap, name))
          && InputNames.find(step.optional(), Function.identity(), gap).isEmpty()) {
        throw SluiceException.failed(
            "Some of the flow's files lack '%1$s'. An aggregate, distinct, sql or java node takes that for null, which could overwrite the target's values. To allow it, add 'optional: [%1$s]' to the step's source"
                .formatted(gap));
      }
    }
  }
}
