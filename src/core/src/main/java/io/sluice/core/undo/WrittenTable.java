package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.undo.journal.Entry;
import io.sluice.core.undo.journal.Identities;
import io.sluice.core.undo.journal.Images;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table that a run has written, as it is now.
 *
 * @param writes the run's, in order; they have their images in one table
 */
record WrittenTable(TableShape shape, List<Entry.Write> writes) {

  /** Leaves out, as obstacles, the tables that can no longer take their rows back. */
  static List<WrittenTable> of(Session session, List<Entry.Write> writes, Findings findings) {
    Map<TableName, List<Entry.Write>> byImages = new LinkedHashMap<>();
    writes.forEach(
        write ->
            byImages
                .computeIfAbsent(write.images().table(), unused -> new ArrayList<>())
                .add(write));
    List<WrittenTable> tables = new ArrayList<>();
    for (List<Entry.Write> together : byImages.values()) {
      Entry.Write first = together.get(0);
      Optional<TableShape> shape =
          session
              .dialect()
              .catalog()
              .find(session, session.dialect().syntax().table(first.table()));
      Optional<String> lost =
          shape.isEmpty()
              ? Optional.of("The table " + first.table())
              : lostColumn(shape.get(), first.images());
      lost.ifPresentOrElse(
          what -> findings.obstacle(first.step(), what + " is no longer as the run found it."),
          () -> tables.add(new WrittenTable(shape.orElseThrow(), together)));
    }
    return tables;
  }

  /** A column that has only grown longer still gives the same text. */
  private static Optional<String> lostColumn(TableShape shape, Images images) {
    return images.columns().stream()
        .filter(
            kept ->
                shape.columns().stream()
                    .noneMatch(
                        column ->
                            column.name().equals(kept.name())
                                && column.type().kind() == kept.type().kind()))
        .findFirst()
        .map(column -> "The column %s of %s".formatted(column.name(), shape.name()));
  }

  /** Those of the first write. Their table and columns are those of all. */
  Images images() {
    return writes.get(0).images();
  }

  List<String> identity(Session session) {
    return Identities.of(session, shape, images());
  }

  String sql(Session session) {
    return session.dialect().syntax().table(shape.name());
  }

  /**
   * A condition that holds for every row that the run has written, and for few others if it can.
   */
  String mayBeWritten(Session session) {
    Images identity = images().only(identity(session));
    return identity.columns().isEmpty()
        ? Sql.TRUE
        : "(%1$s) in (select %1$s from %2$s)"
            .formatted(identity.names(session), identity.sql(session));
  }

  /** Whether it is one that a strategy keeps in the work schema, beside its target. */
  boolean isSluices(Session session) {
    return shape.name().equals(session.database().workTable(shape.name().name()));
  }

  String lastStep() {
    return writes.get(writes.size() - 1).step();
  }
}
