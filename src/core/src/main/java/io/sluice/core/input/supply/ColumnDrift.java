package io.sluice.core.input.supply;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.ColumnUses;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.rows.staged.StoredRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a source's columns differ from file to file, and from those of the step's earlier runs. A
 * column that has fed the target is remembered for good, so that its absence never becomes usual.
 */
public final class ColumnDrift {
  private final Session session;
  private final LoadStep step;
  private final boolean replays;
  private final Optional<ErrorStack> stack;
  private final SourceShape present;
  private final SourceShape known;

  /** The columns of earlier runs, and the optional ones, that the source does not have. */
  private final List<Column> gone;

  private final Set<String> optional;

  /** The columns that are gone, and those that only other files have, by the file's path. */
  private final Map<String, Set<String>> lacked = new LinkedHashMap<>();

  private final ColumnUses uses;

  /** Compares the supply, which has the {@code present} shape, with what the work schema knows. */
  public ColumnDrift(
      Session session,
      RunDefinition run,
      LoadStep step,
      TableShape target,
      Supply supply,
      SourceShape present) {
    this.session = session;
    this.step = step;
    this.present = present;
    this.replays = run.request().mode().replays();
    this.stack =
        WorkSchema.exists(session)
            ? ErrorStack.find(session, run.mapping(), step.name())
            : Optional.empty();
    this.known =
        stack
            .map(found -> KnownColumns.read(session, found))
            .orElse(SourceShape.of(present.kind(), List.of()));
    SqlType text = session.dialect().conversions().text();
    SourceShape declared =
        SourceShape.of(
            present.kind(), step.optional().stream().map(name -> new Column(name, text)).toList());
    SourceShape all = KnownColumns.merge(KnownColumns.merge(present, known), declared);
    this.gone =
        all.columns().stream()
            .skip(present.columns().size())
            .map(
                column -> known.kind() == present.kind() ? column : new Column(column.name(), text))
            .toList();
    this.optional = Set.copyOf(InputNames.pair(step.optional(), all.names()).partners().values());
    Map<String, Set<String>> files = supply.lackedByFile(target);
    (files.isEmpty() ? Map.of("The source", Set.<String>of()) : files)
        .forEach(
            (file, columns) ->
                lacked.put(
                    file,
                    Stream.concat(columns.stream(), gone.stream().map(Column::name))
                        .collect(Collectors.toCollection(TreeSet::new))));
    this.uses = ColumnUses.of(step, target, all.columns(), session.dialect().syntax().lexicon());
  }

  /**
   * The shape against which to plan the step.
   *
   * @throws SluiceException FAILED where loading without a column would most likely lose its values
   */
  public SourceShape shape() {
    if (!replays) {
      lacked.forEach(this::refuseRenames);
      lacked.forEach(this::refuseBlindFilter);
    }
    List<String> lackedByFiles = lacked.values().stream().flatMap(Set::stream).toList();
    return present
        .withLost(gone.stream().filter(column -> staysInPlan(column.name())).toList())
        .alsoLacking(lackedByFiles);
  }

  /** The same, with what the open rows lack that the run takes up. It reads those. */
  public SourceShape shapeWithOpenRows() {
    SourceShape shape = shape();
    return stack
        .filter(found -> takesUpOpenRows())
        .map(found -> found.openValues(session))
        .map(rows -> shape.alsoLacking(StoredRows.lackedBy(session, rows, shape.names())))
        .orElse(shape);
  }

  /** One for each column that would feed the target, and is missed. */
  public List<Note> notes() {
    Map<String, List<String>> filesByColumn = new TreeMap<>();
    lacked.forEach(
        (file, columns) ->
            missed(columns, uses.feeding())
                .forEach(
                    column ->
                        filesByColumn.computeIfAbsent(column, key -> new ArrayList<>()).add(file)));
    List<Note> notes = new ArrayList<>();
    filesByColumn.forEach(
        (column, files) ->
            notes.add(
                Note.count(
                    "absent " + column,
                    "%s has no column '%s'%s, so updates leave the target's values and inserts take the default"
                        .formatted(
                            files.get(0),
                            column,
                            files.size() == 1
                                ? ""
                                : " (nor have "
                                    + Plurals.count(files.size() - 1, "other file")
                                    + ")"))));
    notes.addAll(newcomers());
    return notes;
  }

  /** Said once, since the step then knows them. */
  private List<Note> newcomers() {
    Map<String, String> old = InputNames.pair(present.names(), known.names()).partners();
    List<String> unused =
        present.names().stream()
            .filter(
                name -> !old.containsKey(name) && !uses.isUsed(name) && !optional.contains(name))
            .toList();
    // What a flow or a query gives at first is the mapping's own doing.
    boolean chosen =
        known.columns().isEmpty()
            && (step.source().isFlow() || step.source().querySql().isPresent());
    return unused.isEmpty() || chosen || replays || step.file() != null
        ? List.of()
        : List.of(
            Note.count(
                "new columns",
                "The target has no column for the source's %s. 'evolve: true' adds what it lacks"
                    .formatted(InputNames.quoted(unused))));
  }

  private void refuseRenames(String file, Set<String> absent) {
    List<String> missed = missed(absent, uses.feeding());
    if (missed.isEmpty()) {
      return;
    }
    Map<String, String> old = InputNames.pair(present.names(), known.names()).partners();
    List<String> unused =
        present.names().stream()
            .filter(
                name ->
                    !absent.contains(name)
                        && !old.containsKey(name)
                        && !uses.isUsed(name)
                        && !optional.contains(name))
            .toList();
    for (String column : missed) {
      // Two columns that some file has side by side are not one.
      List<String> successors =
          unused.stream()
              .filter(
                  name ->
                      lacked.values().stream()
                          .allMatch(other -> other.contains(name) || other.contains(column)))
              .toList();
      if (!successors.isEmpty()) {
        throw SluiceException.failed(
            "%s lacks %s, which fed the target, and has the new %s, which nothing uses. If a column was renamed, map its new name under 'columns'. If not, add 'optional: [%s]' to the source"
                .formatted(
                    file,
                    InputNames.quoted(missed),
                    InputNames.quoted(successors),
                    String.join(", ", missed)));
      }
    }
  }

  private void refuseBlindFilter(String file, Set<String> absent) {
    List<String> missed =
        missed(absent, uses.filtering()).stream().filter(present.names()::contains).toList();
    if (!missed.isEmpty()) {
      throw SluiceException.failed(
          "%s lacks %s, which the filter reads. To have it read null there, add 'optional: [%s]' to the source"
              .formatted(file, InputNames.quoted(missed), String.join(", ", missed)));
    }
  }

  private List<String> missed(Set<String> absent, Set<String> used) {
    return absent.stream()
        .filter(column -> used.contains(column) && !optional.contains(column))
        .toList();
  }

  /** A column that is left out of the plan fills nothing, or else the planner names it. */
  private boolean staysInPlan(String column) {
    boolean decides = uses.filtering().contains(column) || uses.steering().contains(column);
    if (uses.keyed().contains(column) || decides) {
      return optional.contains(column) && uses.needed().contains(column);
    }
    return uses.needed().contains(column)
        || (uses.feeding().contains(column) && hasOpenRowsToTakeUp());
  }

  private boolean hasOpenRowsToTakeUp() {
    return takesUpOpenRows() && stack.filter(found -> found.hasOpenRows(session)).isPresent();
  }

  private boolean takesUpOpenRows() {
    return replays || step.errors().recycle();
  }
}
