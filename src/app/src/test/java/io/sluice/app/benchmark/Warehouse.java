package io.sluice.app.benchmark;

import io.sluice.connectors.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database of a benchmark's own, with products, and the SQL that Sluice is measured against. */
abstract class Warehouse implements AutoCloseable {
  static final String TARGET = "sales";

  private static final String SOURCE_TABLE =
      """
      %1$s (id bigint, product_id integer, customer_id integer, sold_on date,
        qty integer, amount decimal(12,2), channel %2$s, note %2$s)""";

  private static final String TARGET_TABLE =
      """
      create table %1$s (
        id bigint primary key, product_id integer not null, customer_id integer not null,
        sold_on date not null, qty integer not null check (qty > 0), amount decimal(12,2) not null,
        channel %2$s not null, note %2$s,
        foreign key (product_id) references product (id))""";

  private static final String CHECKS =
      """
      create table refused as select * from staged s where %1$s;
      create view accepted as select * from staged where id not in (select id from refused)"""
          .formatted(
              """
              ((s.id is null or s.product_id is null or s.customer_id is null or s.sold_on is null or s.qty is null
                or s.amount is null or s.channel is null or s.qty <= 0 or s.product_id not in (select id from product)
                or s.id in (select id from shared_key)) is true)""");

  /** Each value is weighted by its key, so that one in the wrong row shows. */
  private static final String CHECKSUM =
      """
      select count(*), sum(id), sum(w * product_id), sum(w * customer_id), sum(w * qty), sum(w * amount),
        sum(w * extract(day from sold_on)), sum(w * length(channel)), sum(w * length(note)), count(note)
      from (select s.*, id % 1009 + 1 as w from sales s) weighted""";

  final TestDatabase database;
  private final String textType;

  Warehouse(TestDatabase database, String textType) {
    this.database = database;
    this.textType = textType;
    database.execute(
        IntStream.rangeClosed(1, Sales.PRODUCTS)
            .mapToObj("(%d)"::formatted)
            .collect(
                Collectors.joining(
                    ",",
                    "create table product (id integer primary key); insert into product values ",
                    "")));
  }

  static Warehouse start(String product) {
    return switch (product) {
      case "postgresql" -> PostgresWarehouse.start();
      case "duckdb" -> new DuckDbWarehouse();
      case "mariadb" -> MariaDbWarehouse.mariaDb();
      case "mysql" -> MariaDbWarehouse.mySql();
      default ->
          throw new IllegalArgumentException(
              "The databases are postgresql, duckdb, mariadb and mysql, not " + product);
    };
  }

  /** The database's own bulk load of a CSV file. */
  abstract void copy(Path file, String table);

  /** Leaves a table with statistics, and no work pending that would fall into a timed run. */
  abstract void settle(String table);

  /** Appends a table's valid rows to the target, as fast as SQL written for it can. */
  abstract void appendByHand(String source);

  /** The same for staged rows, which nobody else changes, and which are in the key's order. */
  void appendStaged(String source) {
    appendByHand(source);
  }

  abstract void upsertByHand(String source);

  /** Whether the SQL by hand finds the bad rows itself, or has to be given the valid ones. */
  boolean checksByHand() {
    return false;
  }

  /** Writes the target as {@code bulk} does, with its foreign key validated afterwards. */
  void validatingOnce(Runnable write) {
    throw new IllegalArgumentException("Only PostgreSQL has the way bulk");
  }

  /** The words that make the cheapest table that outlasts a connection. */
  String createScratch() {
    return "create table ";
  }

  /** What comes before the statements that check staged rows. */
  String checksOpening() {
    return "create table shared_key as select id from staged group by id having count(*) > 1;";
  }

  /**
   * The least that a load does which stages its rows. It keeps no reasons and no record of itself,
   * and starts no job.
   *
   * @param stage fills the table that it is given
   * @param write one of the ways by hand
   */
  final void stagedByHand(Consumer<String> stage, Consumer<String> write) {
    database.execute(createScratch() + SOURCE_TABLE.formatted("staged", textType));
    stage.accept("staged");
    if (checksByHand()) {
      database.execute("set default_statistics_target = 10; analyze staged");
    }
    write.accept("staged");
    database.execute("drop table staged");
  }

  /** The same, where bad rows are among them. */
  final void checkedByHand(Consumer<String> stage, Consumer<String> write) {
    stagedByHand(
        stage,
        checksByHand()
            ? write
            : staged -> {
              database.execute(checksOpening() + CHECKS);
              write.accept("accepted");
              database.execute("drop view accepted; drop table shared_key; drop table refused");
            });
  }

  /**
   * The seconds that the last run spent in each of its jobs. Each lasts until the next begins,
   * since its commit comes after its end is noted.
   */
  final Map<String, Double> lastJobs() {
    Map<String, Double> seconds = new HashMap<>();
    String query =
        """
        select phase, started_at, coalesce(lead(started_at) over (order by started_at), ended_at) from %1$s.job_log
        where run_id = (select run_id from %1$s.run_log order by started_at desc limit 1)"""
            .formatted(workSchema());
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet jobs = statement.executeQuery(query)) {
      while (jobs.next()) {
        Duration took =
            Duration.between(
                jobs.getObject(2, LocalDateTime.class), jobs.getObject(3, LocalDateTime.class));
        seconds.merge(jobs.getString(1), took.toMillis() / 1e3, Double::sum);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return seconds;
  }

  String workSchema() {
    return "sluice";
  }

  /** Whether only one process at a time can open it. */
  boolean isEmbedded() {
    return false;
  }

  /** Makes a table without constraints that holds a file's rows. */
  final void source(String table, Path file) {
    database.execute(
        "drop table if exists "
            + table
            + "; create table "
            + SOURCE_TABLE.formatted(table, textType));
    copy(file, table);
    settle(table);
  }

  final void emptyTarget(String table) {
    database.execute(
        "drop table if exists " + table + ";" + TARGET_TABLE.formatted(table, textType));
  }

  /** Makes the target anew, with a file's rows. */
  void seedTarget(Path file) {
    emptyTarget(TARGET);
    copy(file, TARGET);
  }

  final String checksum() {
    return database.rows(CHECKSUM).get(0);
  }

  final long number(String query) {
    return Long.parseLong(database.rows(query).get(0));
  }

  /** A piece of SQL for each column but the key, which {@code %1$s} stands for. */
  static String eachValue(String template) {
    return Sales.COLUMNS.stream()
        .skip(1)
        .map(template::formatted)
        .collect(Collectors.joining(", "));
  }

  @Override
  public void close() {
    database.close();
  }
}
