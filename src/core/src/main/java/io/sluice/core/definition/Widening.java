package io.sluice.core.definition;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableColumn;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column that is too narrow for the values that come.
 *
 * @param wider a type that holds those and all that the column can hold; null if there is none
 * @param rounds whether the column as it is would round values, instead of refusing them
 */
record Widening(TableColumn column, @Nullable SqlType wider, boolean rounds) {
  /** Empty where the column is wide enough, or the values are of another family. */
  static Optional<Widening> of(
      TableColumn column, SqlType need, Conversions conversions, Definitions definitions) {
    SqlType present = column.type();
    if (isExact(present) && isExact(need)) {
      return ofNumbers(column, need, conversions, definitions);
    }
    SqlType holding = conversions.holding(need);
    boolean sameKind = present.kind() == need.kind();
    boolean grows =
        switch (present.kind()) {
          case TEXT, BINARY ->
              sameKind
                  && present.size() > 0
                  && present.size() < Integer.MAX_VALUE
                  && (need.size() == 0 || need.size() > present.size());
          case FLOAT -> sameKind && need.size() > present.size();
          case DATE -> need.kind() == Kind.TIMESTAMP;
          case TIME, TIMESTAMP, TIMESTAMP_WITH_ZONE ->
              sameKind && Math.min(need.scale(), holding.scale()) > present.scale();
          default -> false;
        };
    boolean rounds = sameKind && present.kind() != Kind.TEXT && present.kind() != Kind.BINARY;
    return grows ? Optional.of(new Widening(column, holding, rounds)) : Optional.empty();
  }

  private static Optional<Widening> ofNumbers(
      TableColumn column, SqlType need, Conversions conversions, Definitions definitions) {
    SqlType present = column.type();
    boolean bothWhole = present.kind() == Kind.INTEGER && need.kind() == Kind.INTEGER;
    if (present.size() == 0 || (bothWhole && need.size() > 0 && bits(need) <= bits(present))) {
      return Optional.empty();
    }
    if (bothWhole && need.size() > 0 && bits(need) <= Long.SIZE) {
      return Optional.of(new Widening(column, conversions.bigint(), false));
    }
    boolean rounds = present.kind() == Kind.DECIMAL && need.scale() > present.scale();
    // Of an integer's digits, the first is not free.
    int room = wholeDigits(present) - (present.kind() == Kind.INTEGER ? 1 : 0);
    if (need.size() > 0 && need.scale() <= present.scale() && wholeDigits(need) <= room) {
      return Optional.empty();
    }
    SqlType wider =
        need.size() == 0
            ? conversions.holding(need)
            : definitions.decimal(
                Math.max(wholeDigits(present), wholeDigits(need)),
                Math.max(present.scale(), need.scale()));
    return Optional.of(new Widening(column, isExact(wider) ? wider : null, rounds));
  }

  private static boolean isExact(SqlType type) {
    return type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL;
  }

  private static int bits(SqlType type) {
    return type.size() + (type.unsigned() ? 1 : 0);
  }

  private static int wholeDigits(SqlType type) {
    return type.kind() == Kind.DECIMAL
        ? type.size() - type.scale()
        : BigInteger.ONE.shiftLeft(bits(type) - 1).toString().length();
  }
}
