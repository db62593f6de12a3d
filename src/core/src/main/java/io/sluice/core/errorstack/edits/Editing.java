package io.sluice.core.errorstack.edits;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.ledger.Leases;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.step.StepState;
import io.sluice.core.target.CommittedChunks;
import io.sluice.spi.yaml.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One edit of a mapping's error stacks, inside its transaction. Whatever it refuses, and whatever
 * its caller throws, leaves every row as it was.
 */
public final class Editing {
  private final Stacks stacks;
  private final SourceColumns sourceColumns;
  private final EditLog log;
  private final HiddenColumns hidden;
  private final Map<String, ConflictException> busySteps = new HashMap<>();
  private long fixed;
  private long discarded;
  private long unchanged;

  /**
   * What an edit did.
   *
   * @param unchanged rows that had the given values already
   * @param edit its id in the history; null if nothing changed
   */
  public record Outcome(
      long fixed, long discarded, long unchanged, @JsonIgnore @Nullable String edit) {}

  Editing(Session session, Project project, Mapping mapping, String user, HiddenColumns hidden) {
    this.hidden = hidden;
    Set<String> locked = new HashSet<>();
    for (ErrorStack stack : Stacks.of(session, mapping).all()) {
      locked.add(stack.step());
      Leases.keepFree(session, Leases.ofErrorStack(mapping.name(), stack.step()))
          // Until its first commit, a run can take the rows up again.
          .filter(run -> StepState.exists(session, run, CommittedChunks.PART))
          .ifPresent(run -> busySteps.put(stack.step(), ConflictException.heldBy(run, stack)));
    }
    // Read again: whoever had the locks before may have changed the revisions.
    this.stacks =
        new Stacks(
            session,
            mapping,
            Stacks.of(session, mapping).all().stream()
                .filter(stack -> locked.contains(stack.step()))
                .toList());
    this.sourceColumns = new SourceColumns(project, mapping);
    this.log = new EditLog(stacks, user);
  }

  /**
   * Gives the consumer those of these rows that exist, as they stood before this edit, and returns
   * the other ids. Only open rows may be edited.
   */
  public List<Long> rows(Collection<Long> ids, Consumer<ErrorRow> consumer) {
    return stacks.withIds(
        ids,
        row -> {
          requireFree(row.step());
          consumer.accept(row);
        });
  }

  /** As {@link #rows}, but each must exist and be open. */
  void openRows(Collection<Long> ids, Consumer<ErrorRow> consumer) {
    List<Long> unknown = rows(ids, row -> consumer.accept(requireOpen(row)));
    if (!unknown.isEmpty()) {
      throw stacks.unknown(unknown.get(0));
    }
  }

  private static ErrorRow requireOpen(ErrorRow row) {
    if (!row.state().isOpen()) {
      throw new ConflictException(
          "Row %d is %s, and only an open row can be edited. Nothing was changed"
              .formatted(
                  row.id(),
                  row.state() == ErrorState.TRACED
                      ? "only traced, by a run that changed nothing"
                      : row.state() == ErrorState.FOUND
                          ? "a finding in a table, which closes once the row is mended there"
                          : "already closed (" + row.state().label() + ")"));
    }
    return row;
  }

  /**
   * Sets some of a row's values. Even if none changes, a row that may be older than the target's is
   * thereby let through.
   *
   * @param whole whether a malformed row is let through, too
   */
  public void fix(ErrorRow row, Map<String, @Nullable String> changes, boolean whole) {
    hidden.requireFixable(row, changes.keySet());
    Map<String, @Nullable String> values = new LinkedHashMap<>(row.values());
    changes.forEach(
        (name, value) -> {
          if (value != null && !StorableText.isStorable(value)) {
            throw SluiceException.invalid(
                "The new value of '%s' in row %d holds a character that cannot be stored, such as NUL"
                    .formatted(name, row.id()));
          }
          values.put(row.column(name).orElseGet(() -> newColumn(row, name)), value);
        });
    boolean vouches = (whole && row.malformed() != null) || row.mayBeOlder();
    if (values.equals(row.values()) && !vouches) {
      unchanged++;
    } else {
      log.fix(row, values, whole);
      fixed++;
    }
  }

  /** A row as the editing user may see it. */
  public ErrorRow shown(ErrorRow row) {
    return hidden.cover(row);
  }

  /** Counts a row that needs no change. */
  public void leave() {
    unchanged++;
  }

  public void discard(ErrorRow row) {
    log.discard(row);
    discarded++;
  }

  void forEach(Selection selection, Consumer<ErrorRow> edit) {
    if (!Selection.OPEN_STATES.containsAll(selection.states())) {
      throw SluiceException.invalid("Only open rows, rejected or held, can be edited");
    }
    if (selection.ids().isEmpty()) {
      stacks.holding(selection).forEach(stack -> requireFree(stack.step()));
    } else {
      openRows(selection.ids(), row -> {});
    }
    stacks.forEach(selection, 0, Long.MAX_VALUE, edit);
  }

  /** Whether a step's source has a column by now. A fix may then set it in a row that lacks it. */
  public boolean sourceHas(String step, String column) {
    return Columns.find(sourceColumns.of(step), column).isPresent();
  }

  Stacks stacks() {
    return stacks;
  }

  Outcome finish() {
    log.apply();
    return new Outcome(fixed, discarded, unchanged, fixed + discarded > 0 ? log.id() : null);
  }

  private void requireFree(String step) {
    ConflictException busy = busySteps.get(step);
    if (busy != null) {
      throw busy;
    }
  }

  private String newColumn(ErrorRow row, String name) {
    return Columns.find(sourceColumns.of(row.step()), name)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "Row %d of step '%s' has no column '%s', so nothing was changed. A fix names input columns. %s"
                        .formatted(
                            row.id(),
                            row.step(),
                            name,
                            Suggestions.suggest(name, row.values().keySet()))));
  }
}
