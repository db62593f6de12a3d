package io.sluice.connectors.history;

import io.sluice.connectors.history.Judge.Fate;
import io.sluice.connectors.history.Judge.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the documented rules say of a target and its error stack, in memory and row by row. It
 * shares no code with the product.
 */
final class Model {
  private final Set<Option> options;
  private final Set<Integer> stores = new HashSet<>(Set.of(1));
  private final Map<Row, Row> fixes = new HashMap<>();
  private List<TargetRow> target = new ArrayList<>();

  /** In the order in which they are taken up. */
  private List<OpenRow> open = new ArrayList<>();

  private int batches;
  private int ids;

  Model(Set<Option> options) {
    this.options = options;
  }

  List<TargetRow> target() {
    return target;
  }

  List<OpenRow> open() {
    return open.stream().sorted(Comparator.comparingInt(OpenRow::id)).toList();
  }

  void addStore(int id) {
    stores.add(id);
  }

  void fix(OpenRow row, Row values) {
    open.set(open.indexOf(row), row.fixed(values));
    fixes.put(row.arrived(), values);
  }

  void discard(OpenRow row) {
    open.remove(row);
  }

  Ending run(List<Row> extract, Event.Errors errors) {
    return new Step(extract, errors, false).end();
  }

  Ending replay(Event.Errors errors) {
    return new Step(List.of(), errors, true).end();
  }

  private boolean has(Option option) {
    return options.contains(option);
  }

  /** One run of the step. It changes the model only at its very end. */
  private final class Step {
    private final Event.Errors errors;
    private final boolean replay;
    private final boolean takesUp;
    private final List<Row> extract;
    private final Map<String, Long> counts = new TreeMap<>();
    private final List<Candidate> candidates = new ArrayList<>();
    private final List<OpenRow> stack = new ArrayList<>();
    private final List<TargetRow> rows = new ArrayList<>(target);
    private final List<Row> takenUp = new ArrayList<>();

    Step(List<Row> extract, Event.Errors errors, boolean replay) {
      this.errors = errors;
      this.replay = replay;
      this.takesUp = replay || errors.recycle();
      this.extract =
          has(Option.ORDER_BY)
              ? extract.stream().sorted(Comparator.comparingInt(Row::seq)).toList()
              : extract;
    }

    Ending end() {
      takeUpOpenRows();
      readNewRows();
      removeTargetRows();
      Set<String> blocked = new HashSet<>();
      stack.stream().map(row -> row.values().identity()).forEach(blocked::add);
      blocked.remove(null);
      List<Verdict> verdicts =
          new Judge(options, stores, List.copyOf(rows), blocked, candidates).verdicts();
      verdicts.forEach(this::carryOut);
      if (isLeftToTheDatabase(verdicts)) {
        throw new UnsettledException("under fail_fast, an update may free a code in time");
      }
      Optional<String> termination = termination(verdicts);
      if (termination.isPresent()) {
        return Ending.terminated(termination.get());
      }
      target = rows;
      open = stack;
      batches++;
      return new Ending(status(), counts, "");
    }

    private void takeUpOpenRows() {
      for (OpenRow row : open) {
        if (!takesUp) {
          if (!superseded(row)) {
            stack.add(row);
          }
          continue;
        }
        count("recycled");
        if (superseded(row)) {
          count("superseded");
        } else {
          takenUp.add(row.values());
          admit(row.values(), row.arrived(), row.batch(), true, row.id());
        }
      }
    }

    private void readNewRows() {
      List<OpenRow> bequeathing = new ArrayList<>(open());
      for (Row arrived : extract) {
        count("read");
        Optional<OpenRow> same =
            bequeathing.stream()
                .filter(row -> recognisesRepeats() && row.arrived().equals(arrived))
                .findFirst();
        same.ifPresent(bequeathing::remove);
        admit(withFix(arrived), arrived, batches, false, same.map(OpenRow::id).orElse(null));
      }
    }

    private void admit(Row values, Row arrived, int batch, boolean recycled, @Nullable Integer id) {
      if (filtered(values)) {
        count("filtered");
      } else {
        candidates.add(new Candidate(candidates.size(), values, arrived, batch, recycled, id));
      }
    }

    private boolean superseded(OpenRow row) {
      if (has(Option.SEMANTIC_KEY)) {
        return false;
      }
      List<Row> again = extract.stream().filter(arrived -> bringsAgain(arrived, row)).toList();
      if (!again.isEmpty()) {
        return again.stream().anyMatch(arrived -> !filtered(withFix(arrived)));
      }
      boolean replacesAll = has(Option.DELETE_MISSING) || (has(Option.CLEAR_TARGET) && !takesUp);
      return replacesAll && full();
    }

    /** A null is no key: such rows match only in all their values. */
    private boolean bringsAgain(Row arrived, OpenRow row) {
      String identity = has(Option.KEYLESS) ? null : row.values().identity();
      return recognisesRepeats()
          && (arrived.equals(row.arrived())
              || withFix(arrived).equals(row.values())
              || (identity != null && identity.equals(withFix(arrived).identity())));
    }

