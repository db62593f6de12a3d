package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.Undo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * In random histories, a load and its undo give the state before, and loading again gives the state
 * after one load. {@code -Dsluice.histories=N} sets their number, and {@code -Dsluice.seed=S} the
 * first seed.
 */
abstract class UndoHistoriesContract extends LoadCase {
  private static final int QUICK_SHARE = 3;
  private static final int HISTORIES_IN_A_DATABASE = 25;

  /** Differs between databases, so that their quick shares add up. */
  abstract long firstSeed();

  /**
   * The statements that make a table with a generated primary key, {@code sk}, and these columns.
   */
  abstract String withGeneratedKey(String table, String columns);

  @Test
  void anUndoLeavesNoTraceOfItsRun() {
    long first = Long.getLong("sluice.seed", firstSeed());
    int histories = Integer.getInteger("sluice.histories", QUICK_SHARE);
    for (int played = 0; played < histories; played++) {
      if (played > 0 && played % HISTORIES_IN_A_DATABASE == 0) {
        close();
        open();
        System.out.printf("%d histories from seed %d%n", played, first);
      }
      new History(first + played).play();
    }
  }

  private final class History {
    private static final String COLUMNS =
        "id int, bill int, n int check (n < 10), since int, till int, gone int, bill_sk int";

    private final Random random;
    private final String name;
    private final StringBuilder story = new StringBuilder();
    private final String source;
    private final boolean versioned;
    private final String dimension;
    private int deliveries;

    History(long seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      name = "s" + seed;
      source = oneOf("file", "file", "once", "watermark");
      versioned = random.nextInt(4) == 0;
      dimension =
          oneOf(
              "",
              "",
              "incremental_update",
              "history, history: {at: at_time, from: since, to: till}");
    }

    void play() {
      define();
      Deque<Map.Entry<String, List<String>>> earlier = new ArrayDeque<>();
      for (int night = random.nextInt(3); night > 0; night--) {
        deliver();
        List<String> before = state(true);
        run(RunRequest.Mode.RUN);
        earlier.push(Map.entry(sluice.runId(), before));
        if (random.nextBoolean() && edit()) {
          earlier.clear();
        }
      }
      RunRequest.Mode mode =
          deliveries > 0 && random.nextInt(4) == 0 ? RunRequest.Mode.REPLAY : RunRequest.Mode.RUN;
      deliver();
      List<String> before = state(true);
      List<Counts> counts = run(mode);
      List<String> after = state(false);
      undo(sluice.runId(), before);
      assertThat(run(mode)).as("%s", story).isEqualTo(counts);
      assertThat(state(false)).as("%s", story).isEqualTo(after);
      undo(sluice.runId(), before);
      earlier.forEach(run -> undo(run.getKey(), run.getValue()));
    }

    private void define() {
      String key = versioned ? "id, since" : "id";
      String columns =
          COLUMNS
              + (dimension.isEmpty() ? "" : oneOf("", ", foreign key (bill_sk) references d (sk)"));
      String table = oneOf("keyed", "generated", "bare");
      String create =
          switch (table) {
            case "keyed" -> "create table t (" + columns + ", primary key (%s))".formatted(key);
            case "generated" ->
                withGeneratedKey("t", columns + oneOf("", ", unique (%s)".formatted(key)));
            default -> "create table t (" + columns + ")";
          };
      if (WorkSchema.exists(sluice.project().database("dw"))) {
        // They belong to the table's name, which the next history takes over.
        Stream.of("history_marks", "history_extracts", "history_tables", "inferred_members")
            .forEach(kept -> sql("delete from " + work(kept)));
      }
      sql(
          "drop table if exists t",
          "drop table if exists src",
          "drop table if exists d",
          withGeneratedKey("d", "bill int, city int, since int, till int"),
          create,
          "create table src (id int, bill int, n int, at_time int, version int)",
          "insert into t (id, bill, n, since) values (1, 1, 1, 0), (2, null, 2, 0)");
      List<String> steps = new ArrayList<>(List.of(step(name)));
      if (random.nextInt(4) == 0) {
        steps.add(step(name + "b"));
      }
      if (!dimension.isEmpty()) {
        steps.add(
            random.nextInt(steps.size() + 1),
            "{name: %sd, was: [], source: {file: d.csv}, target: d, key: [bill], strategy: %s%s}"
                .formatted(name, dimension, oneOf("", ", delete_missing: true, max_delete: 100%")));
      }
      String mapping = "undo: 1d\nsteps: [" + String.join(", ", steps) + "]\n";
      sluice.define(mapping);
      story.append(create).append('\n').append(mapping);
    }

