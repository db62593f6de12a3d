package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.TypeFit;
import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.Optional;

/** Converts through {@link Functions}. A cast around each gives it the affinity that joins need. */
final class SqliteConversions implements Conversions {
  private final Syntax syntax;

  SqliteConversions(Syntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public SqlType text() {
    return SqliteTypes.TEXT;
  }

  @Override
  public SqlType bigint() {
    return SqliteTypes.INTEGER;
  }

  @Override
  public Optional<SqlType> type(Session session, String written) {
    TypeName name = TypeName.of(written);
    return switch (name.words()) {
      case "json" -> Optional.of(text());
      case "uuid" -> Optional.of(SqliteTypes.declared(written));
      case "decimal_text" -> Optional.of(SqliteTypes.declared(written));
      default -> name.standard(written).map(this::holding);
    };
  }

  @Override
  public SqlType holding(SqlType foreign) {
    return SqliteTypes.holding(foreign);
  }

  @Override
  public SqlType arrivingAs(SqlType type) {
    return SqliteTypes.mayLoseDigits(type) ? holding(type) : type;
  }

  @Override
  public boolean isJson(SqlType type) {
    return type.sql().equals("json");
  }

  @Override
  public boolean alwaysFits(SqlType from, SqlType to) {
    return from.equals(to)
        || to.equals(SqliteTypes.ANY)
        || (!SqliteTypes.mayLoseDigits(to) && TypeFit.always(from, to));
  }

  @Override
  public String convert(String value, SqlType from, SqlType to) {
    if (from.equals(to) || to.equals(SqliteTypes.ANY)) {
      return value;
    }
    if (to.holdsAnyText()) {
      return typed(asText(value, from), to);
    }
    String converted = "sluice_convert(%s, %s, %s)".formatted(value, argument(from), argument(to));
    return typed(
        isJson(to)
            ? Sql.when("json_valid(%s)".formatted(asText(value, from)), converted)
            : converted,
        to);
  }

  @Override
  public String restore(String text, SqlType type) {
    return type.equals(SqliteTypes.ANY)
        ? "sluice_restore(" + text + ")"
        : convert(text, text(), type);
  }

  @Override
  public String nullOf(SqlType type) {
    return typed("null", type);
  }

  @Override
  public String literal(String canonicalText, SqlType type) {
    return type.equals(text())
        ? syntax.text(canonicalText)
        : restore(syntax.text(canonicalText), type);
  }

  @Override
  public String asText(String value, SqlType type) {
    // A blob in a column of text is the text that its bytes spell.
    return type.kind() == Kind.TEXT || type.kind() == Kind.INTEGER
        ? "cast(%s as text)".formatted(value)
            + (SqliteTypes.collation(type).isEmpty() ? "" : " collate binary")
        : "cast(sluice_text(%s, %s) as text)".formatted(value, argument(type));
  }

  @Override
  public String asKeyText(String value, SqlType type) {
    String collation = SqliteTypes.collation(type);
    String text = asText(value, type);
    if (collation.endsWith("nocase")) {
      return "lower(" + text + ")";
    }
    return collation.endsWith("rtrim") ? "rtrim(" + text + ")" : text;
  }

  @Override
  public String differ(String left, String right, SqlType type) {
    return "((%s) is not (%s) collate binary)".formatted(left, right);
  }

  @Override
  public boolean computesWithText() {
    return true;
  }

  private String argument(SqlType type) {
    return syntax.text(Functions.argument(type));
  }

  private static String typed(String value, SqlType type) {
    String affinity =
        switch (type.kind()) {
          case BOOLEAN, INTEGER -> "integer";
          case DECIMAL ->
              SqliteTypes.isKeptAsText(type)
                  ? "text"
                  : SqliteTypes.isFraction(type) ? "real" : "numeric";
          case FLOAT -> "real";
          case TEXT, DATE, TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE -> "text";
          case BINARY -> "blob";
          case OTHER -> "";
        };
    String collation =
        SqliteTypes.isKeptAsText(type)
            ? " collate " + Functions.DECIMAL_ORDER
            : SqliteTypes.collation(type);
    return affinity.isEmpty()
        ? "(" + value + ")"
        : "(cast(%s as %s)%s)".formatted(value, affinity, collation);
  }
}
