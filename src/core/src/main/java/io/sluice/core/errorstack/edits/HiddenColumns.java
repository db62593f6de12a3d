package io.sluice.core.errorstack.edits;

import io.sluice.core.errorstack.Reason;
import io.sluice.core.input.values.InputNames;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some input columns' values from a reader. What may quote them goes too: messages that are
 * not known to be about other columns, and all of a malformed row, whose values may have slipped
 * into other columns.
 */
public final class HiddenColumns {
  public static final HiddenColumns NONE = new HiddenColumns(List.of());

  /** Stands for a message. */
  public static final String WITHHELD = "The message is hidden from your role";

  /** The kinds of reason that quote only the columns which they name. */
  private static final Set<String> CONFINED =
      Set.of("type", "not_null", "check", "foreign_key", "lookup");

  private static final String MALFORMED = "malformed";

  private final List<String> names;
  private final Set<String> bareNames;
  private final Map<String, Boolean> known = new ConcurrentHashMap<>();

  /** Names are compared by their letters and digits alone. */
  public HiddenColumns(List<String> names) {
    this.names = List.copyOf(names);
    this.bareNames = names.stream().map(InputNames::bare).collect(Collectors.toSet());
  }

  public List<String> names() {
    return names;
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public ErrorRow cover(ErrorRow row) {
    if (isEmpty()) {
      return row;
    }
    return new ErrorRow(
        row.id(),
        row.step(),
        row.state(),
        row.run(),
        row.lastRun(),
        row.file(),
        row.line(),
        cover(row, row.values()),
        row.reasons().stream().map(reason -> cover(row, reason)).toList(),
        row.malformed() == null ? null : WITHHELD,
        row.revision(),
        row.storedAt(),
        row.changedAt(),
        row.fixedAt(),
        row.edited());
  }

  /** Values that a row has or had. */
  public Map<String, @Nullable String> cover(ErrorRow row, Map<String, @Nullable String> values) {
    Map<String, @Nullable String> shown = new LinkedHashMap<>(values);
    shown.keySet().removeIf(column -> hidesAll(row) || hides(column));
    return shown;
  }

  public RowStory cover(RowStory story) {
    boolean hidesAll =
        hidesAll(story.row())
            || (!isEmpty() && story.edits().stream().anyMatch(RowStory.Edit::declaredWhole));
    return new RowStory(
        cover(story.row()),
        story.edits().stream()
            .map(
                edit ->
                    new RowStory.Edit(
                        edit.action(),
                        edit.by(),
                        edit.at(),
                        edit.changes().stream()
                            .filter(change -> !hidesAll && !hides(change.column()))
                            .toList(),
                        edit.declaredWhole()))
            .toList(),
        story.closing(),
        story.waitsFor(),
        story.holdsBack(),
        story.nextInLine());
  }

  /** Leaves out the examples. */
  public StepSummary cover(StepSummary step) {
    if (isEmpty()) {
      return step;
    }
    return step.withReasons(
        step.reasons().stream()
            .map(
                group ->
                    new StepSummary.Group(
                        group.kind(), group.check(), group.rows(), "", group.stored()))
            .toList());
  }

  /** Refuses a selection whose rows would tell a hidden value. */
  public Selection confine(Selection selection) {
    if (isEmpty() || selection.where().isEmpty()) {
      return selection;
    }
    requireShown(selection.where().keySet());
    return selection.withoutMalformed();
  }

  /** Even a fix that changes nothing would tell that the row has these values. */
  void requireFixable(ErrorRow row, Collection<String> columns) {
    requireShown(columns);
    if (hidesAll(row)) {
      throw new ForbiddenException(
          "Row %d is malformed, so its values are hidden from your role, and nothing was changed. Leave it out, or discard it"
              .formatted(row.id()));
    }
  }

  private void requireShown(Collection<String> columns) {
    for (String column : columns) {
      if (hides(column)) {
        throw new ForbiddenException("The column '%s' is hidden from your role".formatted(column));
      }
    }
  }

  public boolean hides(String column) {
    return !isEmpty()
        && known.computeIfAbsent(column, name -> bareNames.contains(InputNames.bare(name)));
  }

  private boolean hidesAll(ErrorRow row) {
    return !isEmpty() && wasMalformed(row.malformed(), row.reasons());
  }

  /** A row that was declared whole keeps its reason until a run judges it. */
  static boolean wasMalformed(@Nullable String malformed, List<Reason> reasons) {
    return malformed != null
        || reasons.stream().anyMatch(reason -> reason.kind().equals(MALFORMED));
  }

  private Reason cover(ErrorRow row, Reason reason) {
    boolean harmless =
        reason.message().equals(Reason.MAY_BE_OLDER)
            || (CONFINED.contains(reason.kind())
                && !hidesAll(row)
                && !reason.inputs().isEmpty()
                && reason.inputs().stream().noneMatch(this::hides)
                && reason.columns().stream().noneMatch(this::hides));
    return harmless
        ? reason
        : new Reason(reason.kind(), reason.check(), reason.columns(), reason.inputs(), WITHHELD);
  }
}
