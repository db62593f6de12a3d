package io.sluice.core.undo.journal;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The rows of a table as they stood before and after one write. Several writes share the table that
 * holds them.
 *
 * @param write the number of that write; a later one has a higher number
 */
public record Images(TableName table, List<Column> columns, long write) {
  /** Fewer rows are joined quickly by any plan. */
  private static final long WORTH_ANALYZING = 500;

  /** Its sign is what a row adds to the table's copies of those values. */
  public enum Side {
    BEFORE(-1),
    /** Rows that are kept only until the two sides have been worked out. */
    PENDING(0),
    AFTER(1);

    private final int sign;

    Side(int sign) {
      this.sign = sign;
    }
  }

  /** Finds or makes the table whose name starts so, for rows of something with these columns. */
  static Images in(
      Session session,
      String prefix,
      String of,
      List<Column> columns,
      long write,
      boolean indexed) {
    TableName table =
        session.database().workTable(prefix + Digests.shortHash(of + Json.write(columns), 12));
    Images images = new Images(table, columns, write);
    if (!images.exists(session)) {
      if (commitsOnDefinition(session)) {
        session.database().write(other -> images.create(other, indexed));
      } else {
        images.create(session, indexed);
      }
    }
    return images;
  }

  /** Adds the rows of what follows {@code from}, and returns their number. */
  public long add(Session session, Side side, String from) {
    long rows = session.execute(insert(session, side) + from);
    if (rows >= WORTH_ANALYZING && side != Side.AFTER && !commitsOnDefinition(session)) {
      session.dialect().workspace().analyze(session, table);
    }
    return rows;
  }

  /** The statement that adds rows, up to and including {@code from}. */
  String insert(Session session, Side side) {
    return "insert into %1$s (sl_write, sl_side, %2$s) select %3$d, %4$d, %2$s from "
        .formatted(sql(session), names(session), write, side.sign);
  }

  public void remove(Session session, Side side) {
    session.execute("delete from " + from(session, side));
  }

  public void removeAll(Session session) {
    session.execute("delete from %s where sl_write = %d".formatted(sql(session), write));
  }

  /** One side's rows, as what follows {@code from}. */
  public String from(Session session, Side side) {
    return "%s where sl_write = %d and sl_side = %d".formatted(sql(session), write, side.sign);
  }

  public String query(Session session, Side side) {
    return "select %s from %s".formatted(names(session), from(session, side));
  }

  /** The same rows, in some of their columns. */
  public Images only(Collection<String> names) {
    return new Images(
        table, columns.stream().filter(column -> names.contains(column.name())).toList(), write);
  }

  /**
   * That a row in scope equals one of a side's, by the columns' own comparison. Null equals none.
   */
  public String hasEqual(Session session, Side side) {
    return "(%s) in (%s)".formatted(names(session), query(session, side));
  }

  /** That a row in scope has exactly the values of one of a side's. */
  public String hasCopy(Session session, Side side) {
    return "%1$s in (select sl_hash from (select distinct %1$s as sl_hash from %2$s) hashes)"
        .formatted(hash(session), from(session, side));
  }

  /** The SQL of a text that is equal for rows in scope exactly when all their values are. */
  public String hash(Session session) {
    Syntax syntax = session.dialect().syntax();
    Conversions conversions = session.dialect().conversions();
    List<String> values =
        columns.stream()
            .map(
                column ->
                    syntax.jsonString(
                        conversions.asText(syntax.quote(column.name()), column.type())))
            .toList();
    // The substr cuts nothing. It gives the hash a type that MariaDB can join by hash.
    return "substr(%s, 1, 32)".formatted(syntax.hash(syntax.concat(values)));
  }

  /** The rows of one {@code from} that are left when each row of another takes a copy away. */
  public String surplus(Session session, String from, String less) {
    return """
        (select %1$s, sl_hash, row_number() over (partition by sl_hash order by sl_hash) as sl_copy
          from (select %1$s, %2$s as sl_hash from %3$s) hashed) numbered
        left join (select sl_other, count(*) as sl_copies from (select %2$s as sl_other from %4$s) hashed group by sl_other) others
        on sl_other = sl_hash where sl_copy > coalesce(sl_copies, 0)"""
        .formatted(names(session), hash(session), from, less);
  }

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  /** The columns, as a list in SQL. */
  public String names(Session session) {
    return Sql.list(columnNames().stream().map(session.dialect().syntax()::quote).toList());
  }

  public String sql(Session session) {
    return session.dialect().syntax().table(table);
  }

  private boolean exists(Session session) {
    return session.dialect().workspace().tablesStartingWith(session, table.name()).contains(table);
  }

  private void create(Session session, boolean indexed) {
    session.dialect().locks().lock(session, "journal " + table.name());
    if (exists(session)) {
      return;
    }
    SqlType number = session.dialect().conversions().bigint();
    List<Column> all =
        new ArrayList<>(List.of(new Column("sl_write", number), new Column("sl_side", number)));
    all.addAll(columns);
    Workspace workspace = session.dialect().workspace();
    workspace.create(session, table, all, Workspace.Durability.LOGGED);
    if (indexed) {
      workspace.index(session, table, "sl_write");
    }
  }

  private static boolean commitsOnDefinition(Session session) {
    return session.dialect().catalog().commitsByItself("create table t (n integer)");
  }
}
