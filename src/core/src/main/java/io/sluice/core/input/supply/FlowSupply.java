package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.NodeRows;
import io.sluice.core.flow.BadRow;
import io.sluice.core.flow.FileGaps;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Recovery;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.OnceFiles;
import io.sluice.core.position.SourcePositions;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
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
        (session, source, found) -> {
          if (source instanceof Source.Provided provided) {
            return new SourcePositions(execution)
                .read(session, provided, files -> hasKey(execution));
          }
          Source.File options = source.text().orElseThrow();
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
  public List<ColumnProfile> profiles(
      Database targetDatabase, TableShape target, Map<String, SqlType> types) {
    return targetDatabase.read(
        session -> FlowProfiles.of(session, mapping, node, Objects.requireNonNull(output)));
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    Flows.Output computed = Objects.requireNonNull(output);
    List<String> values =
        IntStream.rangeClosed(1, computed.columns().size()).mapToObj(i -> "c" + i).toList();
    ErrorStack stack = execution.database().read(load::errorStack).orElseThrow();
    Map<SystemColumn, String> origin =
        Map.of(
            SystemColumn.ROW, load.syntax().rowNumber("f.sl_row, f.sl_part"),
            SystemColumn.FILE, "f.sl_file",
            SystemColumn.LINE, "f.sl_line",
            SystemColumn.MALFORMED, fault(computed, load),
            SystemColumn.DOUBT,
                "case when f.sl_fault is not null then 1 else %s end".formatted(load.noNumber()),
            SystemColumn.FIX_ID, "f.sl_fix_id",
            SystemColumn.FINGERPRINT, "f.sl_fingerprint");
    String query =
        StagedRows.select(
            load,
            origin,
            values,
            column -> lacks(computed, column, load.syntax()),
            "(" + new FixedFlowRows(execution, load, computed).apply(flows, node, stack) + ") f");
    return execution.commit(
        session -> {
          long rows = StagedRows.table(load).fillUnanalyzed(session, query);
          computed.notes().forEach(note -> execution.log().note(session, note));
          if (!load.isDryRun()) {
            new NodeRows(stack).remember(session, computed.sources());
          }
          return rows;
        });
  }

  /** A bad row cannot hold others back by a column that no node has worked out for it. */
  private String fault(Flows.Output computed, PlannedStep load) {
    List<String> names = computed.columns().stream().map(Column::name).toList();
    List<String> needed = new ArrayList<>(load.plan().keys().feeders().semanticKey());
    load.unit().ifPresent(unit -> needed.addAll(unit.columns()));
    needed.removeIf(column -> !names.contains(column) || !flows.makes(node, column));
    if (needed.isEmpty()) {
      return "f.sl_fault";
    }
    Syntax syntax = load.syntax();
    String why =
        "A bad row has no %s, which the flow works out, so it is unknown which rows must wait with it. Mend the source, and run again"
            .formatted(InputNames.quoted(needed));
    List<String> values = needed.stream().map(name -> "f.c" + (names.indexOf(name) + 1)).toList();
    return "case when f.sl_fault is not null and %s then %s else f.sl_fault end"
        .formatted(
            Sql.not(Sql.noneNull(values)),
            syntax.concat(List.of("f.sl_fault", BadRow.TERMINATION.of(syntax, syntax.text(why)))));
  }

  @Override
  public Map<String, String> filesReadOnce() {
    return Objects.requireNonNull(output).filesReadOnce();
  }

  /** A key that a sequence feeds is new each time a row is read, so it tells none apart. */
  @Override
  public boolean hasKey(Execution execution) {
    if (awaitsTarget(execution)) {
      return !execution.step().key().isEmpty();
    }
    Keys keys = keys(execution);
    List<String> feeders =
        Stream.concat(keys.feeders().direct().stream(), keys.feeders().indirect().stream())
            .toList();
    return !keys.isEmpty()
        && mapping.nodesOf(execution.step()).stream()
            .flatMap(each -> each.operation().counter().stream())
            .noneMatch(
                counter ->
                    InputNames.find(feeders, Function.identity(), counter.column()).isPresent());
  }

  @Override
  public boolean copiesWithinDatabase() {
    return output == null || output.isBare();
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
                .map(gap -> FileGaps.lacks("f", gap, syntax))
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
