package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;

/** PostgreSQL's types, by the names that {@code format_type} gives. */
final class PostgresTypes {
  static final SqlType TEXT = of("text");
  static final SqlType BIGINT = of("bigint");
  static final SqlType NUMERIC = of("numeric");
  private static final String COLLATE = " collate ";
  static final int MICROSECONDS = 6;

  private PostgresTypes() {}

  /** A type has one spelling here, so that equal types are equal records. */
  static SqlType of(String formatted) {
    if (formatted.equals("bpchar")) {
      return SqlType.of(Kind.TEXT, formatted);
    }
    return TypeName.of(formatted)
        .standard(formatted)
        .map(
            type ->
                switch (type.kind()) {
                  case TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE -> temporal(type.kind(), type.scale());
                  default -> type;
                })
        .orElse(SqlType.of(Kind.OTHER, formatted));
  }

  static SqlType temporal(Kind kind, int decimals) {
    String name =
        switch (kind) {
          case TIME -> "time";
          case TIMESTAMP -> "timestamp";
          default -> "timestamptz";
        };
    return decimals >= MICROSECONDS
        ? TypeName.sized(kind, name, 0, MICROSECONDS)
        : TypeName.sized(kind, name + "(" + decimals + ")", 0, decimals);
  }

  static boolean isArray(SqlType type) {
    return name(type).endsWith("[]");
  }

  /** The type in a collation under which different texts can be equal. */
  static SqlType collated(SqlType type, String collation) {
    return TypeName.sized(type.kind(), type.sql() + COLLATE + collation, type.size(), type.scale());
  }

  /** The type's spelling without its collation. */
  static String name(SqlType type) {
    int end = type.sql().indexOf(COLLATE);
    return end < 0 ? type.sql() : type.sql().substring(0, end);
  }

  /** The type's COLLATE clause, with a leading space; empty if it has none. */
  static String collation(SqlType type) {
    return type.sql().substring(name(type).length());
  }
}
