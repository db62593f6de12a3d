package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.Map;

/** A check over target columns that the mapping adds to those of the catalog. */
public sealed interface DeclaredCheck {
  String name();

  Origin origin();

  /** Rejects a row for which the SQL condition is false. */
  record Condition(String name, String condition, Origin origin) implements DeclaredCheck {}

  /** Rejects rows that share these columns' values. */
  record Unique(String name, List<String> columns, Origin origin) implements DeclaredCheck {
    public Unique {
      columns = List.copyOf(columns);
    }
  }

  /**
   * Rejects a row without a parent.
   *
   * @param match target columns by parent column
   */
  record References(String name, String table, Map<String, String> match, Origin origin)
      implements DeclaredCheck {
    public References {
      match = Copies.ordered(match);
    }
  }
}
