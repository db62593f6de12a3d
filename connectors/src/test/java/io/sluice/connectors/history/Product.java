package io.sluice.connectors.history;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Database;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The real thing: Sluice's load phases and steward's edits, on a real database. */
final class Product implements AutoCloseable {
  private final LoadFixture fixture;
  private final Database database;
  private Set<Option> options = Set.of();

  Product(TestDatabase database, Path folder) {
    this.fixture = new LoadFixture(database, folder);
    this.database = fixture.project().prepared("dw");
  }

  /** Starts a history with an empty target and no error stack. */
  void begin(Set<Option> chosen) {
    options = chosen;
    fixture.abort();
    database
        .read(session -> ErrorStack.all(session, "m"))
        .forEach(stack -> execute("drop table " + database.work(stack.table().name())));
    Stream.of("error_stacks", "step_log")
        .forEach(table -> execute("delete from " + database.work(table)));
    Stream.of("sale", "store", "src", "known")
        .forEach(table -> execute("drop table if exists " + table));
    execute("create table store (id int primary key)");
    execute(
        """
        create table sale (
          id int %s, qty int not null, store int, code int unique, day int,
          check (qty < 10), foreign key (store) references store (id))"""
            .formatted(options.contains(Option.KEYLESS) ? "" : "primary key"));
    execute("create table src (seq int, id text, qty text, store text, code text, op text)");
    addStore(1);
    if (options.contains(Option.LOOKUP)) {
      execute("create table known (name varchar(9), id int, since int)");
      Event.Name.FIRST.forEach(this::add);
    }
  }

  void add(Event.Name name) {
    if (options.contains(Option.LOOKUP)) {
      execute(
          "insert into known select '%1$s', %2$d, %3$d where not exists (select 1 from known where name = '%1$s')"
              .formatted(name.name(), name.id(), name.since()));
    }
  }

  void addStore(int id) {
    execute(
        "insert into store select %d where not exists (select 1 from store where id = %d)"
            .formatted(id, id));
  }

  Ending run(List<Row> rows, int day, Event.Errors errors) {
    if (options.contains(Option.TABLE_SOURCE)) {
      execute("delete from src");
      if (!rows.isEmpty()) {
        execute(
            rows.stream()
                .map(Product::values)
                .collect(Collectors.joining(", ", "insert into src values ", "")));
      }
    } else {
      fixture.csv(
          Stream.concat(Stream.of(String.join(",", Row.COLUMNS)), rows.stream().map(Row::toString))
              .toArray(String[]::new));
    }
    return start(RunRequest.Mode.RUN, Integer.toString(day), errors);
  }

  Ending replay(Event.Errors errors) {
    return start(RunRequest.Mode.REPLAY, null, errors);
  }

  void fix(long id, String column, String value) {
    fixture.editor().fix(only(id), Selection.pairs(List.of(column + "=" + value)));
  }

  void discard(long id) {
    fixture.editor().discard(only(id));
  }

  List<TargetRow> target() {
    return database.read(
        session ->
            session.list(
                "select id, qty, store, code, day from sale",
                row ->
                    new TargetRow(
                        Row.number(row.getString(1)),
                        Row.number(row.getString(2)),
                        Row.number(row.getString(3)),
                        Row.number(row.getString(4)),
                        Row.number(row.getString(5)))));
  }

  /** The open rows by their ids, in the order of {@code errors list}. */
  Map<Long, String> open() {
    Map<Long, String> rows = new LinkedHashMap<>();
    for (ErrorRow row : fixture.errors()) {
      rows.put(
          row.id(),
          OpenRow.describe(
              row.state().label(),
              Row.of(row.values()::get),
              row.reasons().stream().map(Reason::kind).toList()));
    }
    return rows;
  }

  @Override
  public void close() {
    fixture.close();
  }

  private Ending start(RunRequest.Mode mode, @Nullable String day, Event.Errors errors) {
    fixture.define(
        "params: {day: {type: integer}}\nsteps: [{name: s, %s}]\n".formatted(step(errors)));
    RunRequest request =
        new RunRequest(mode, Map.of("day", new ParameterValue("integer", day)), null, false, null);
    return ending(fixture.run(request).get(0));
  }

  private String step(Event.Errors errors) {
    List<String> parts = new ArrayList<>(List.of("target: sale"));
    parts.add(
        options.contains(Option.TABLE_SOURCE)
            ? "source: {table: src}"
            : "source: {file: a.csv, types: {seq: integer}}");
    options.stream().sorted().flatMap(option -> yaml(option).stream()).forEach(parts::add);
    List<String> columns = new ArrayList<>();
    if (options.contains(Option.LOOKUP)) {
      columns.add("id: k.id");
    }
    if (options.contains(Option.DAY)) {
      columns.add("day: ':day'");
    }
    if (!columns.isEmpty()) {
      parts.add("columns: {%s}".formatted(String.join(", ", columns)));
    }
    parts.add(
        "errors: {policy: %s, recycle: %s%s%s}"
            .formatted(
                errors.policy(),
                errors.recycle(),
                errors.max().equals("none") ? "" : ", max: " + errors.max(),
                options.contains(Option.SEMANTIC_KEY) ? ", semantic_key: [id]" : ""));
    return String.join(", ", parts);
  }

  private Optional<String> yaml(Option option) {
    return Optional.ofNullable(
        switch (option) {
          case INCREMENTAL -> "strategy: incremental_update";
          case ORDER_BY -> "order_by: [seq]";
          case CLEAR_TARGET -> "clear_target: true";
          case ALLOW_EMPTY -> "allow_empty: true";
          case DUPLICATES_LAST -> "duplicates: last";
          case LOOKUP ->
              "lookups: {k: {table: known, match: {name: id}%s}}"
                  .formatted(options.contains(Option.DAY) ? ", where: 'since <= :day'" : "");
          case FILTER ->
              "filter: \"coalesce(op, '') not in ('F'%s)\""
                  .formatted(Option.filtersByDay(options) ? ", concat('F', :day)" : "");
          case DELETE_WHEN -> "delete_when: \"op = 'D'\"";
          case DELETE_MISSING ->
              "delete_missing: "
                  + (options.contains(Option.SLICE) ? "{where: 'day = :day'}" : "true");
          case DELETE_ANY_NUMBER -> "max_delete: 1000";
          case RESUME -> "recovery: {strategy: resume, commit_every: 2}";
          case KEYLESS, TABLE_SOURCE, DAY, SLICE, SEMANTIC_KEY -> null;
        });
  }

  private static Selection only(long id) {
    return new Selection(Selection.OPEN_STATES, List.of(id), null, null, null, null, Map.of());
  }

  private static Ending ending(StepResult result) {
    Map<String, Long> counts = new TreeMap<>(result.counts().byLabel());
    counts.values().removeIf(count -> count == 0);
    return new Ending(result.status().label(), counts, Objects.toString(result.message(), ""));
  }

  private static String values(Row row) {
    return row.fields().stream()
        .map(value -> value.isEmpty() ? "null" : "'" + value + "'")
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private void execute(String sql) {
    database.write(session -> session.execute(sql));
  }
}
