package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Batch;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Step;
import io.sluice.core.position.Renames;
import io.sluice.core.project.Project;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads error stacks. It writes nothing, not even a work schema. Safe for many threads. */
public final class ErrorReader {
  private final Project project;
  private final Map<TableName, Grouped> grouped = new ConcurrentHashMap<>();

  /**
   * Some rows in the order of their ids.
   *
   * @param next the id after which the next page starts; null on the last
   * @param revision of the mapping's stacks together, for {@link ErrorEditor#unlessChangedSince}
   */
  public record Page(List<ErrorRow> rows, @Nullable Long next, long revision) {}

  private record Grouped(long revision, StepSummary summary) {}

  public ErrorReader(Project project) {
    this.project = project;
  }

  /**
   * The steps that have open rows or findings. Grouping reads them all, so it is kept until the
   * stack changes.
   *
   * @param step null for all
   */
  public List<StepSummary> summary(Mapping mapping, @Nullable String step) {
    Selection selection =
        new Selection(Selection.OPEN_STATES, List.of(), step, null, null, null, Map.of());
    List<String> order = mapping.steps().stream().map(Step::name).toList();
    return read(
        mapping,
        stacks ->
            stacks.holding(selection).stream()
                .map(stack -> summary(stacks.session(), stack))
                .filter(summary -> summary.open() + summary.found() > 0)
                .sorted(Comparator.comparingInt(summary -> order.indexOf(summary.step())))
                .toList());
  }

  /**
   * Streams rows in the order of their ids, and returns their number.
   *
   * @param after the id behind which to start; 0 for the first row
   */
  public long forEach(
      Mapping mapping, Selection selection, long after, long limit, Consumer<ErrorRow> consumer) {
    return read(mapping, stacks -> stacks.forEach(selection, after, limit, consumer));
  }

  /** At most {@code limit} rows, and fewer if they are very large. */
  public Page page(Mapping mapping, Selection selection, long after, int limit) {
    return read(
        mapping,
        stacks -> {
          List<ErrorRow> rows = new ArrayList<>();
          RowScan scan = stacks.scan(selection, after, limit + 1L);
          long characters = 0;
          ErrorRow row = scan.next();
          for (;
              row != null && rows.size() < limit && characters < Batch.CHARACTERS;
              row = scan.next()) {
            rows.add(row);
            characters += Batch.characters(row.values().values());
          }
          if (rows.isEmpty()) {
            stacks.refuseUnknownColumns(selection, after);
          }
          return new Page(
              List.copyOf(rows),
              row == null ? null : rows.get(rows.size() - 1).id(),
              stacks.revision());
        });
  }

  /**
   * Counts the selected rows, and gives the consumer the names of their columns, some repeatedly.
   * It is much quicker than reading them.
   */
  public long survey(Mapping mapping, Selection selection, Consumer<String> columns) {
    return read(mapping, stacks -> ColumnSurvey.of(stacks, selection, columns));
  }

  public Extent count(Mapping mapping, Selection selection) {
    return read(mapping, stacks -> Extent.of(stacks, selection));
  }

  /** Whether it is certain that no step of a mapping has an input column of this name. */
  public boolean lacksColumn(Mapping mapping, String column) {
    HiddenColumns sought = new HiddenColumns(List.of(column));
    SourceColumns sources = new SourceColumns(project, mapping);
    return mapping.flow().isEmpty()
        && read(
            mapping,
            stacks ->
                !stacks.all().isEmpty()
                    && stacks.sampledColumns(stacks.all()).stream().noneMatch(sought::hides))
        && mapping.steps().stream()
            .filter(step -> step instanceof LoadStep || step instanceof CheckStep)
            .allMatch(step -> lacksColumn(mapping, step.name(), sources, sought));
  }

  private boolean lacksColumn(
      Mapping mapping, String step, SourceColumns sources, HiddenColumns sought) {
    List<String> columns = sources.of(step);
    return columns.isEmpty()
        ? read(
            mapping,
            stacks ->
                stacks.all().stream()
                    .anyMatch(
                        stack -> stack.step().equals(step) && stack.hasOpenRows(stacks.session())))
        : columns.stream().noneMatch(sought::hides);
  }

  public RowNotes notes(Mapping mapping, List<ErrorRow> rows) {
    return read(mapping, stacks -> RowNotes.read(stacks, rows));
  }

  /** One row in any state; an unknown id is refused. */
  public RowStory story(Mapping mapping, long id) {
    return read(
        mapping,
        stacks -> {
          List<ErrorRow> found = new ArrayList<>();
          if (!stacks.withIds(List.of(id), found::add).isEmpty()) {
            throw stacks.unknown(id);
          }
          ErrorRow row = found.get(0);
          Session session = stacks.session();
          return RowStory.read(
              session, ErrorStack.find(session, mapping.name(), row.step()).orElseThrow(), row);
        });
  }

  private StepSummary summary(Session session, ErrorStack stack) {
    Grouped known = grouped.get(stack.table());
    if (known == null || known.revision() != stack.revision()) {
      known = new Grouped(stack.revision(), StepSummary.read(session, stack));
      grouped.put(stack.table(), known);
    }
    return known.summary();
  }

  private <T> T read(Mapping mapping, Function<Stacks, T> work) {
    Renames.follow(project, mapping);
    return project.databaseOf(mapping).read(session -> work.apply(Stacks.of(session, mapping)));
  }
}
