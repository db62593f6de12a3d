package io.sluice.connectors.export;

import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.SqlType;

/** Spells timestamps as JSON's and XML's readers expect them. */
final class IsoText {
  private IsoText() {}

  static String of(String canonical, SqlType type) {
    boolean isTimestamp =
        type.kind() == SqlType.Kind.TIMESTAMP || type.kind() == SqlType.Kind.TIMESTAMP_WITH_ZONE;
    if (!isTimestamp || canonical.indexOf(' ') != canonical.lastIndexOf(' ')) {
      return canonical;
    }
    return canonical.replace(' ', 'T').replace(CanonicalText.UTC, "Z");
  }
}
