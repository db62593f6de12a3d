package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.SluiceException;
import java.util.regex.Pattern;

final class PostgresSyntax extends StandardSyntax {
  private static final Pattern MAY_JOIN =
      Pattern.compile("\\b(join|select)\\b", Pattern.CASE_INSENSITIVE);

  @Override
  public ColumnLimits columnLimits() {
    return new ColumnLimits(1600, 1664);
  }

  @Override
  public String text(String value) {
    if (value.indexOf('\0') >= 0) {
      throw SluiceException.failed("PostgreSQL cannot store the character U+0000. Remove it");
    }
    // A plain string's backslashes depend on standard_conforming_strings.
    return value.indexOf('\\') < 0
        ? super.text(value)
        : "E" + super.text(value.replace("\\", "\\\\"));
  }

  @Override
  public String hash(String text) {
    return "md5(convert_to(%s, 'UTF8'))".formatted(text);
  }

  /**
   * Under a limit, the planner bets on an early match and joins each row with each, which takes
   * hours where there is none. A materialized query is planned whole, and still read only as far as
   * its first row.
   */
  @Override
  public String anyRow(String from) {
    return MAY_JOIN.matcher(from).find()
        ? "with sl_any as materialized (select 1 from %s) select 1 from sl_any limit 1"
            .formatted(from)
        : super.anyRow(from);
  }

  @Override
  public String evaluatedOnce(String query) {
    return query + " offset 0";
  }
}
