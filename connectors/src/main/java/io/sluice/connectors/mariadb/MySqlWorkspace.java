package io.sluice.connectors.mariadb;

import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

final class MySqlWorkspace extends InnoDbWorkspace {
  // A sort looks only at the first max_sort_length bytes of a text.
  private static final String FOR_SETS =
      """
      set join_buffer_size = 134217728, sort_buffer_size = 67108864, max_sort_length = 16384,
        tmp_table_size = 134217728, max_heap_table_size = 134217728""";

  private static final Pattern IF_NEW =
      Pattern.compile("(?i)(create index|add column) if not exists");
  private static final Set<Integer> ALREADY_THERE = Set.of(1060, 1061);
  private static final int ROW_TOO_LARGE = 1118;

  private final boolean needsKeys;

  /**
   * The work schema on one server.
   *
   * @param needsKeys whether it refuses tables without a primary key, as hosted ones often do
   */
  MySqlWorkspace(MariaDbSyntax syntax, String schema, boolean needsKeys) {
    super(syntax, schema);
    this.needsKeys = needsKeys;
  }

  @Override
  public Optional<String> lasting(String statement) {
    return super.lasting(IF_NEW.matcher(statement).replaceFirst("$1"));
  }

  @Override
  public void define(Session session, String statement) {
    try {
      session.execute(statement);
    } catch (DatabaseException e) {
      if (!ALREADY_THERE.contains(MariaDbFailures.number(e))) {
        throw e;
      }
    }
  }

  /** MySQL has no settings for one transaction. These are harmless, so they stay. */
  @Override
  public void prepareForSets(Session session) {
    session.execute(FOR_SETS);
  }

  /** A query only warns of a division by zero or a bad cast. A write is strict. */
  @Override
  public void probe(Session session, String query) {
    String table = syntax.table(new TableName(schema, "probe"));
    session.execute(
        "create temporary table if not exists %s (id serial primary key, n bigint)"
            .formatted(table));
    session.execute("replace into %s select 1, (%s)".formatted(table, query));
  }

  /** The setting needs a privilege that few tables make necessary. */
  @Override
  void defineLeniently(Session session, String statement) {
    try {
      session.execute(statement);
    } catch (DatabaseException e) {
      if (MariaDbFailures.number(e) != ROW_TOO_LARGE) {
        throw e;
      }
      session.execute("set innodb_strict_mode = 0");
      session.execute(statement);
    }
  }

  @Override
  String withOptions(String statement) {
    return super.withOptions(
        needsKeys && !statement.contains("primary key")
            ? statement.substring(0, statement.lastIndexOf(')'))
                + ", sl_hidden_key bigint auto_increment invisible primary key)"
            : statement);
  }
}
