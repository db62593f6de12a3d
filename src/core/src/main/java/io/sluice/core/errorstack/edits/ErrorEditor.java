package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.position.Renames;
import io.sluice.core.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Fixes and discards open rows in one user's name. An edit applies whole or not at all, and is
 * refused with a {@link ConflictException} once a run has committed part of the step's rows.
 */
public final class ErrorEditor {
  private final Project project;
  private final Mapping mapping;
  private final String user;
  private final HiddenColumns hidden;
  private final Consumer<Editing> precondition;

  /** How many rows an edit was taken back from. */
  public record Undone(long undone) {}

  public ErrorEditor(Project project, Mapping mapping, String user) {
    this(project, mapping, user, HiddenColumns.NONE);
  }

  /** For a user who may neither see nor fix some columns. */
  public ErrorEditor(Project project, Mapping mapping, String user, HiddenColumns hidden) {
    this(project, mapping, user, hidden, editing -> {});
  }

  private ErrorEditor(
      Project project,
      Mapping mapping,
      String user,
      HiddenColumns hidden,
      Consumer<Editing> precondition) {
    this.hidden = hidden;
    this.project = project;
    this.mapping = mapping;
    this.user = user;
    this.precondition = precondition;
  }

  /** An editor that refuses if one of these rows no longer has the revision that its user saw. */
  public ErrorEditor unlessChanged(Map<Long, Long> revisionsById) {
    return requiring(
        editing ->
            editing.openRows(revisionsById.keySet(), row -> requireSeen(row, revisionsById)));
  }

  /** An editor that refuses if these are no longer the rows that an {@link Extent} counted. */
  public ErrorEditor unlessChanged(Selection selection, String seen) {
    return requiring(
        editing -> {
          if (!Extent.of(editing.stacks(), hidden.confine(selection)).seen().equals(seen)) {
            throw new ConflictException(
                "These rows have changed since they were counted, so nothing was changed. Check the new number, and try again");
          }
        });
  }

  /** An editor that refuses if any row has changed since a {@link ErrorReader.Page} was read. */
  public ErrorEditor unlessChangedSince(long revision) {
    return requiring(
        editing -> {
          if (editing.stacks().revision() != revision) {
            throw new ConflictException(
                "The error rows have changed since you read them, so nothing was changed. Look at them again");
          }
        });
  }

  /** Gives the selected rows these values, by input column. A row named alone is declared whole. */
  public Editing.Outcome fix(Selection selection, Map<String, @Nullable String> values) {
    return fix(selection, values, selection.namesOneRow());
  }

  /** As {@link #fix(Selection, Map)}, saying whether malformed rows are declared whole. */
  public Editing.Outcome fix(
      Selection selection, Map<String, @Nullable String> values, boolean whole) {
    return edit(
        editing ->
            editing.forEach(hidden.confine(selection), row -> editing.fix(row, values, whole)));
  }

  /** Gives each row values of its own. */
  public Editing.Outcome fixEach(
      Map<Long, Map<String, @Nullable String>> valuesById, boolean whole) {
    return edit(
        editing ->
            editing.openRows(
                valuesById.keySet(),
                row -> editing.fix(row, valuesById.getOrDefault(row.id(), Map.of()), whole)));
  }

  public Editing.Outcome discard(Selection selection) {
    return edit(editing -> editing.forEach(hidden.confine(selection), editing::discard));
  }

  /** Makes any number of different changes in one transaction. */
  public Editing.Outcome edit(Consumer<Editing> work) {
    return database().transaction(session -> perform(session, work));
  }

  /** Makes the changes, and rolls them back. */
  public EditPreview preview(Consumer<Editing> work) {
    return database()
        .trial(new Cancellation(), session -> EditPreview.read(session, perform(session, work)));
  }

  /** Takes back all of an edit, by the id in its {@link Editing.Outcome}. */
  public Undone undo(String edit) {
    return undoing(stacks -> new EditUndo(stacks, user).ofEdit(edit));
  }

  /** Takes back the last edit of each of these rows. */
  public Undone undoLast(List<Long> ids) {
    return undoing(stacks -> new EditUndo(stacks, user).ofRows(ids));
  }

  /** As {@link #undoLast(List)}, unless a row no longer has the revision that its user saw. */
  public Undone undoLast(Map<Long, Long> revisionsById) {
    List<Long> ids = List.copyOf(revisionsById.keySet());
    return requiring(editing -> editing.rows(ids, row -> requireSeen(row, revisionsById)))
        .undoLast(ids);
  }

  private Undone undoing(ToLongFunction<Stacks> undo) {
    return database().transaction(session -> new Undone(undo.applyAsLong(begin(session).stacks())));
  }

  private Editing.Outcome perform(Session session, Consumer<Editing> work) {
    Editing editing = begin(session);
    work.accept(editing);
    return editing.finish();
  }

  private Editing begin(Session session) {
    Editing editing = new Editing(session, project, mapping, user, hidden);
    precondition.accept(editing);
    return editing;
  }

  private Database database() {
    Renames.follow(project, mapping);
    return project.databaseOf(mapping);
  }

  private static void requireSeen(ErrorRow row, Map<Long, Long> revisionsById) {
    if (!Objects.equals(revisionsById.get(row.id()), row.revision())) {
      throw new ConflictException(
          "Row %d has changed since you read it, so nothing was changed. Look at it again"
              .formatted(row.id()));
    }
  }

  private ErrorEditor requiring(Consumer<Editing> condition) {
    return new ErrorEditor(project, mapping, user, hidden, precondition.andThen(condition));
  }
}
