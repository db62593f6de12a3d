package io.sluice.core.target.history;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.TargetTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is known of a history beyond its versions, and which a late change needs to find its end:
 * the changes that changed nothing, and the times of full extracts. A full extract speaks for every
 * key that has no mark of its own at that time.
 */
final class Marks {
  /** The key had the values of the version in which the time lies. */
  static final String SEEN = "'S'";

  /** A row deleted it. */
  static final String DELETED = "'D'";

  /** It was absent, which a row with that time can still correct. */
  static final String ABSENT = "'A'";

  /** The full extract of that time tells nothing of it, as when its row was rejected. */
  static final String UNKNOWN = "'U'";

  /** No stored mark: by a full extract, it was seen if a version lies there, and else absent. */
  static final String EXTRACTED = "'X'";

  static final String MARKS = "history_marks";
  private static final String EXTRACTS = "history_extracts";
  private static final String TABLES = "history_tables";

  private final Session session;
  private final VersionTable table;
  private final PlannedStep load;
  private final String isOurs;
  private final String id;
  private final boolean outlived;

  Marks(Session session, VersionTable table) {
    this.session = session;
    this.table = table;
    this.load = table.load();
    this.id = table.id();
    this.isOurs = "history = " + id;
    this.outlived =
        session.exists("%s where %s and filled".formatted(sql(TABLES), isOurs)) && !hasVersions();
  }

  /**
   * The query for what is known of some changes' keys from their times on, if anything is. It gives
   * their keys, {@code sl_row} and {@code sl_at}, with {@code sl_marked} and {@code sl_kind}.
   */
  Optional<String> since(String changes) {
    List<String> known = new ArrayList<>();
    String columns = "select %s, c.sl_row, c.sl_at, ".formatted(Sql.list(table.key("c")));
    if (!outlived && session.exists(sql(MARKS) + " where " + isOurs)) {
      known.add(
          columns
              + "k.sl_marked, k.kind as sl_kind from %s c join %s and k.sl_marked >= c.sl_at"
                  .formatted(changes, ofKeys()));
    }
    byExtracts(changes, "x.sl_marked >= c.sl_at")
        .ifPresent(
            rows ->
                known.add(
                    columns
                        + "x.sl_marked, case when x.complete then %s else %s end as sl_kind from %s"
                            .formatted(EXTRACTED, SEEN, rows)));
    return known.isEmpty()
        ? Optional.empty()
        : Optional.of("(" + String.join("\nunion all\n", known) + ")");
  }

  /**
   * What follows {@code from} for each row {@code c} with each extract {@code x} that speaks for
   * its key. None does up to the first real row of an inferred member.
   */
  Optional<String> byExtracts(String rows, String condition) {
    FirstRows first = new FirstRows(session, table);
    List<String> applies =
        outlived
            ? List.of()
            : session.list(
                "select distinct slice from %s where %s order by 1"
                    .formatted(sql(EXTRACTS), isOurs),
                row ->
                    Sql.and(
                        "x.slice = " + load.syntax().text(row.getString(1)),
                        new KeySlice(table, row.getString(1)).over(table.key("c"))));
    return applies.isEmpty()
        ? Optional.empty()
        : Optional.of(
            """
        %s c join (select %s as sl_marked, slice, complete from %s where %s) x on %s and %s
        left join %s and k.sl_marked = x.sl_marked%s where k.row_key is null and %s"""
                .formatted(
                    rows,
                    time("taken_at"),
                    sql(EXTRACTS),
                    isOurs,
                    condition,
                    Sql.or(applies),
                    ofKeys(),
                    first.join("c"),
                    Sql.not(
                        Sql.or(new Members(session, table).has("c"), first.is(">= x.sl_marked")))));
  }

