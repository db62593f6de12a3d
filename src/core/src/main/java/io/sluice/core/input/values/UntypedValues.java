package io.sluice.core.input.values;

import io.sluice.core.database.SqlType;
import java.util.Collection;

/**
 * The type by which a column that has none is ordered, and the advice where there is no such type.
 */
public final class UntypedValues {
  private UntypedValues() {}

  /**
   * Of the types of two target columns that one column feeds, the one that keeps more of its order.
   */
  public static SqlType finer(SqlType first, SqlType other) {
    boolean coarser =
        switch (first.kind()) {
          case TEXT -> true;
          case INTEGER ->
              other.kind().isNumber()
                  && (other.kind() != first.kind() || other.size() > first.size());
          case DATE -> other.kind().hasDate();
          default -> other.kind() == first.kind() && other.scale() > first.scale();
        };
    return coarser ? other : first;
  }

  /** What to do about columns that are ordered without a type. */
  public static String remedy(Collection<String> names) {
    return "Give %s a type under the file's 'types' (text, if that is meant), or cast it in the SQL."
        .formatted(InputNames.quoted(names));
  }

  /** What is wrong with computing with such columns, and what to do. */
  public static String inArithmetic(Collection<String> names) {
    return "Arithmetic needs numbers, but a column without a type is text. Give %s a type under the source's 'types', as in: types: {%s: \"decimal(9,2)\"}"
        .formatted(InputNames.quoted(names), names.iterator().next());
  }
}