    private String step(String step) {
      boolean whole = source.equals("file");
      String upsert =
          versioned
              ? "strategy: history, key: [id], history: {at: at_time, from: since, to: till%s}"
                  .formatted(oneOf("", ", overwrite: [bill]"))
              : "strategy: incremental_update, key: [id]";
      String strategy =
          oneOf(
              versioned ? upsert : "strategy: control_append",
              versioned
                  ? upsert
                  : whole
                      ? "allow_empty: true, clear_target: " + oneOf("true", "{where: id < 5}")
                      : "strategy: append",
              upsert,
              upsert + ", duplicates: last",
              upsert + ", delete_when: \"concat(n, '') = '0'\"",
              whole ? upsert + ", delete_missing: true, max_delete: 100%" : upsert,
              whole
                  ? upsert
                      + ", max_delete: 100%, delete_missing: "
                      + (versioned ? "{where: id < 5}" : "{set: {gone: '1'}}")
                  : upsert);
      List<String> options =
          new ArrayList<>(List.of("name: " + step, "was: []", "target: t", strategy));
      options.add(
          switch (source) {
            case "file" -> "source: {file: a.csv}";
            case "once" -> "source: {file: " + name + "/*.csv, once: true}";
            default ->
                "source: {table: src}, order_by: [version], watermark: {column: version, lookback: 1}";
          });
      if (!dimension.isEmpty() && !strategy.equals("strategy: append")) {
        options.add(
            "columns: {bill_sk: d.sk}, lookups: {d: {table: d, match: {bill: bill}, insert_missing: {city: '0'}%s}}"
                .formatted(
                    dimension.startsWith("history")
                        ? ", as_of: {at: at_time, from: since, to: till}"
                        : ""));
      }
      if (!strategy.equals("strategy: append")) {
        options.add(
            "errors: {max: 100%%, recycle: %s%s}"
                .formatted(
                    random.nextBoolean(),
                    oneOf(
                        "",
                        "",
                        ", unit: [bill]",
                        strategy.startsWith(upsert) && !versioned ? ", semantic_key: auto" : "")));
        if (!strategy.contains("clear_target") && random.nextInt(4) == 0) {
          options.add("recovery: {strategy: resume, commit_every: 2}");
        }
      }
      return "{" + String.join(", ", options) + "}";
    }

    private void deliver() {
      List<String> rows = new ArrayList<>();
      int time = 1 + random.nextInt(4);
      for (int row = 1 + random.nextInt(5); row > 0; row--) {
        rows.add(
            "%d,%s,%s,%d"
                .formatted(
                    1 + random.nextInt(6),
                    oneOf("1", "2", "3", "null"),
                    oneOf("0", "1", "2", "77"),
                    source.equals("file") ? time : 1 + random.nextInt(4)));
      }
      deliveries++;
      String bill = "%d,%d,%d".formatted(1 + random.nextInt(3), random.nextInt(3), time);
      story.append("bill ").append(bill).append('\n');
      sluice.write("d.csv", "bill,city,at_time\n" + bill + "\n");
      story.append("deliver ").append(rows).append('\n');
      if (source.equals("watermark")) {
        rows.forEach(row -> sql("insert into src values (%s, %d)".formatted(row, deliveries)));
      } else {
        sluice.write(
            source.equals("file") ? "a.csv" : "%s/%d.csv".formatted(name, deliveries),
            "id,bill,n,at_time\n" + String.join("\n", rows).replace("null", "") + "\n");
      }
    }

    private boolean edit() {
      List<ErrorRow> open = openRows();
      if (open.isEmpty()) {
        return false;
      }
      ErrorRow row = open.get(random.nextInt(open.size()));
      Selection one =
          new Selection(Selection.OPEN_STATES, List.of(row.id()), null, null, null, null, Map.of());
      String edit = oneOf("n=3", "n=3", "id=" + (1 + random.nextInt(6)), "discard");
      story.append(edit).append(' ').append(row.values()).append('\n');
      if (edit.equals("discard")) {
        sluice.editor().discard(one);
      } else {
        sluice.editor().fix(one, Selection.pairs(List.of(edit)));
      }
      return true;
    }

    private List<Counts> run(RunRequest.Mode mode) {
      List<StepResult> steps = sluice.run(LoadFixture.request(mode));
      story
          .append(mode)
          .append(' ')
          .append(steps.stream().map(StepResult::status).toList())
          .append('\n');
      return steps.stream().map(StepResult::counts).toList();
    }

    private void undo(String run, List<String> expected) {
      story.append("undo ").append(run).append('\n');
      RunResult result = new Undo(sluice.project()).perform(run, false, "steward");
      assertThat(result.status()).as("%s%s", story, result.steps()).isEqualTo(Status.SUCCESS);
      assertThat(state(true)).as("%s", story).isEqualTo(expected);
    }

    /** Ids and generated keys are never given out twice, so a second load has others. */
    private List<String> state(boolean withIds) {
      List<String> state =
          new ArrayList<>(
              database.rows(
                  withIds
                      ? "select * from t"
                      : "select id, t.bill, n, t.since, t.till, gone, d.bill, d.since from t left join d on d.sk = bill_sk"));
      state.addAll(
          database.rows("select %s from d".formatted(withIds ? "*" : "bill, city, since, till")));
      openRows()
          .forEach(
              row ->
                  state.add(
                      "%s %s %s %s %s"
                          .formatted(
                              withIds ? row.id() : "",
                              row.step(),
                              describe(row),
                              row.source(),
                              row.edited())));
      if (WorkSchema.exists(sluice.project().database("dw"))) {
        Map.of(
                "positions", "kind, mark, window_start",
                "loaded_files", "file_path, content_hash, load_number",
                "watermark_rows", "fingerprint, mark, row_count, row_identity")
            .forEach(
                (table, columns) ->
                    state.addAll(
                        database.rows(
                            "select step_name, %s from %s where step_name in ('%3$s', '%3$sb')"
                                .formatted(columns, work(table), name))));
      }
      if (WorkSchema.exists(sluice.project().database("dw"))) {
        Stream.of("history_marks", "history_extracts", "inferred_members")
            .forEach(kept -> state.addAll(database.rows("select * from " + work(kept))));
      }
      return state.stream().sorted().toList();
    }

    private List<ErrorRow> openRows() {
      return sluice.errors().stream()
          .filter(row -> List.of(name, name + "b", name + "d").contains(row.step()))
          .toList();
    }

    private String oneOf(String... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
