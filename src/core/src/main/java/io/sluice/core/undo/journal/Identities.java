package io.sluice.core.undo.journal;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import java.util.List;

/** Finds the columns that tell a table's rows apart. */
public final class Identities {
  private Identities() {}

  /** A unique key of mandatory columns that images have, the primary one first; empty if none. */
  public static List<String> of(Session session, TableShape table, Images images) {
    return table.uniqueKeys().stream()
        .map(TableShape.UniqueKey::columns)
        .filter(key -> !key.isEmpty() && images.columnNames().containsAll(key))
        .filter(key -> key.stream().noneMatch(column -> table.column(column).nullable()))
        .filter(key -> table.isUniqueOn(key, session.dialect().syntax()))
        .findFirst()
        .orElse(List.of());
  }
}
