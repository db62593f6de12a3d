package io.sluice.core.input.values;

import io.sluice.core.database.SqlType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts single values to the canonical text of a type. The result is null where the value is
 * null, where it is blank and the type is not text, and where it does not convert or fit. Text that
 * is already canonical is returned as the same instance.
 */
public final class StoredValues {
  private static final int MOST_REMEMBERED = 1_000;
  private static final Map<SpeltColumn, ColumnSpelling> REMEMBERED = new ConcurrentHashMap<>();

  private record SpeltColumn(String name, String spellings) {
    ColumnSpelling spelling() {
      return FileSpellings.fromStored(spellings).of(InputNames.normal(name));
    }
  }

  private StoredValues() {}

  /** Converts a value in standard spelling, such as the canonical text of any type. */
  public static @Nullable String convert(@Nullable String text, SqlType to) {
    return convert(text, to, ColumnSpelling.STANDARD);
  }

  /**
   * Converts a value from the error stack as it was converted when it arrived. Where it has no
   * reading in those spellings, it may be a correction, and is read in the standard ones.
   *
   * @param spellings what {@link TextRows#spellings} gave for its row
   */
  public static @Nullable String convert(
      @Nullable String text, SqlType to, String columnName, @Nullable String spellings) {
    if (text == null || spellings == null) {
      return convert(text, to);
    }
    if (REMEMBERED.size() > MOST_REMEMBERED) {
      REMEMBERED.clear();
    }
    ColumnSpelling spelling =
        REMEMBERED.computeIfAbsent(new SpeltColumn(columnName, spellings), SpeltColumn::spelling);
    String converted = convert(text, to, spelling);
    // 1.234 that was too large as a thousand and more must not come back as one and a bit.
    boolean ambiguous = to.kind().isNumber() && DecimalMark.isAmbiguous(Values.trim(text));
    return converted != null || ambiguous ? converted : convert(text, to);
  }

  /** As above, for a reading, and for another database's values, which have no spellings. */
  public static @Nullable String read(
      @Nullable String text, Reading reading, String columnName, @Nullable String spellings) {
    return text == null
        ? null
        : reading.convert(
            text,
            reading.json() && JsonStrings.has(spellings, columnName),
            (value, type) -> convert(value, type, columnName, spellings));
  }

  private static @Nullable String convert(
      @Nullable String text, SqlType to, ColumnSpelling spelling) {
    String converted = text == null ? null : Values.convert(text, to, spelling);
    boolean freeText = to.kind() == SqlType.Kind.TEXT || to.kind() == SqlType.Kind.OTHER;
    return converted != null && freeText && !StorableText.isStorable(converted) ? null : converted;
  }
}
