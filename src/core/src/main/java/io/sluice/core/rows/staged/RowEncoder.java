package io.sluice.core.rows.staged;

import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.Reading;
import io.sluice.core.plan.Absences;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.PackedTexts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.step.PlannedStep;
import org.jspecify.annotations.Nullable;

/** Lays a row's values out as {@link StagedRows} has them. */
final class RowEncoder {
  static final String DOUBTFUL = "1";

  private final @Nullable String[] row;
  private final Absences absences;
  private final boolean packed;
  private final @Nullable String[] keptTexts;
  private final int[] columns;
  private final SqlType[] types;
  private final boolean[] keepsText;
  private final boolean[] printsBack;

  /** A row's values as they arrived, and as each reading converts them. */
  interface Values {
    @Nullable String arrived(int column);

    @Nullable String converted(int reading);

    /** Whether the row does not have the column at all. */
    boolean lacks(int column);
  }

  RowEncoder(PlannedStep load) {
    Input input = load.plan().input();
    int readings = input.readings().size();
    absences = input.absences();
    packed = input.packed();
    keptTexts = new String[readings];
    row = new String[StagedRows.columns(load).size()];
    columns = input.readings().stream().mapToInt(Reading::column).toArray();
    types = input.readings().stream().map(Reading::type).toArray(SqlType[]::new);
    keepsText = new boolean[readings];
    printsBack = new boolean[readings];
    for (int i = 0; i < readings; i++) {
      keepsText[i] = input.keepsText(i);
      printsBack[i] = input.arrivesAsText() && printsBack(types[i]);
    }
  }

  /** Fills the values in, and returns the row, whose origin is the caller's to set. */
  @Nullable String[] encode(Values values) {
    int position = StagedRows.FIRST_VALUE;
    row[SystemColumn.DOUBT.position()] = null;
    for (int i = 0; i < columns.length; i++) {
      String converted = values.converted(i);
      row[position++] = converted;
      if (keepsText[i]) {
        String kept = toKeep(i, values.arrived(columns[i]), converted);
        if (packed) {
          keptTexts[i] = kept;
        } else {
          row[position++] = kept;
        }
        if (converted == null && kept != null) {
          row[SystemColumn.DOUBT.position()] = DOUBTFUL;
        }
      }
    }
    if (packed) {
      row[position++] = PackedTexts.pack(keptTexts);
    }
    if (absences.any()) {
      row[position] = absences.marks(values::lacks);
    }
    return row;
  }

  private @Nullable String toKeep(
      int reading, @Nullable String arrived, @Nullable String converted) {
    if (arrived == null) {
      return null;
    }
    if (converted == null) {
      return arrived.isBlank() && types[reading].kind() != SqlType.Kind.TEXT ? "" : arrived;
    }
    return printsBack[reading] && arrived.equals(converted) && !arrived.endsWith(" ")
        ? null
        : arrived;
  }

  /** Whether every database gives a value of the type back in the very text that was loaded. */
  private static boolean printsBack(SqlType type) {
    return switch (type.kind()) {
      case INTEGER, DATE, TEXT, BOOLEAN -> true;
      case DECIMAL -> type.size() > type.scale();
      default -> false;
    };
  }
}
