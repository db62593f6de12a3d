package io.sluice.connectors.history;

import io.sluice.connectors.history.Judge.Fate;
import io.sluice.connectors.history.Judge.Verdict;
import java.util.ArrayList;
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
import org.jspecify.annotations.Nullable;

/** One run of the model's step. It changes the {@link Model} only at its very end. */
final class Step {
  private final Model model;
  private final Rules rules;
  private final List<OpenRow> open;
  private final Input input;
  private final Event.Errors errors;
  private final boolean takesUp;

  /** The new rows that a steward has discarded before, and that are still bad. */
  private final Set<Arrival> givenUp = new HashSet<>();

  private final Map<String, Long> counts = new TreeMap<>();
  private final List<OpenRow> stack = new ArrayList<>();
  private final List<TargetRow> rows = new ArrayList<>();
  private boolean sparesRows;

  /** The new rows, with their fixes. */
  record Input(List<Arrival> rows, int day, boolean replay) {}

  Step(Model model, Rules rules, List<OpenRow> open, Input input, Event.Errors errors) {
    this.model = model;
    this.rules = rules;
    this.open = open;
    this.input = input;
    this.errors = errors;
    this.takesUp = input.replay() || errors.recycle();
  }

  Ending end() {
    List<Verdict> verdicts;
    do {
      verdicts = judge();
    } while (givenUp.addAll(discardedAgain(verdicts)));
    Map<Arrival, Integer> heirs = heirs();
    verdicts.forEach(verdict -> carryOut(verdict, heirs));
    if (isLeftToTheDatabase(verdicts)) {
      throw new UnsettledException("under fail_fast, an update may free a code in time");
    }
    Optional<String> termination = termination(verdicts);
    if (termination.isPresent()) {
      return Ending.terminated(termination.get());
    }
    model.commit(
        rows,
        stack,
        verdicts.stream().filter(this::bringsKey).map(verdict -> verdict.row().arrival()).toList());
    return new Ending(status(), counts, "");
  }

  /** Starts from the model as it was. */
  private List<Verdict> judge() {
    counts.clear();
    stack.clear();
    List<OpenRow> current = open.stream().filter(row -> !isSuperseded(row)).toList();
    List<Candidate> candidates = new ArrayList<>();
    List<Arrival> staged = new ArrayList<>(input.rows());
    if (takesUp) {
      count("recycled", open.size());
      count("superseded", open.size() - current.size());
      for (OpenRow row : current) {
        admit(candidates, row.arrival(), row);
        staged.add(row.arrival());
      }
    } else {
      stack.addAll(current);
    }
    count("read", input.rows().size());
    input.rows().forEach(row -> admit(candidates, row, null));
    removeTargetRows(staged);

    Set<String> blocked = new HashSet<>();
    stack.forEach(row -> blocked.add(rules.mapped(row.arrival()).identity()));
    blocked.remove(null);
    return new Judge(rules.options(), rules.stores(), List.copyOf(rows), blocked, candidates)
        .verdicts();
  }

  private void admit(List<Candidate> candidates, Arrival row, @Nullable OpenRow recycled) {
    if (isFiltered(row)) {
      count("filtered", 1);
    } else {
      candidates.add(new Candidate(candidates.size(), rules.mapped(row), row, recycled));
    }
  }

  private boolean isFiltered(Arrival row) {
    return rules.filters(row) || givenUp.contains(row);
  }

  /** Of copies that outnumber their discards, the first gets a chance alone. */
  private List<Arrival> discardedAgain(List<Verdict> verdicts) {
    List<Arrival> faulty =
        verdicts.stream()
            .filter(verdict -> verdict.atFault() && !verdict.row().recycled())
            .map(verdict -> verdict.row().arrival())
            .filter(row -> model.discards(row.arrived()) > 0)
            .toList();
    return faulty.stream()
        .filter(
            row -> {
              List<Arrival> copies =
                  faulty.stream()
                      .filter(other -> rules.areAlike(row.arrived(), other.arrived()))
                      .toList();
              return copies.indexOf(row) > 0 || copies.size() <= model.discards(row.arrived());
            })
        .toList();
  }

  private boolean isSuperseded(OpenRow row) {
    List<Arrival> again =
        input.rows().stream().filter(arrival -> bringsAgain(arrival, row)).toList();
    int day = row.arrival().day();
    boolean filtersAlike = has(Option.FILTER) && (!has(Option.DAY) || day == input.day());
    boolean isGone = again.isEmpty() || (has(Option.CLEAR_TARGET) && filtersAlike);
    if (model.isOvertaken(row) || (isGone && isFullExtractFor(day))) {
      return true;
    }
    return !has(Option.SEMANTIC_KEY)
        && (again.stream().anyMatch(arrival -> !isFiltered(arrival))
            || (takesUp && open.stream().anyMatch(other -> isLaterWithKey(other, row))));
  }

  private boolean isLaterWithKey(OpenRow other, OpenRow row) {
    return row.key() != null
        && row.key().equals(other.key())
        && other.arrival().batch() > row.arrival().batch()
        && !rules.filters(other.arrival());
  }

