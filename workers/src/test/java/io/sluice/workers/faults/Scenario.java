package io.sluice.workers.faults;

import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunResult;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A mapping that is run on two days. The first run leaves target rows, open errors, a watermark or
 * a sequence's value; then a parent appears, and the second extract overlaps the first.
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
  CREATING("- {name: s, source: {file: data/day.csv}, target: made, create: true}"),
  HISTORY(
      """
      - {name: s, source: {file: data/day.csv}, target: versions, strategy: history, key: [id],
         history: {at: seq, from: valid_from, to: valid_to}, errors: {recycle: true}}"""),
  HISTORY_RESUMING(
      """
      - {name: s, source: {table: src}, order_by: [seq], target: versions, strategy: history, key: [id],
         history: {at: seq, from: valid_from, to: valid_to}, errors: {recycle: true},
         watermark: {column: seq}, RESUME}"""),
  QUEUE("- {name: s, source: {connection: broker, queue: QUEUE}, target: journal}"),
  QUEUE_RESUMING(
      """
      - {name: s, source: {connection: broker, queue: QUEUE}, target: sale,
         strategy: incremental_update, duplicates: last, errors: {recycle: true}, RESUME}"""),
  SFTP_ARCHIVING(
      """
      - {name: s, source: {connection: partner, file: "in/*.csv", archive: loaded},
         filter: "fault is null", target: journal, strategy: append}"""),
  S3_ONCE_RESUMING(
      """
      - {name: s, source: {connection: lake, file: "in/*.csv", once: true}, target: journal, RESUME}"""),
  PARTITIONED_FILES(
      """
      - {name: s, source: {file: "data/part-*.csv"}, target: sale, strategy: incremental_update,
         duplicates: last, errors: {recycle: true}, partitions: 3}"""),
  /** So many rows that MariaDB and MySQL stage and check them over two connections. */
  LARGE_FILE(
      "- {name: s, source: {file: data/large.csv}, target: sale, strategy: incremental_update}"),
  /** The keys of the first extract make the second pass the limit. */
  TERMINATED("- {name: s, source: {file: data/day.csv}, target: sale, errors: {max: 20}}");

  /** Where the rows come from. */
  enum Source {
    FILE,
    TABLE,
    QUEUE,
    SFTP,
    S3
  }

  static final String MAPPING = "daily";
  static final String HEADER = "seq,id,qty,store,fault";

  private final String steps;

  Scenario(String steps) {
    this.steps = steps;
  }

  /** The targets share a broker, so each has a queue of its own name. */
  String yaml(Target target) {
    return "connection: dw\nsteps:\n"
        + steps
            .replace("RESUME", "recovery: {strategy: resume, commit_every: 12}")
            .replace("QUEUE", target.label());
  }

  boolean runsOn(Target target) {
    return switch (this) {
      case BULK_REPLACING -> target == Target.POSTGRESQL;
      case REFUSED_BY_A_TRIGGER -> !target.trigger().isEmpty();
      default -> true;
    };
  }

  Source source() {
    return switch (this) {
      case WATERMARK, WATERMARK_RESUMING, HISTORY_RESUMING -> Source.TABLE;
      case QUEUE, QUEUE_RESUMING -> Source.QUEUE;
      case SFTP_ARCHIVING -> Source.SFTP;
      case S3_ONCE_RESUMING -> Source.S3;
      default -> Source.FILE;
    };
  }

  String strategy() {
    return Stream.of("append", "incremental_update", "history")
        .filter(strategy -> steps.contains("strategy: " + strategy))
        .findFirst()
        .orElse("control_append");
  }

  Mode mode(int day) {
    return day == 2 && this == SEMANTIC_KEY_REPLAY_RESUMING ? Mode.REPLAY : Mode.RUN;
  }

  /** An undisturbed run that failed, or wrote nothing, would be no measure for the others. */
  void requireWork(int day, RunResult undisturbed) {
    boolean worked =
        (this == TERMINATED && day == 2)
            ? Objects.toString(undisturbed.step("s").message()).contains("errors.max")
            : undisturbed.status() != Status.ERROR && undisturbed.committedRows() > 0;
    if (!worked) {
      throw new AssertionError(this + " does not do what it is for: " + undisturbed.json());
    }
  }

  /** The 40 lines of a day's extract. Every tenth repeats a key; store 2 appears before day 2. */
  static List<String> extract(int day) {
    return extract(day, 40);
  }

  static List<String> extract(int day, int lines) {
    return IntStream.range(0, lines)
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
