package io.sluice.workers.faults;

import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunResult;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A mapping whose second run is disturbed. Its first run leaves target rows, open errors, a
 * watermark or a sequence's value; then a parent appears, and the second extract overlaps the
 * first.
 */
enum Scenario {
  APPEND(
      """
      - {name: s, source: {file: data/day.csv}, filter: "fault is null", target: journal, strategy: append}
      - {name: total, sql: "insert into totals select count(*) from journal"}"""),
  CONTROL_APPEND_RECYCLING(
      "- {name: s, source: {file: data/day.csv}, target: sale, errors: {recycle: true}}"),
  CONTROL_APPEND_RESUMING(
      "- {name: s, source: {file: data/day.csv}, target: journal, errors: {recycle: true}, RESUME}"),
  BULK_REPLACING(
      "- {name: s, source: {file: data/day.csv}, target: sale, clear_target: true, bulk: true}"),
  FULL_EXTRACT(
      """
      - {name: s, source: {file: data/day.csv}, target: sale, strategy: incremental_update,
         delete_missing: true, max_delete: 1000}"""),
  CHANGES_RESUMING(
      """
      - {name: s, source: {file: data/day.csv}, target: sale, strategy: incremental_update,
         duplicates: last, delete_when: "qty = '1'", errors: {recycle: true}, RESUME}"""),
  SEMANTIC_KEY(
      """
      - {name: s, source: {file: data/day.csv}, target: sale, strategy: incremental_update,
         errors: {recycle: true, semantic_key: auto}}"""),
  SEMANTIC_KEY_REPLAY_RESUMING(
      """
      - {name: s, source: {file: data/day.csv}, target: sale, strategy: incremental_update,
         errors: {semantic_key: auto}, RESUME}"""),
  WATERMARK(
      """
      - {name: s, source: {table: src}, order_by: [seq], target: journal,
         watermark: {column: seq, lookback: 5}}"""),
  WATERMARK_RESUMING(
      """
      - {name: s, source: {table: src}, order_by: [seq], target: journal,
         watermark: {column: seq, lookback: 5}, RESUME}"""),
  FLOW_WITH_SEQUENCE(
      """
      - {name: s, source: {flow: numbered}, columns: {id: sk}, target: journal}
      flow:
        day: {file: data/day.csv}
        numbered: {from: day, sequence: {column: sk, start: 1}}"""),
  /** A row whose parent comes late re-enters as two. */
  FLOW_WITH_BAD_ROWS(
      """
      - {name: s, source: {flow: twice}, target: journal, errors: {recycle: true}, RESUME}
      flow:
        day: {file: data/day.csv, types: {qty: integer}}
        known: {from: day, lookup: {table: store, match: {id: store}, return: [id], required: true}}
        twice: {union: [known, known], stage: true}"""),
  REFUSED_BY_A_TRIGGER("- {name: s, source: {file: data/day.csv}, target: guarded, RESUME}"),
  /** The keys of the first extract make the second pass the limit. */
  TERMINATED("- {name: s, source: {file: data/day.csv}, target: sale, errors: {max: 20}}");

  static final String TABLES =
      """
      create table store (id int primary key);
      create table src (seq int, id text, qty text, store text, fault text);
      create table sale (id int primary key, qty int not null check (qty < 10), store int references store);
      create table journal (id int, qty int not null check (qty < 10), store int references store);
      create table totals (journal_rows int);
      create table guarded (like journal including all);
      create function refuse() returns trigger language plpgsql as
        $$ begin if new.id = 33 then raise 'unlucky'; end if; return new; end $$;
      create trigger refuse before insert on guarded for each row execute function refuse()""";

  static final String HEADER = "seq,id,qty,store,fault";

  private final String steps;

  Scenario(String steps) {
    this.steps = steps;
  }

  String mapping() {
    return name().toLowerCase(Locale.ROOT);
  }

  String yaml() {
    return "steps:\n" + steps.replace("RESUME", "recovery: {strategy: resume, commit_every: 12}");
  }

  Mode mode() {
    return this == SEMANTIC_KEY_REPLAY_RESUMING ? Mode.REPLAY : Mode.RUN;
  }

  /** An undisturbed run that failed, or wrote nothing, would be no measure for the others. */
  void requireWork(RunResult undisturbed) {
    boolean worked =
        this == TERMINATED
            ? Objects.toString(undisturbed.step("s").message()).contains("errors.max")
            : undisturbed.status() != Status.ERROR && undisturbed.committedRows() > 0;
    if (!worked) {
      throw new AssertionError(this + " does not do what it is for: " + undisturbed.json());
    }
  }

  /** The 40 lines of a day's extract. Every tenth repeats a key; store 2 appears before day 2. */
  static List<String> extract(int day) {
    return IntStream.range(0, 40)
        .mapToObj(
            line -> {
              int seq = (day - 1) * 40 + line;
              int id = (day - 1) * 12 + (line % 10 == 9 ? line - 3 : line);
              String values =
                  switch (seq % 13) {
                    case 2, 6 -> "3,2,late parent";
                    case 8 -> "77,1,check";
                    case 11 -> "two,1,type";
                    default -> (1 + seq % 3 * (id % 2)) + ",1,";
                  };
              return seq + "," + id + "," + values;
            })
        .toList();
  }
}