  /**
   * Without a key, rows match on the id that feeds it, and without that only in all their values.
   */
  private boolean bringsAgain(Arrival arrival, OpenRow row) {
    Integer key = rules.key(arrival);
    if (key != null && key.equals(row.key())) {
      return true;
    }
    if (!isComparable(row)) {
      return false;
    }
    String id = has(Option.KEYLESS) ? null : row.values().id();
    boolean sameSource =
        id == null ? arrival.values().equals(row.values()) : id.equals(arrival.values().id());
    return arrival.arrived().equals(row.arrival().arrived())
        || (sameSource && (key == null || row.key() == null));
  }

  /** On another day, the lookup may make another key of the same values. */
  private boolean isComparable(OpenRow row) {
    return rules.recognisesRows()
        && !(has(Option.LOOKUP) && has(Option.DAY) && row.arrival().day() != input.day());
  }

  /** The ids that new rows take over from open ones with the same values, in their order. */
  private Map<Arrival, Integer> heirs() {
    Map<Arrival, Integer> heirs = new HashMap<>();
    for (OpenRow row : model.open()) {
      input.rows().stream()
          .filter(arrival -> !has(Option.SEMANTIC_KEY) && isComparable(row) && !isFiltered(arrival))
          .filter(
              arrival ->
                  arrival.arrived().equals(row.arrival().arrived()) && !heirs.containsKey(arrival))
          .findFirst()
          .ifPresent(arrival -> heirs.put(arrival, row.id()));
    }
    return heirs;
  }

  private boolean isFullExtractFor(@Nullable Integer day) {
    return (has(Option.CLEAR_TARGET) && !input.replay())
        || (has(Option.DELETE_MISSING)
            && !input.rows().isEmpty()
            && (!has(Option.SLICE) || Objects.equals(day, input.day())));
  }

  private void removeTargetRows(List<Arrival> staged) {
    List<TargetRow> absent =
        model.target().stream()
            .filter(old -> isFullExtractFor(old.day()))
            .filter(
                old ->
                    has(Option.CLEAR_TARGET)
                        || staged.stream()
                            .noneMatch(row -> Objects.equals(rules.key(row), old.id())))
            .toList();
    sparesRows =
        has(Option.DELETE_MISSING)
            && !absent.isEmpty()
            && input.rows().stream()
                .anyMatch(row -> rules.key(row) == null && !isFiltered(row) && !rules.misses(row));
    rows.clear();
    rows.addAll(model.target());
    if (!sparesRows) {
      rows.removeAll(absent);
      count("cleared", absent.size());
    }
  }

  /** A row that stays open counts only on arrival, and not even then if it waits in line. */
  private boolean bringsKey(Verdict verdict) {
    return verdict.fate() == Fate.APPLIED
        || (!verdict.row().recycled() && !has(Option.SEMANTIC_KEY));
  }

  private void carryOut(Verdict verdict, Map<Arrival, Integer> heirs) {
    Candidate row = verdict.row();
    String fate = verdict.fate().name().toLowerCase(Locale.ROOT);
    count(verdict.fate() == Fate.APPLIED ? write(row) : fate, 1);
    if (verdict.fate() == Fate.REJECTED || verdict.fate() == Fate.HELD) {
      stack.add(
          row.open() != null
              ? row.open().judged(fate, verdict.kinds())
              : new OpenRow(
                  heirs.getOrDefault(row.arrival(), model.tick()),
                  row.arrival(),
                  fate,
                  verdict.kinds(),
                  rules.key(row.arrival()),
                  false));
    }
  }

  private String write(Candidate candidate) {
    Row row = candidate.values();
    TargetRow written = TargetRow.of(row, has(Option.DAY) ? candidate.arrival().day() : null);
    boolean same = rows.contains(written);
    boolean existed =
        has(Option.INCREMENTAL) && rows.removeIf(old -> Objects.equals(old.id(), row.key()));
    if (Judge.deletes(rules.options(), row)) {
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
                && model.target().stream()
                    .filter(old -> old.code() != null && !rows.contains(old))
                    .anyMatch(
                        old ->
                            Objects.equals(old.code(), Row.number(verdict.row().values().code())));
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
    boolean replaces = !input.replay() && (has(Option.CLEAR_TARGET) || has(Option.DELETE_MISSING));
    long checked = input.rows().stream().filter(row -> !isFiltered(row)).count();
    if ((replaces && errors.max().equals("none"))
        ? exceeds(newlyRejected, "50%", checked)
        : exceeds(newlyRejected, errors.max(), input.rows().size())) {
      causes.add("errors.max");
    }
    boolean empties =
        has(Option.CLEAR_TARGET) && !input.replay() && !counts.containsKey("inserted");
    if (empties && !has(Option.ALLOW_EMPTY)) {
      causes.add("allow_empty");
    }
    long deletable = model.target().stream().filter(old -> isFullExtractFor(old.day())).count();
    if (has(Option.DELETE_MISSING)
        && !has(Option.DELETE_ANY_NUMBER)
        && exceeds(counts.getOrDefault("cleared", 0L), "50%", deletable)) {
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
    boolean isEmpty = has(Option.DELETE_MISSING) && !input.replay() && input.rows().isEmpty();
    return isEmpty || sparesRows || (bad && !errors.policy().equals("load_and_pass"))
        ? "warning"
        : "success";
  }

  private boolean has(Option option) {
    return rules.has(option);
  }

  private void count(String name, long more) {
    if (more > 0) {
      counts.merge(name, more, Long::sum);
    }
  }
}
