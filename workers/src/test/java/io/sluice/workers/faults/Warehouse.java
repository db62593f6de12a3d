package io.sluice.workers.faults;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.project.Project;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The harness's own view of the database: it sets states up, and describes them. */
final class Warehouse {
  private static final String CHECKED =
      "qty int not null check (qty < 10), store int, foreign key (store) references store (id)";

  /** Each table with its columns, parents first. */
  private static final List<Map.Entry<String, String>> TABLES =
      List.of(
          Map.entry("store", "id int primary key"),
          Map.entry(
              "src", "seq int, id varchar(9), qty varchar(9), store varchar(9), fault varchar(20)"),
          Map.entry("sale", "id int primary key, " + CHECKED),
          Map.entry("journal", "id int, " + CHECKED),
          Map.entry("guarded", "id int, " + CHECKED),
          Map.entry(
              "versions",
              "id int not null, valid_from int not null, valid_to int, %s, unique (id, valid_from)"
                  .formatted(CHECKED)),
          Map.entry("totals", "journal_rows int"));

  /** A scenario makes this one. */
  private static final String MADE = "made";

  /** These outlast every state. The engine knows the project by its token. */
  private static final Set<String> LASTING = Set.of("schema_version", "project_tokens");

  /** Only this one tells how a run went, and not what it did. */
  private static final String LEDGER = "job_log";

  /** What may differ between two runs that did the same. */
  private static final Pattern INCIDENTAL = Pattern.compile(".*_at|kept_until|message_key");

  /**
   * The same within values: a message's id, an upload's time, a run's day, and PostgreSQL's
   * transaction ids.
   */
  private static final Pattern INCIDENTAL_TEXT =
      Pattern.compile("ID:[0-9a-f-]{36}|@[0-9a-f]{12}|\"day\":\"[0-9-]+\"|\"horizon\":\\{[^}]*}");

  private final Database database;
  private final Target target;

  Warehouse(Project project, Target target) {
    this.database = Wait.get("the database answers", () -> Optional.of(project.prepared("dw")));
    this.target = target;
  }

  Database database() {
    return database;
  }

  /** Leaves the targets and the work schema as they are before a first run. */
  void empty() {
    if (!exists("totals")) {
      TABLES.forEach(
          table -> execute("create table %s (%s)".formatted(table.getKey(), table.getValue())));
      if (!target.trigger().isEmpty()) {
        execute(target.trigger());
      }
    }
    execute("drop table if exists " + MADE);
    for (int i = TABLES.size() - 1; i >= 0; i--) {
      execute("delete from " + TABLES.get(i).getKey());
    }
    execute(
        workTables().stream()
            .map(
                name -> (name.contains("$") ? "drop table " : "delete from ") + database.work(name))
            .toArray(String[]::new));
  }

  /** Adds the day's parent, and gives its extract to the source table. */
  void deliver(int day) {
    execute(
        "insert into store values (%d)".formatted(day),
        Scenario.extract(day).stream()
            .map(line -> "('" + line.replace(",", "', '") + "')")
            .collect(Collectors.joining(", ", "insert into src values ", "")));
  }

  String latestRun() {
    List<String> runs = runs();
    return runs.get(runs.size() - 1);
  }

  /** Every row of the targets and of the work schema, and the names of the tables there. */
  List<String> describe() {
    List<String> work = workTables();
    List<String> tables = new ArrayList<>();
    TABLES.forEach(table -> tables.add(table.getKey()));
    work.stream().filter(name -> !name.equals(LEDGER)).map(database::work).forEach(tables::add);
    if (exists(MADE)) {
      tables.add(MADE);
    }
    List<String> state = new ArrayList<>(work);
    state.addAll(read(session -> rowsOf(session, tables)));
    List<String> runs = runs();
    for (int i = 0; i < runs.size(); i++) {
      String id = runs.get(i);
      String name = "RUN" + (i + 1);
      state.replaceAll(row -> row.replace(id, name));
    }
    state.replaceAll(row -> INCIDENTAL_TEXT.matcher(row).replaceAll("…"));
    return state;
  }

  /** For PostgreSQL. */
  boolean hasForeignKeyOn(String table) {
    return database.read(
        session ->
            session.exists(
                "pg_constraint where contype = 'f' and convalidated and conname like ?",
                table + "%"));
  }

  /** Reads through an outage of the database. */
  <T> T read(Function<Session, T> work) {
    return Wait.get("the database answers", () -> Optional.of(database.read(work)));
  }

  private static List<String> rowsOf(Session session, List<String> tables) {
    List<String> rows = new ArrayList<>();
    tables.forEach(
        table -> rows.addAll(session.list("select * from " + table, row -> text(table, row))));
    return rows;
  }

  private static String text(String table, ResultSet row) throws SQLException {
    StringJoiner text = new StringJoiner(", ", table + ": ", "");
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String name = columns.getColumnLabel(i);
      // If the note of an acknowledgement is lost, the message's id is only kept for longer.
      String value = name.equals("acknowledged_at") ? null : row.getString(i);
      text.add(name + "=" + (value != null && INCIDENTAL.matcher(name).matches() ? "set" : value));
    }
    return text.toString();
  }

  private boolean exists(String table) {
    return read(session -> session.dialect().catalog().find(session, table)).isPresent();
  }

  private List<String> runs() {
    return read(
        session ->
            session.list(
                "select run_id from %s order by started_at".formatted(database.work("run_log")),
                row -> row.getString(1)));
  }

  private List<String> workTables() {
    return read(session -> session.dialect().workspace().tablesStartingWith(session, "")).stream()
        .map(TableName::name)
        .filter(name -> !LASTING.contains(name))
        .toList();
  }

  private void execute(String... statements) {
    Wait.until(
        "the database answers",
        () -> {
          database.write(session -> Stream.of(statements).forEach(session::execute));
          return true;
        });
  }
}
