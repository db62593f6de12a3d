package io.sluice.connectors.history;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The model's checks: gives each row of a step its fate.
 *
 * <p>Which rows clash on a unique key depends on which are superseded or held, and that depends on
 * which clash. The judge does not work towards an answer as a loader would. It tries every set of
 * clashing rows and keeps the smallest that agrees with the fates that follow from it.
 */
final class Judge {
  enum Fate {
    APPLIED,
    SUPERSEDED,
    REJECTED,
    HELD
  }

  /** Only a rejected row has kinds of reason, but a held or superseded one may be at fault too. */
  record Verdict(Candidate row, Fate fate, Set<String> kinds, boolean atFault) {}

  private final Set<Option> options;
  private final Set<Integer> stores;
  private final List<TargetRow> target;
  private final Set<String> blocked;
  private final List<Candidate> rows;

  /**
   * Takes the target less the rows that clear_target or delete_missing removes, and the semantic
   * keys that have an open row which the step does not take up.
   */
  Judge(
      Set<Option> options,
      Set<Integer> stores,
      List<TargetRow> target,
      Set<String> blocked,
      List<Candidate> rows) {
    this.options = options;
    this.stores = stores;
    this.target = target;
    this.blocked = blocked;
    this.rows = rows;
  }

  List<Verdict> verdicts() {
    List<Candidate> suspects = rows.stream().filter(row -> clashes(row, rows, target)).toList();
    List<Set<Candidate>> consistent = new ArrayList<>();
    for (int choice = 0; choice < 1 << suspects.size(); choice++) {
      Set<Candidate> assumed = new HashSet<>();
      for (int suspect = 0; suspect < suspects.size(); suspect++) {
        if ((choice >> suspect & 1) == 1) {
          assumed.add(suspects.get(suspect));
        }
      }
      if (clashing(verdictsIf(assumed)).equals(assumed)) {
        consistent.add(assumed);
      }
    }
    return consistent.stream()
        .filter(least -> consistent.stream().allMatch(other -> other.containsAll(least)))
        .findFirst()
        .map(this::verdictsIf)
        .orElseThrow(() -> new UnsettledException("rows decide each other's clashes"));
  }

  static boolean deletes(Set<Option> options, Row row) {
    return options.contains(Option.DELETE_WHEN) && "D".equals(row.op());
  }

  private List<Verdict> verdictsIf(Set<Candidate> clashing) {
    Predicate<Candidate> bad = row -> clashing.contains(row) || !faults(row).isEmpty();
    List<Verdict> verdicts = new ArrayList<>();
    for (Candidate row : rows) {
      Set<String> kinds = faults(row);
      if (clashing.contains(row)) {
        kinds.add("unique");
      }
      Fate fate = fate(row, bad);
      verdicts.add(
          new Verdict(row, fate, fate == Fate.REJECTED ? kinds : Set.of(), !kinds.isEmpty()));
    }
    return verdicts;
  }

  private Fate fate(Candidate row, Predicate<Candidate> bad) {
    List<Candidate> line = rows.stream().filter(other -> sameIdentity(row, other)).toList();
    Predicate<Candidate> applies = bad.negate();
    if (options.contains(Option.SEMANTIC_KEY)) {
      Predicate<Candidate> waits =
          one ->
              blocked.contains(one.values().identity())
                  || line.stream().anyMatch(other -> before(other, one) && bad.test(other));
      if (waits.test(row)) {
        return Fate.HELD;
      }
      applies = applies.and(waits.negate());
    }
    if (lastWins() && line.stream().filter(other -> before(row, other)).anyMatch(applies)) {
      return Fate.SUPERSEDED;
    }
    return bad.test(row) ? Fate.REJECTED : Fate.APPLIED;
  }

  /** The rows that clash on the code, given everyone's fate. */
  private Set<Candidate> clashing(List<Verdict> verdicts) {
    List<Candidate> present = new ArrayList<>();
    List<TargetRow> staying = new ArrayList<>(target);
    for (Verdict verdict : verdicts) {
      Row values = verdict.row().values();
      if (verdict.fate() == Fate.APPLIED || verdict.fate() == Fate.REJECTED) {
        present.add(verdict.row());
      }
      if (verdict.fate() == Fate.APPLIED && deletes(options, values)) {
        staying.removeIf(old -> Objects.equals(old.id(), values.key()));
      }
    }
    freeUpdatedCodes(verdicts, staying);
    // A row that would clash is bad, and so stops its line, even where a later row would win.
    return verdicts.stream()
        .filter(verdict -> verdict.fate() != Fate.HELD)
        .map(Verdict::row)
        .filter(row -> clashes(row, present.contains(row) ? present : List.of(), staying))
        .collect(Collectors.toSet());
  }

