package io.sluice.connectors.postgresql;

import io.sluice.core.database.Commits;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Compares the transaction that wrote a row with the oldest one that an earlier snapshot saw open.
 * The snapshot's list of open transactions would be sharper, but it leaves out subtransactions.
 */
final class PostgresCommits implements Commits {
  private static final String PARTS =
      """
      with recursive part(id) as (
        select ?::regclass::oid union select inhrelid from pg_inherits join part on inhparent = id)
      select id::bigint, relkind in ('r', 'p', 'm') from part join pg_class on pg_class.oid = id order by id""";

  private record Part(long id, boolean hasTransactions) {}

  @Override
  public Optional<Horizon> horizon(Session session, TableName table) {
    String name = session.dialect().syntax().table(table);
    List<Part> parts =
        session.list(PARTS, row -> new Part(row.getLong(1), row.getBoolean(2)), name);
    // A grant on all columns, one by one, does not cover the system columns.
    if (!parts.stream().allMatch(Part::hasTransactions)
        || session.number("select has_table_privilege(?, 'select')::int", name) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Horizon(
            history(session),
            session.number("select pg_snapshot_xmin(pg_current_snapshot())::text::bigint"),
            parts.stream().map(Part::id).toList()));
  }

  /**
   * A row has only the low 32 bits of its transaction, and keeps them when it is frozen. So the
   * test is on that circle: after a wraparound it lets a few old rows through, and misses none. A
   * partition that was attached since, or a table swapped in, brings rows of any age.
   */
  @Override
  public Optional<String> writtenSince(Horizon earlier, Horizon now) {
    if (!earlier.history().equals(now.history()) || earlier.oldestOpen() > now.oldestOpen()) {
      return Optional.empty();
    }
    return Optional.of(
        """
        (((xmin::text::bigint - %1$d) & 4294967295) < (select pg_snapshot_xmax(pg_current_snapshot())::text::bigint - %1$d)
          or tableoid::bigint not in (%2$s))"""
            .formatted(
                earlier.oldestOpen(),
                earlier.parts().stream().map(String::valueOf).collect(Collectors.joining(", "))));
  }

  /** Another cluster, a recovery to an earlier time and a failover each give numbers out anew. */
  private static String history(Session session) {
    boolean mayAsk =
        session.number(
                """
                select count(*) from pg_proc
                where proname in ('pg_control_system', 'pg_control_checkpoint') and has_function_privilege(oid, 'execute')""")
            == 2;
    String cluster =
        mayAsk
            ? "(pg_control_system()).system_identifier, (pg_control_checkpoint()).timeline_id"
            : "pg_postmaster_start_time()";
    return session
        .first(
            "select concat_ws('/', %s, oid) from pg_database where datname = current_database()"
                .formatted(cluster),
            row -> row.getString(1))
        .orElseThrow();
  }
}
