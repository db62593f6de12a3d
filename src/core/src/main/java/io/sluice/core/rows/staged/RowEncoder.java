package io.sluice.core.rows.staged;

import io.sluice.core.database.SqlType;
import io.sluice.core.input.TextRow;
import io.sluice.core.input.values.Reading;
import io.sluice.core.plan.Absences;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.PackedTexts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays a row's values out as {@link StagedRows} has them. */
final class RowEncoder {
  static final String DOUBTFUL = "1";

  private final @Nullable String[] row;
  private final Absences absences;
  private final boolean packed;
  private final @Nullable String[] keptTexts;
  private final int width;
  private final int[] inSource;
  private final int[] columns;
  private final SqlType[] types;
  private final boolean[] keepsText;
  private final boolean[] printsBack;

  /** Takes the readings that the rows offer. Those of columns that a source has lost are null. */
  RowEncoder(PlannedStep load, List<Reading> offered, int width) {
    Input input = load.plan().input();
    this.width = width;
    inSource = input.readings().stream().mapToInt(offered::indexOf).toArray();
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

  /** Returns the row, whose number is the caller's to set. */
  @Nullable String[] encode(TextRow values) {
    String malformed = values.malformed();
    row[SystemColumn.FILE.position()] = values.file();
    row[SystemColumn.LINE.position()] = values.line() == 0 ? null : Long.toString(values.line());
    row[SystemColumn.SPELLINGS.position()] = values.spellings();
    row[SystemColumn.MALFORMED.position()] = malformed;
    row[SystemColumn.DOUBT.position()] = malformed == null ? null : DOUBTFUL;

    int position = StagedRows.FIRST_VALUE;
    for (int i = 0; i < columns.length; i++) {
      String converted = inSource[i] < 0 ? null : values.converted(inSource[i]);
      row[position++] = converted;
      if (keepsText[i]) {
        String kept = toKeep(i, columns[i] < width ? values.arrived(columns[i]) : null, converted);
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
      row[position] = absences.marks(column -> column >= width || values.lacks(column));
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
    boolean mayLoseSpaces = arrived.endsWith(" ") && !types[reading].holdsAnyText();
    return printsBack[reading] && arrived.equals(converted) && !mayLoseSpaces ? null : arrived;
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
