package io.sluice.connectors.mariadb;

import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A scratch table under a name of its own, while a {@link SecondConnection} helps to fill it. If
 * the work fails, it is dropped with the others whose names begin alike.
 */
record SharedTable(Session session, TableName name, TableName finalName) {
  static SharedTable toBecome(Session session, TableName table) {
    String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    return new SharedTable(
        session, new TableName(table.schema(), table.name() + "_" + suffix), table);
  }

  /** Takes over the table that has the final name. */
  void adopt() {
    rename(finalName, name);
  }

  /** Gives it its final name, which only the fenced session can do. */
  void publish() {
    rename(name, finalName);
    // A rename loses the count of rows, and a join's hash table would be made for one.
    session.execute("analyze table " + session.dialect().syntax().table(finalName));
  }

  private void rename(TableName from, TableName to) {
    Syntax syntax = session.dialect().syntax();
    session.execute("rename table %s to %s".formatted(syntax.table(from), syntax.table(to)));
  }
}
