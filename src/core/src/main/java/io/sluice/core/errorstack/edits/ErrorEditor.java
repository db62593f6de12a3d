package io.sluice.core.errorstack.edits;

import io.sluice.core.mapping.Mapping;
import io.sluice.core.position.Renames;
import io.sluice.core.project.Project;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fixes and discards open rows in one user's name. An edit applies whole or not at all, and is
 * refused with a {@link ConflictException} once a run has committed part of the step's rows.
 */
public final class ErrorEditor {
  private final Project project;
  private final Mapping mapping;
  private final String user;
  private final Consumer<Editing> precondition;

  public ErrorEditor(Project project, Mapping mapping, String user) {
    this(project, mapping, user, editing -> {});
  }

  private ErrorEditor(
      Project project, Mapping mapping, String user, Consumer<Editing> precondition) {
    this.project = project;
    this.mapping = mapping;
    this.user = user;
    this.precondition = precondition;
  }

  /** An editor that refuses if one of these rows no longer has the revision that its user saw. */
  public ErrorEditor unlessChanged(Map<Long, Long> revisionsById) {
    return requiring(
        editing ->
            editing.openRows(
                revisionsById.keySet(),
                row -> {
                  if (!Objects.equals(revisionsById.get(row.id()), row.revision())) {
                    throw new ConflictException(
                        "Row %d has changed since you read it, so nothing was changed. Look at it again"
                            .formatted(row.id()));
                  }
                }));
  }

  /** An editor that refuses if any row has changed since a {@link ErrorReader.Page} was read. */
  public ErrorEditor unlessChangedSince(long revision) {
    return requiring(
        editing -> {
          if (editing.revision() != revision) {
            throw new ConflictException(
                "The error rows have changed since you read them, so nothing was changed. Look at them again");
          }
        });
  }

  /** Gives the selected rows these values, by input column. */
  public Editing.Outcome fix(Selection selection, Map<String, @Nullable String> values) {
    return edit(editing -> editing.forEach(selection, row -> editing.fix(row, values)));
  }

  public Editing.Outcome discard(Selection selection) {
    return edit(editing -> editing.forEach(selection, editing::discard));
  }

  /** Makes any number of different changes in one transaction. */
  public Editing.Outcome edit(Consumer<Editing> work) {
    Renames.follow(project, mapping);
    return project
        .databaseOf(mapping)
        .transaction(
            session -> {
              Editing editing = new Editing(session, project, mapping, user);
              precondition.accept(editing);
              work.accept(editing);
              return editing.finish();
            });
  }

  private ErrorEditor requiring(Consumer<Editing> condition) {
    return new ErrorEditor(project, mapping, user, precondition.andThen(condition));
  }
}
