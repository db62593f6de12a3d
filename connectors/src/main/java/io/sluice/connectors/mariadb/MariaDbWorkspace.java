package io.sluice.connectors.mariadb;

import io.sluice.core.database.Session;

final class MariaDbWorkspace extends InnoDbWorkspace {
  // Without hash joins, tables that have no index meet in a nested loop, as they do where IN is
  // turned into EXISTS. Levels 3 and 4 would join by hash even where there is an index, and so read
  // a whole target for a few rows. A sort looks only at the first max_sort_length bytes of a text.
  private static final String FOR_SETS =
      """
      set join_cache_level = 8, join_buffer_size = 134217728, join_buffer_space_limit = 536870912,
        sort_buffer_size = 67108864, max_sort_length = 16384,
        tmp_memory_table_size = 134217728, max_heap_table_size = 134217728,
        optimizer_switch = 'in_to_exists=off'""";

  MariaDbWorkspace(MariaDbSyntax syntax, String schema) {
    super(syntax, schema);
  }

  /** MariaDB has no settings for one transaction. These are harmless, so they stay. */
  @Override
  public void prepareForSets(Session session) {
    session.execute(FOR_SETS);
  }

  /** A query only warns of a division by zero or a bad cast. An assignment is strict. */
  @Override
  public void probe(Session session, String query) {
    session.execute(
        "begin not atomic declare sluice_probe bigint default (%s); end".formatted(query));
  }

  @Override
  void defineLeniently(Session session, String statement) {
    session.execute("set statement innodb_strict_mode = 0 for " + statement);
  }
}
