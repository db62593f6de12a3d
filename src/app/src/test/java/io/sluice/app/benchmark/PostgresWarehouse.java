package io.sluice.app.benchmark;

import io.sluice.connectors.testing.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** PostgreSQL as it is run in earnest. Its SQL by hand makes every check and keeps the bad rows. */
final class PostgresWarehouse extends Warehouse {
  /** Sorting finds shared keys faster than a hash table of all keys. */
  private static final String OPENING =
      """
      begin isolation level repeatable read;
      set local jit = off;
      set local enable_hashagg = off;
      create temporary table shared_key on commit drop as select id from %s group by id having count(*) > 1;
      set local enable_hashagg = on;
      analyze shared_key;
      """;

  private static final String HAS_NULL =
      "num_nulls(s.id, s.product_id, s.customer_id, s.sold_on, s.qty, s.amount, s.channel) > 0";
  private static final String NO_QUANTITY = "s.qty <= 0";
  private static final String NO_PRODUCT = "s.product_id not in (select id from product)";
  private static final String SHARES_KEY = "s.id in (select id from shared_key)";
  private static final String IS_BAD =
      "(%s) is true".formatted(String.join(" or ", HAS_NULL, NO_QUANTITY, NO_PRODUCT, SHARES_KEY));
  private static final String COLUMNS = String.join(", ", Sales.COLUMNS);

  private final PostgresServer server;

  private PostgresWarehouse(PostgresServer server) {
    super(server.newDatabase(), "text");
    this.server = server;
    database.execute(
        """
        analyze product;
        create table refused (has_null boolean, no_quantity boolean, no_product boolean, shares_key boolean,
          id bigint, product_id integer, customer_id integer, sold_on date, qty integer, amount decimal,
          channel text, note text)""");
  }

  static PostgresWarehouse start() {
    return new PostgresWarehouse(
        PostgresServer.start(
            "fsync=on", "shared_buffers=1GB", "work_mem=64MB", "max_wal_size=8GB"));
  }

  /** Another database of the same server. It ends with this one. */
  PostgresWarehouse neighbour() {
    return new PostgresWarehouse(server);
  }

  @Override
  void copy(Path file, String table) {
    try (Connection connection = database.connect();
        InputStream rows = Files.newInputStream(file)) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("copy %s from stdin (format csv, header)".formatted(table), rows);
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The foreign key is validated afterwards, which saves most of the time. */
  @Override
  void seedTarget(Path file) {
    emptyTarget(TARGET);
    validatingOnce(() -> copy(file, TARGET));
  }

  @Override
  void validatingOnce(Runnable write) {
    database.execute("alter table sales drop constraint sales_product_id_fkey");
    write.run();
    database.execute("alter table sales add foreign key (product_id) references product");
  }

  @Override
  void settle(String table) {
    database.execute("vacuum (freeze, analyze) " + table);
    database.execute("checkpoint");
  }

  @Override
  String createScratch() {
    return "create unlogged table ";
  }

  @Override
  boolean checksByHand() {
    return true;
  }

  @Override
  void appendByHand(String source) {
    database.execute(
        OPENING.formatted(source)
            + refuse(source, IS_BAD)
            + "insert into sales select * from %s s where not %s order by id; commit"
                .formatted(source, IS_BAD));
  }

  /** Unlogged tables, unlike temporary ones, let the checks use both cores. */
  @Override
  void appendStaged(String source) {
    database.execute(
        """
        begin;
        set local jit = off;
        set local default_statistics_target = 10;
        set local enable_hashagg = off;
        create unlogged table shared_key as select id from %1$s group by id having count(*) > 1;
        analyze shared_key;
        create unlogged table bad as
          select s.ctid as place, s.*
          from %1$s s left join shared_key k on k.id = s.id left join product p on p.id = s.product_id
          where %2$s or %3$s or p.id is null or k.id is not null;
        analyze bad (place);
        %4$s
        insert into sales select * from %1$s s where not exists (select from bad where place = s.ctid);
        drop table shared_key, bad;
        commit"""
            .formatted(source, HAS_NULL, NO_QUANTITY, refuse("bad", "true")));
  }

  /** One pass sets aside the rows that are bad, new or changed. The others cost nothing more. */
  @Override
  void upsertByHand(String source) {
    database.execute(
        OPENING.formatted(source)
            + """
            lock table sales in share row exclusive mode;
            create temporary table notable on commit drop as
              select s.*, t.ctid as place, %2$s as is_bad from %1$s s left join sales t on t.id = s.id
              where %2$s or (%3$s) is distinct from (%4$s);
            """
                .formatted(source, IS_BAD, eachValue("s.%s"), eachValue("t.%s"))
            + refuse("notable", "is_bad")
            + """
            set local enable_hashjoin = off;
            set local enable_mergejoin = off;
            update sales t set %s from notable s where t.ctid = s.place and not is_bad;
            insert into sales select %s from notable where place is null and not is_bad;
            commit"""
                .formatted(eachValue("%1$s = s.%1$s"), COLUMNS));
  }

  @Override
  public void close() {
    server.close();
  }

  private static String refuse(String table, String condition) {
    return "insert into refused select %s, %s, %s, %s, %s from %s s where %s;\n"
        .formatted(HAS_NULL, NO_QUANTITY, NO_PRODUCT, SHARES_KEY, COLUMNS, table, condition);
  }
}
