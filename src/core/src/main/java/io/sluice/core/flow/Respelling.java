package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StoredValues;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives the standard spelling to the values of a column that stays text in a flow, but feeds a
 * target column of another type. The database can then order and convert them.
 */
record Respelling(Reading reading) {
  /** What the database reads by itself. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?i) *([-+]?[0-9]*[.]?[0-9]*(e[-+]?[0-9]+)?|([0-9]{4}-[0-9-]{5}[ t]?)?([0-9][-+0-9:.z]*)?|true|false|yes|no|on|off|[tfyn]) *");

  /** The decimals of a second that a file may have. */
  private static final int NANOSECONDS = 9;

  /** Empty where the type takes text as it is. */
  static Optional<Respelling> of(
      int column, SqlType fed, Conversions conversions, boolean fromFile) {
    Reading meant = Reading.meantFor(column, fed, conversions, !fromFile);
    Kind kind = meant.type().kind();
    if (kind == Kind.TEXT || !fromFile) {
      return Optional.of(new Respelling(meant))
          .filter(unused -> meant.json() || meant.element() != null);
    }
    // Nothing may be rounded or cut yet: other nodes may compute with the value.
    SqlType wide =
        new SqlType(kind, meant.type().sql(), 0, kind.isNumber() ? 0 : NANOSECONDS, false);
    return Optional.of(new Respelling(new Reading(column, wide)));
  }

  /** A value that needs no other spelling, or has no reading, stays as it arrived. */
  @Nullable String apply(@Nullable String arrived, @Nullable String converted) {
    boolean stays =
        arrived == null
            || converted == null
            || converted.equals(arrived)
            || (reading.type().kind() != Kind.TEXT
                && PLAIN.matcher(arrived).matches()
                && converted.equals(StoredValues.convert(arrived, reading.type())));
    return stays ? arrived : converted;
  }
}
