package io.sluice.core.mapping;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a database for its tables. Found through {@link ServiceLoader}. */
public interface TableLister {
  /** A table's own name, and how its database's SQL spells it with its schema. */
  record Listed(String name, String sql) {}

  /** A schema's tables, parents first. Without a schema, those of the connection's own. */
  List<Listed> list(
      ConnectionSettings connection,
      @Nullable String schema,
      Path projectFolder,
      ClassLoader plugins);
}
