package io.sluice.app.benchmark;

import io.sluice.connectors.testing.MariaDbServer;
import io.sluice.connectors.testing.MySqlServer;
import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;

/**
 * A durable MariaDB or MySQL. Its SQL by hand is one bare statement over rows known to be valid.
 */
final class MariaDbWarehouse extends Warehouse {
  private static final String BUFFER_POOL = "--innodb-buffer-pool-size=1G";

  private MariaDbWarehouse(TestDatabase database) {
    super(database, "varchar(100)");
  }

  static MariaDbWarehouse mariaDb() {
    return new MariaDbWarehouse(
        MariaDbServer.start(BUFFER_POOL, "--innodb-log-file-size=1G").newDatabase());
  }

  static MariaDbWarehouse mySql() {
    return new MariaDbWarehouse(
        MySqlServer.newDurableDatabase(
            BUFFER_POOL, "--innodb-redo-log-capacity=1G", "--local-infile=1"));
  }

  /** An empty field would be read as 0 or the empty string. */
  @Override
  void copy(Path file, String table) {
    database.execute(
        """
        load data local infile '%s' into table %s
        fields terminated by ',' optionally enclosed by '"' ignore 1 lines
        (id, product_id, @customer_id, sold_on, qty, amount, channel, @note)
        set customer_id = nullif(@customer_id, ''), note = nullif(@note, '')"""
            .formatted(file, table));
  }

  @Override
  String checksOpening() {
    return """
        set sort_buffer_size = 67108864, tmp_table_size = 134217728, max_heap_table_size = 134217728;
        create table shared_key as select sql_big_result id from staged group by id having count(*) > 1;""";
  }

  @Override
  String workSchema() {
    return database.rows("select concat(database(), '_sluice')").get(0);
  }

  @Override
  void settle(String table) {
    database.execute("analyze table " + table);
  }

  @Override
  void appendByHand(String source) {
    database.execute("insert into sales select * from " + source);
  }

  /** MariaDB does not rewrite a row that an update leaves as it was. */
  @Override
  void upsertByHand(String source) {
    database.execute(
        "insert into sales select * from %s s on duplicate key update %s"
            .formatted(source, eachValue("%1$s = s.%1$s")));
  }
}