  /** Marks the keys and times of some rows with their {@code sl_kind}, unless they have a mark. */
  void add(String rows) {
    String marks =
        "select distinct %s as history, %s as row_key, %s as marked_at, c.sl_kind as kind from %s c left join %s and k.sl_marked = c.sl_at where k.row_key is null"
            .formatted(
                id,
                table.keyText("c"),
                load.conversions().asText("c.sl_at", table.time().column().type()),
                rows,
                ofKeys());
    if (session.exists("(" + marks + ") marks")) {
      tables().insert(shape(MARKS), List.of("history", "row_key", "marked_at", "kind"), marks);
    }
  }

  /**
   * Removes the marks {@code k} at the keys and times of the rows {@code c}, where they meet a
   * condition.
   */
  void remove(String rows, String condition) {
    String marks =
        "select distinct %s as history, k.row_key, k.marked_at from %s c join %s and k.sl_marked = c.sl_at where %s"
            .formatted(id, rows, ofKeys(), condition);
    if (session.exists("(" + marks + ") marks")) {
      tables().delete(shape(MARKS), List.of("history", "row_key", "marked_at"), marks);
    }
  }

  boolean hasExtract(String time) {
    return session.exists(
        "%s where %s and taken_at = %s".formatted(sql(EXTRACTS), isOurs, load.syntax().text(time)));
  }

  /** {@code complete} says that a key which it lacks was absent for certain. */
  void addExtract(String time, String slice, boolean complete) {
    Syntax syntax = load.syntax();
    String hash = syntax.text(Digests.shortHash(slice, 16));
    if (!session.exists(
        "%s where %s and taken_at = %s and slice_hash = %s"
            .formatted(sql(EXTRACTS), isOurs, syntax.text(time), hash))) {
      insert(
          EXTRACTS,
          Map.of(
              "taken_at",
              syntax.text(time),
              "slice_hash",
              hash,
              "slice",
              syntax.text(slice),
              "complete",
              Boolean.toString(complete)));
    }
  }

  /** A table that somebody has emptied starts anew. */
  void forgetIfOutlived() {
    if (outlived) {
      Stream.of(MARKS, EXTRACTS, TABLES).forEach(name -> tables().deleteWhere(shape(name), isOurs));
      new FirstRows(session, table).forget();
    }
  }

  /**
   * Notes the run as the last to load the table, and whether that has versions. A later run's marks
   * rest on this one's versions, and this row keeps those from being undone first.
   */
  void noteRun() {
    tables().deleteWhere(shape(TABLES), isOurs);
    insert(
        TABLES,
        Map.of(
            "table_name",
            load.syntax().text(table.shape().name().toString()),
            "run_id",
            load.runId(),
            "filled",
            Boolean.toString(hasVersions())));
  }

  private void insert(String name, Map<String, String> values) {
    Map<String, String> row = new TreeMap<>(values);
    row.put("history", id);
    List<String> columns = List.copyOf(row.keySet());
    tables()
        .insert(
            shape(name),
            columns,
            "select " + Sql.list(Sql.named(List.copyOf(row.values()), columns)));
  }

  private boolean hasVersions() {
    return session.exists(load.syntax().table(table.name()));
  }

  /**
   * The marks {@code k} of the rows {@code c}, as what follows {@code join}. Given the history as a
   * constant, a planner whose statistics do not know it yet expects one mark, and compares each
   * mark with each row.
   */
  private String ofKeys() {
    return "(select history, row_key, marked_at, %s as sl_marked, kind from %s) k on k.history = %s and k.row_key = %s"
        .formatted(
            time("marked_at"), sql(MARKS), Sql.when("c.sl_k0 is not null", id), table.keyText("c"));
  }

  private String time(String text) {
    return load.conversions().restore(text, table.time().column().type());
  }

  private TargetTables tables() {
    return new TargetTables(session, load);
  }

  private TableShape shape(String name) {
    return load.dialect().catalog().find(session, sql(name)).orElseThrow();
  }

  private String sql(String name) {
    return load.database().work(name);
  }
}
