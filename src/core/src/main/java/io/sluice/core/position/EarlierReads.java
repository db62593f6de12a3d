package io.sluice.core.position;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;

/** Tells whether a step would pass over rows because it has loaded them before. */
public final class EarlierReads {
  private EarlierReads() {}

  public static boolean exist(Session session, String mapping, String step) {
    String ofStep = " where mapping = ? and step_name = ?";
    Database database = session.database();
    return session.exists(
            database.work("positions")
                + ofStep
                + " and kind in ('watermark', 'source') and mark is not null",
            mapping,
            step)
        || session.exists(database.work("loaded_files") + ofStep, mapping, step);
  }
}
