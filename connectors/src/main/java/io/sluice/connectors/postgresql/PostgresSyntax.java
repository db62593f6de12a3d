package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.StandardSyntax;
import io.sluice.core.SluiceException;

final class PostgresSyntax extends StandardSyntax {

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

  @Override
  public String evaluatedOnce(String query) {
    return query + " offset 0";
  }
}
