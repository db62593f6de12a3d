package io.sluice.core.definition;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.plan.SourceShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A step's source after the one pass over its rows that columns without types need. */
record Survey(Subject subject, SourceShape source, List<ColumnProfile> profiles) {
  /**
   * Reads the source.
   *
   * @param exists whether the target is there, so that its types say how to read values
   */
  static Survey of(Database database, Subject subject, TableShape target, boolean exists) {
    SourceShape source = database.read(session -> subject.supply().shape(session, target));
    Map<String, SqlType> types = new HashMap<>();
    database.read(
        session -> {
          NewColumns columns = new NewColumns(session, subject, source, List.of());
          if (exists) {
            columns
                .feeders(target)
                .forEach((column, input) -> types.put(input.name(), column.type()));
          }
          source
              .columns()
              .forEach(
                  input ->
                      columns.declared(input).ifPresent(type -> types.put(input.name(), type)));
          return true;
        });
    return new Survey(subject, source, subject.supply().profiles(database, target, types));
  }

  NewColumns columns(Session session) {
    return new NewColumns(session, subject, source, profiles);
  }
}
