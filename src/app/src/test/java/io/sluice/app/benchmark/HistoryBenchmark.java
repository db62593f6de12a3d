package io.sluice.app.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A history on PostgreSQL: beside SQL by hand that takes changes to be in order, and with few
 * changes into many versions.
 */
final class HistoryBenchmark {
  private static final String STEP =
      "source: {table: arrivals}, target: customer, strategy: history, key: [id], history: {at: changed_on, from: valid_from, to: valid_to, current: is_current}";

  /** Indexes are added to the filled table, which saves most of the time. */
  private static final String TARGET =
      """
      drop table if exists customer;
      create table customer (sk bigint generated always as identity, id bigint not null, name text not null, city text, score integer,
        valid_from date not null, valid_to date, is_current boolean not null);
      insert into customer (id, name, city, score, valid_from, valid_to, is_current)
        select id, 'Customer ' || id, 'City ' || id %% 1000, age, date '2024-01-01' - 10 * age,
          case when age > 0 then date '2024-01-11' - 10 * age end, age = 0
        from generate_series(1, %d) id, generate_series(0, %d) age;
      alter table customer add primary key (sk), add unique (id, valid_from);
      create unique index on customer (id) where is_current""";

  private static final String SOURCE =
      """
      drop table if exists arrivals;
      create table arrivals as
        select id::bigint, 'Customer ' || id as name, 'City ' || id %% 1000 as city, %s as score, %s as changed_on
        from generate_series(1, %d, %d) id""";

  /**
   * It keeps bad rows and shared keys out, as the other workloads' SQL does, and closes before it
   * inserts.
   */
  private static final String BY_HAND =
      """
      begin isolation level repeatable read;
      set local jit = off;
      set local enable_hashagg = off;
      create temporary table shared_key on commit drop as select id from arrivals group by id having count(*) > 1;
      set local enable_hashagg = on;
      analyze shared_key;
      lock table customer in share row exclusive mode;
      create temporary table changed on commit drop as
        select s.*, t.ctid as place from arrivals s left join customer t on t.id = s.id and t.is_current
        where (s.name, s.city, s.score) is distinct from (t.name, t.city, t.score)
          and num_nulls(s.id, s.name, s.changed_on) = 0 and s.id not in (select id from shared_key);
      %s
      set local enable_hashjoin = off;
      set local enable_mergejoin = off;
      update customer t set valid_to = s.changed_on, is_current = false from changed s where t.ctid = s.place;
      insert into customer (id, name, city, score, valid_from, is_current) select id, name, city, score, changed_on, true from changed order by id;
      commit""";

  private static final String CLOSE_MISSING =
      "update customer t set valid_to = date '2024-02-01', is_current = false where is_current and not exists (select from arrivals s where s.id = t.id);";

  private static final String CHECKSUM =
      "select count(*), sum(hashtext((id, name, city, score, valid_from, valid_to, is_current)::text)) from customer";

  private static final int FEW = 1_000;
  private static final int VERSIONS_OF_A_KEY = 10;

  private final Warehouse warehouse;
  private final Project project;

  private HistoryBenchmark(Warehouse warehouse, Project project) {
    this.warehouse = warehouse;
    this.project = project;
  }

  static void run() {
    try (Warehouse warehouse = Warehouse.start("postgresql");
        Project project = new Project(warehouse)) {
      HistoryBenchmark benchmark = new HistoryBenchmark(warehouse, project);
      for (String name : Settings.list("histories", "feed,extract,few")) {
        switch (name) {
          case "feed" ->
              benchmark.fifthChanged(
                  name,
                  "case when id % 5 = 0 then date '2024-02-01' else date '2024-01-01' end",
                  STEP);
          case "extract" ->
              benchmark.fifthChanged(name, "date '2024-02-01'", STEP + ", delete_missing: true");
          case "few" -> benchmark.fewIntoMany();
          default ->
              throw new IllegalArgumentException(
                  "The histories are feed, extract and few, not " + name);
        }
      }
    }
  }

  private void fifthChanged(String name, String time, String step) {
    String byHand = BY_HAND.formatted(step.contains("delete_missing") ? CLOSE_MISSING : "");
    Figures figures =
        new Figures(
            "history from a %s, %d rows, 20%% changed, seconds".formatted(name, Settings.ROWS));
    make(
        "arrivals",
        SOURCE.formatted("case when id % 5 = 0 then 1 else 0 end", time, Settings.ROWS, 1));
    for (int round = 0; round < Settings.ROUNDS; round++) {
      target(Settings.ROWS, 1);
      figures.add("by hand", Figures.seconds(() -> warehouse.database.execute(byHand)));
      String expected = warehouse.database.rows(CHECKSUM).get(0);
      target(Settings.ROWS, 1);
      figures.add("served", load(step, Settings.ROWS / 5), "by hand");
      assertThat(warehouse.database.rows(CHECKSUM)).containsExactly(expected);
    }
    figures.print();
  }

  /** Half of the changes are late. The database's own counters show what was read. */
  private void fewIntoMany() {
    Figures figures = new Figures("%d changes into a history, seconds".formatted(FEW));
    String yardstick = FEW * VERSIONS_OF_A_KEY + " versions";
    for (int keys : new int[] {FEW, Settings.ROWS}) {
      target(keys, VERSIONS_OF_A_KEY);
      long scanned = rowsScanned();
      for (int round = 1; round <= Settings.SHORT_ROUNDS; round++) {
        String time =
            "date '2024-01-01' + %d - 50 * (row_number() over () %% 2)::int".formatted(round);
        make("arrivals", SOURCE.formatted(-round, time, keys, keys / FEW));
        figures.add(keys * VERSIONS_OF_A_KEY + " versions", load(STEP, FEW), yardstick);
      }
      project.cold("runs");
      figures.add(
          "rows read by scans of " + keys * VERSIONS_OF_A_KEY, (double) (rowsScanned() - scanned));
    }
    figures.print();
  }

  /** A session reports its counts when it ends. */
  private long rowsScanned() {
    return warehouse.number(
        "select seq_tup_read from pg_stat_user_tables where relname = 'customer'");
  }

  private double load(String step, long changes) {
    Project.Timed run = project.served(project.newMapping(step));
    JsonNode counts = run.json().path("steps").path(0);
    assertThat(counts.path("updated").asLong()).as("%s", run.json()).isEqualTo(changes);
    return run.seconds();
  }

  private void target(int keys, int versionsOfAKey) {
    make("customer", TARGET.formatted(keys, versionsOfAKey - 1));
  }

  private void make(String table, String script) {
    warehouse.database.execute(script);
    warehouse.settle(table);
  }
}
