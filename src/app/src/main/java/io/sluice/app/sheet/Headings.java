package io.sluice.app.sheet;

import io.sluice.core.Digests;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.mapping.Mapping;
import java.util.List;

/** The columns that Sluice adds to a sheet, before and after those of the rows. */
final class Headings {
  static final String ID = "sluice:id";
  static final String ACTION = "sluice:action";
  static final String REASONS = "sluice:reasons";
  static final String STEP = "sluice:step";
  static final String SOURCE = "sluice:source";
  static final String REVISION = "sluice:revision";

  static final List<String> BEFORE = List.of(ID, ACTION, REASONS);
  static final List<String> AFTER = List.of(STEP, SOURCE, REVISION);

  private Headings() {}

  static boolean isOwn(String normalName) {
    return BEFORE.contains(normalName) || AFTER.contains(normalName);
  }

  /**
   * A row's revision as a sheet carries it. The hash tells it from a row that has the same id and
   * revision in another mapping or database.
   */
  static String revision(Mapping mapping, ErrorRow row) {
    return "r"
        + row.revision()
        + "-"
        + Digests.shortHash(mapping.name() + " " + row.id() + " " + row.run(), 8);
  }
}
