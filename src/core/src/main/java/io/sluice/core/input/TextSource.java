package io.sluice.core.input;

import io.sluice.core.database.Column;
import io.sluice.core.input.values.Reading;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rows from outside the target's database: files, or another database. They arrive as text, and are
 * converted here, while the bulk load runs.
 */
public interface TextSource {

  /**
   * The columns, from headers or metadata alone. A file's are text; a database's have its types.
   * Names are as the source has them, trimmed, and no two have the same {@link InputNames#normal}
   * form.
   */
  List<Column> columns();

  /** The columns that each file does not have, by its path. Empty for a database. */
  default Map<String, Set<String>> lackedByFile() {
    return Map.of();
  }

  /**
   * Starts reading.
   *
   * @param readings the conversions wanted, none to the kind {@code OTHER}
   * @param surveyFirst whether to settle spellings before the first row, at the cost of a pass, so
   *     that {@link SpellingsSettledException} is never thrown
   */
  TextRows open(List<Reading> readings, boolean surveyFirst);
}
