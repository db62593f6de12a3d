package io.sluice.app.console;

import io.sluice.core.SluiceException;

/** What several controllers read from a request. */
final class Requests {
  private static final int LARGEST_PAGE = 500;

  private Requests() {}

  /** The answer to a fix of cells has their rows. */
  static void requireFewRows(int rows) {
    if (rows > LARGEST_PAGE) {
      throw SluiceException.invalid(
          "'cells' takes at most %d rows, not %d. Import a sheet for more"
              .formatted(LARGEST_PAGE, rows));
    }
  }

  static int pageSize(int limit) {
    if (limit < 1 || limit > LARGEST_PAGE) {
      throw SluiceException.invalid(
          "'limit' must be from 1 to %d, not %d".formatted(LARGEST_PAGE, limit));
    }
    return limit;
  }
}
