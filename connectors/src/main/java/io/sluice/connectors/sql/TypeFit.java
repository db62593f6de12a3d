package io.sluice.connectors.sql;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.util.Optional;

/** Which types hold all values of which others, by their kinds and sizes alone. */
public final class TypeFit {
  /** Decimals of up to this many digits are within the range of every float. */
  private static final int FLOAT_DIGITS = 38;

  private TypeFit() {}

  public static boolean always(SqlType from, SqlType to) {
    if (from.equals(to) || to.holdsAnyText()) {
      return true;
    }
    return switch (to.kind()) {
      case TEXT, BINARY ->
          from.kind() == to.kind()
              && (to.size() == 0 || (from.size() > 0 && from.size() <= to.size()));
      case INTEGER -> isExact(from) && from.scale() <= 0 && from.size() > 0 && inRange(from, to);
      case DECIMAL -> isExact(from) && inRange(from, to);
      case FLOAT -> (from.unsigned() || !to.unsigned()) && withinFloat(from, to);
      default -> false;
    };
  }

  private static boolean withinFloat(SqlType from, SqlType to) {
    return switch (from.kind()) {
      case INTEGER -> from.size() > 0 && from.size() <= Long.SIZE;
      case DECIMAL -> from.size() > 0 && from.size() <= FLOAT_DIGITS;
      case FLOAT -> from.size() <= to.size();
      default -> false;
    };
  }

  private static boolean inRange(SqlType from, SqlType to) {
    Optional<NumberRange> values = NumberRange.of(from);
    return NumberRange.of(to).map(room -> values.filter(room::holds).isPresent()).orElse(true);
  }

  private static boolean isExact(SqlType type) {
    return type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL;
  }
}
