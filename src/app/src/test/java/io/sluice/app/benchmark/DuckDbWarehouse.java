package io.sluice.app.benchmark;

import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;

/** A DuckDB file. Its SQL by hand is one bare statement over rows known to be valid. */
final class DuckDbWarehouse extends Warehouse {
  DuckDbWarehouse() {
    super(TestDatabase.duckdbOnDisk(), "text");
  }

  @Override
  void copy(Path file, String table) {
    database.execute("copy %s from '%s' (header)".formatted(table, file));
  }

  /** Closing the file has made a checkpoint. */
  @Override
  void settle(String table) {}

  @Override
  boolean isEmbedded() {
    return true;
  }

  @Override
  void appendByHand(String source) {
    database.execute("insert into sales select * from " + source);
  }

  @Override
  void upsertByHand(String source) {
    database.execute(
        """
        merge into sales t using %s s on t.id = s.id
        when matched and (%s) is distinct from (%s) then update set %s
        when not matched then insert"""
            .formatted(source, eachValue("s.%s"), eachValue("t.%s"), eachValue("%1$s = s.%1$s")));
  }
}
