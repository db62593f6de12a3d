package io.sluice.core.staging;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.flow.Flows;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Recovery;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.OnceFiles;
import io.sluice.core.source.ChosenFiles;
import io.sluice.core.step.Execution;
import io.sluice.core.step.Load;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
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
    return output == null
        ? Optional.of(new Nothing(Status.SKIPPED, "The flow has no file to read for " + node))
        : Nothing.ifPartial(execution.step(), output.unsettled());
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    return new SourceShape(
        SourceShape.Kind.SAME_DATABASE,
        output == null ? flows.columns(session, node) : output.columns(),
        Set.of(),
        (column, derived) -> Flows.feeds(mapping, node, column, derived));
  }

  @Override
  public long stage(Execution execution, Load load) {
    Flows.Output computed = Objects.requireNonNull(output);
    List<String> values =
        IntStream.rangeClosed(1, computed.columns().size()).mapToObj(i -> "c" + i).toList();
    String query =
        StagedRows.select(
            load,
            "row_number() over (order by sl_source.sl_row)",
            values,
            "(" + computed.query() + ") sl_source");
    return execution.commit(
        session -> {
          computed
              .unmatched()
              .forEach(text -> execution.log().note(session, Note.count(text, text)));
          return StagedRows.table(load).fillUnanalyzed(session, query);
        });
  }

  @Override
  public Map<String, String> filesReadOnce() {
    return Objects.requireNonNull(output).filesReadOnce();
  }

  @Override
  public boolean copiesWithinDatabase() {
    return true;
  }

  @Override
  public String description() {
    return "flow " + node;
  }
}