  /** An update frees its old code once it can have its new one, so no two rows swap theirs. */
  private void freeUpdatedCodes(List<Verdict> verdicts, List<TargetRow> staying) {
    boolean freed = options.contains(Option.INCREMENTAL);
    while (freed) {
      freed = false;
      for (Verdict verdict : verdicts) {
        Candidate row = verdict.row();
        if (verdict.fate() == Fate.APPLIED && !clashes(row, List.of(), staying)) {
          freed |=
              staying.removeIf(
                  old ->
                      Objects.equals(old.id(), row.values().key())
                          && !Objects.equals(old.code(), code(row)));
        }
      }
    }
  }

  private boolean clashes(Candidate row, List<Candidate> others, List<TargetRow> oldRows) {
    Integer code = code(row);
    if (code == null) {
      return false;
    }
    boolean updates = options.contains(Option.INCREMENTAL);
    return oldRows.stream()
            .filter(old -> !(updates && Objects.equals(old.id(), row.values().key())))
            .anyMatch(old -> code.equals(old.code()))
        || others.stream()
            .filter(other -> !other.equals(row) && !(lastWins() && sameKey(row, other)))
            .anyMatch(other -> code.equals(code(other)));
  }

  /** The code that a row would write, if it has one that converts. */
  private @Nullable Integer code(Candidate row) {
    return deletes(options, row.values()) ? null : Row.number(row.values().code());
  }

  /** The faults that a row has whatever becomes of the others. */
  private Set<String> faults(Candidate candidate) {
    Row row = candidate.values();
    Set<String> kinds = new HashSet<>();
    boolean keyed = !options.contains(Option.KEYLESS);
    if (row.id() != null && row.id().startsWith(Row.MISSED)) {
      kinds.add("lookup");
    } else {
      number(row.id(), keyed, kinds);
    }
    if (keyed && keyClashes(candidate)) {
      kinds.add("unique");
    }
    if (deletes(options, row)) {
      return kinds;
    }
    if (number(row.qty(), true, kinds).filter(qty -> qty >= 10).isPresent()) {
      kinds.add("check");
    }
    if (number(row.store(), false, kinds).filter(id -> !stores.contains(id)).isPresent()) {
      kinds.add("foreign_key");
    }
    number(row.code(), false, kinds);
    return kinds;
  }

  private static Optional<Integer> number(
      @Nullable String text, boolean mandatory, Set<String> kinds) {
    Integer number = Row.number(text);
    if (number == null && (text != null || mandatory)) {
      kinds.add(text == null ? "not_null" : "type");
    }
    return Optional.ofNullable(number);
  }

  private boolean keyClashes(Candidate row) {
    boolean inTarget =
        !options.contains(Option.INCREMENTAL)
            && target.stream().anyMatch(old -> Objects.equals(old.id(), row.values().key()));
    return inTarget
        || rows.stream()
            .filter(other -> !other.equals(row) && sameKey(row, other))
            .anyMatch(other -> !lastWins() || ties(row, other));
  }

  private boolean lastWins() {
    return options.contains(Option.DUPLICATES_LAST) || options.contains(Option.SEMANTIC_KEY);
  }

  private boolean before(Candidate one, Candidate other) {
    return one.position() < other.position() && !ties(one, other);
  }

  private boolean ties(Candidate one, Candidate other) {
    return options.contains(Option.ORDER_BY)
        && one.batch() == other.batch()
        && one.values().seq() == other.values().seq();
  }

  private static boolean sameKey(Candidate one, Candidate other) {
    return one.values().key() != null && sameIdentity(one, other);
  }

  private static boolean sameIdentity(Candidate one, Candidate other) {
    String identity = one.values().identity();
    return identity != null && identity.equals(other.values().identity());
  }
}