    private boolean recognisesRepeats() {
      return !has(Option.SEMANTIC_KEY) && (!has(Option.KEYLESS) || has(Option.CLEAR_TARGET));
    }

    private Row withFix(Row arrived) {
      return recognisesRepeats() ? fixes.getOrDefault(arrived, arrived) : arrived;
    }

    private boolean filtered(Row row) {
      return has(Option.FILTER) && "F".equals(row.op());
    }

    private boolean full() {
      return !extract.isEmpty()
          && (has(Option.KEYLESS) || extract.stream().allMatch(row -> withFix(row).key() != null));
    }

    private void removeTargetRows() {
      if (has(Option.CLEAR_TARGET) && !replay) {
        rows.clear();
      } else if (has(Option.DELETE_MISSING) && full()) {
        List<Row> input =
            Stream.concat(takenUp.stream(), extract.stream().map(this::withFix)).toList();
        rows.removeIf(old -> input.stream().noneMatch(row -> Objects.equals(row.key(), old.id())));
      }
      IntStream.range(rows.size(), target.size()).forEach(row -> count("cleared"));
    }

    private void carryOut(Verdict verdict) {
      Candidate row = verdict.row();
      String fate = verdict.fate().name().toLowerCase(Locale.ROOT);
      count(verdict.fate() == Fate.APPLIED ? write(row.values()) : fate);
      if (verdict.fate() == Fate.REJECTED || verdict.fate() == Fate.HELD) {
        int id = row.errorId() == null ? ++ids : row.errorId();
        stack.add(new OpenRow(id, row.values(), row.arrived(), row.batch(), fate, verdict.kinds()));
      }
    }

    private String write(Row row) {
      TargetRow written = TargetRow.of(row);
      boolean same = rows.contains(written);
      boolean existed =
          has(Option.INCREMENTAL) && rows.removeIf(old -> Objects.equals(old.id(), row.key()));
      if (Judge.deletes(options, row)) {
        return existed ? "deleted" : "unchanged";
      }
      rows.add(written);
      return !existed ? "inserted" : same ? "unchanged" : "updated";
    }

    /** Whether every bad row only wants a code whose owner in the target the step also updates. */
    private boolean isLeftToTheDatabase(List<Verdict> verdicts) {
      Predicate<Verdict> wantsFreedCode =
          verdict ->
              verdict.kinds().equals(Set.of("unique"))
                  && target.stream()
                      .filter(old -> old.code() != null && !rows.contains(old))
                      .anyMatch(
                          old ->
                              Objects.equals(
                                  old.code(), Row.number(verdict.row().values().code())));
      return errors.policy().equals("fail_fast")
          && counts.containsKey("rejected")
          && verdicts.stream().filter(one -> one.fate() == Fate.REJECTED).allMatch(wantsFreedCode);
    }

    /** What the message of a terminated step must name. */
    private Optional<String> termination(List<Verdict> verdicts) {
      List<Verdict> rejected =
          verdicts.stream().filter(verdict -> verdict.fate() == Fate.REJECTED).toList();
      List<String> causes = new ArrayList<>();
      if (errors.policy().startsWith("fail_")) {
        rejected.forEach(verdict -> causes.addAll(verdict.kinds()));
        // The rules are silent on held rows. They were not loaded, so they count as bad.
        if (counts.containsKey("held")) {
          causes.add("held");
        }
      }
      long newlyRejected = rejected.stream().filter(one -> !one.row().recycled()).count();
      boolean replaces = !replay && (has(Option.CLEAR_TARGET) || has(Option.DELETE_MISSING));
      long checked = extract.stream().filter(row -> !filtered(withFix(row))).count();
      if ((replaces && errors.max().equals("none"))
          ? exceeds(newlyRejected, "50%", checked)
          : exceeds(newlyRejected, errors.max(), extract.size())) {
        causes.add("errors.max");
      }
      boolean empties = has(Option.CLEAR_TARGET) && !replay && !counts.containsKey("inserted");
      if (empties && !has(Option.ALLOW_EMPTY)) {
        causes.add("allow_empty");
      }
      if (has(Option.DELETE_MISSING)
          && !has(Option.DELETE_ANY_NUMBER)
          && exceeds(counts.getOrDefault("cleared", 0L), "50%", target.size())) {
        causes.add("max_delete");
      }
      return causes.stream().reduce((one, other) -> one + "|" + other);
    }

    private static boolean exceeds(long count, String limit, long whole) {
      if (limit.equals("none")) {
        return false;
      }
      long number = Long.parseLong(limit.replace("%", ""));
      return limit.endsWith("%") ? count * 100 > number * whole : count > number;
    }

    private String status() {
      boolean bad = counts.containsKey("rejected") || counts.containsKey("held");
      if (bad && errors.policy().equals("load_and_fail")) {
        return "error";
      }
      boolean deletedNothing = has(Option.DELETE_MISSING) && !replay && !full();
      return deletedNothing || (bad && !errors.policy().equals("load_and_pass"))
          ? "warning"
          : "success";
    }

    private void count(String name) {
      counts.merge(name, 1L, Long::sum);
    }
  }
}
