package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.yaml.Suggestions;
import io.sluice.spi.yaml.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a mapping's steps come before which. Each set holds positions in {@code names}.
 *
 * @param names in an order in which the steps can run one by one
 * @param needs for each step, those that it comes after by the mapping's word, directly or not
 * @param waits the same, and those with which it only takes turns
 */
public record StepOrder(List<String> names, List<BitSet> needs, List<BitSet> waits) {
  /** A model names the steps that each one's failure skips, and must fit in one request. */
  private static final int MOST_PAIRS = 20_000;

  /** A step without {@code after} comes after all that are listed above it. */
  static StepOrder read(List<Step> steps, List<Value> written) {
    List<String> listed = steps.stream().map(Step::name).toList();
    IdentityHashMap<Step, List<String>> open = new IdentityHashMap<>();
    for (int i = 0; i < steps.size(); i++) {
      Value after = written.get(i).entries().get("after");
      open.put(
          steps.get(i),
          after == null || after.isNull()
              ? listed.subList(0, i)
              : after.each(name -> known(name, listed)));
    }
    Map<String, Integer> positions = new LinkedHashMap<>();
    Map<String, Integer> lastUsers = new HashMap<>();
    List<BitSet> needs = new ArrayList<>();
    List<BitSet> waits = new ArrayList<>();
    while (!open.isEmpty()) {
      Step next =
          steps.stream()
              .filter(
                  step -> open.containsKey(step) && positions.keySet().containsAll(open.get(step)))
              .findFirst()
              .orElseThrow(() -> cycle(steps, open));
      List<Integer> before =
          new ArrayList<>(
              Objects.requireNonNull(open.remove(next)).stream().map(positions::get).toList());
      needs.add(withEarlier(before, needs));
      for (String shared : sharedBy(next)) {
        Optional.ofNullable(lastUsers.put(shared, positions.size())).ifPresent(before::add);
      }
      waits.add(withEarlier(before, waits));
      positions.put(next.name(), positions.size());
    }
    StepOrder order =
        new StepOrder(List.copyOf(positions.keySet()), List.copyOf(needs), List.copyOf(waits));
    if (order.isSideBySide() && order.pairs() > MOST_PAIRS) {
      throw steps
          .get(0)
          .origin()
          .invalid(
              "With 'after', at most %d pairs of steps may come one after the other, and here %d do. Move some to a mapping of their own, and run that with a 'run' step."
                  .formatted(MOST_PAIRS, order.pairs()));
    }
    return order;
  }

  /** Whether any two steps are free of each other. */
  public boolean isSideBySide() {
    return pairs() < names.size() * (names.size() - 1) / 2;
  }

  /** Whether a step has had its turn when another begins. */
  public boolean precedes(String earlier, String step) {
    return waits.get(names.indexOf(step)).get(names.indexOf(earlier));
  }

  /** The steps that have had their turn when this one begins. */
  public List<String> before(String step) {
    return named(waits.get(names.indexOf(step)));
  }

  /** The last of those: none of them comes before another. */
  public List<String> directlyBefore(String step) {
    BitSet all = waits.get(names.indexOf(step));
    BitSet last = (BitSet) all.clone();
    all.stream().forEach(position -> last.andNot(waits.get(position)));
    return named(last);
  }

  /** The steps that no other waits for. */
  public List<String> last() {
    BitSet last = new BitSet();
    last.set(0, names.size());
    waits.forEach(last::andNot);
    return named(last);
  }

  /** The steps that come after this one by the mapping's word. Its failure skips them. */
  public List<String> followers(String step) {
    int position = names.indexOf(step);
    return IntStream.range(0, names.size())
        .filter(other -> needs.get(other).get(position))
        .mapToObj(names::get)
        .toList();
  }

  /** What a run skips that starts at a step: all but that one and its followers. */
  public List<String> leftOutBy(@Nullable String from) {
    if (from == null) {
      return List.of();
    }
    List<String> followers = followers(from);
    return names.stream().filter(name -> !name.equals(from) && !followers.contains(name)).toList();
  }

  List<Step> sorted(List<Step> steps) {
    return steps.stream()
        .sorted(Comparator.comparingInt(step -> names.indexOf(step.name())))
        .toList();
  }

  private int pairs() {
    return needs.stream().mapToInt(BitSet::cardinality).sum();
  }

  private List<String> named(BitSet positions) {
    return positions.stream().mapToObj(names::get).toList();
  }

  private static BitSet withEarlier(List<Integer> direct, List<BitSet> earlier) {
    BitSet all = new BitSet();
    for (int position : direct) {
      all.set(position);
      all.or(earlier.get(position));
    }
    return all;
  }

  /**
   * Steps with one table, or one mapping to run, take turns, so that no result is left to timing.
   */
  private static List<String> sharedBy(Step step) {
    if (step instanceof LoadStep load) {
      String table = "table " + load.target().toLowerCase(Locale.ROOT);
      // A foreign key can be copied only once its parent is there.
      return load.upkeep().copiesKeys() ? List.of(table, "copied keys") : List.of(table);
    }
    if (step instanceof CheckStep check) {
      return List.of("table " + check.table().toLowerCase(Locale.ROOT));
    }
    return step instanceof RunStep run ? List.of("mapping " + run.mapping()) : List.of();
  }

  private static String known(Value name, List<String> listed) {
    if (!listed.contains(name.text())) {
      throw name.origin()
          .invalid(
              "'after' names '%s', which is no step. %s"
                  .formatted(name.text(), Suggestions.suggest(name.text(), listed)));
    }
    return name.text();
  }

  /** Each of the open steps comes after another of them. */
  private static SluiceException cycle(List<Step> steps, Map<Step, List<String>> open) {
    List<Step> stuck = steps.stream().filter(open::containsKey).toList();
    List<Step> path = new ArrayList<>();
    Step step = stuck.get(0);
    while (!path.contains(step)) {
      path.add(step);
      List<String> after = Objects.requireNonNull(open.get(step));
      step = stuck.stream().filter(other -> after.contains(other.name())).findFirst().orElseThrow();
    }
    return step.origin()
        .at("after")
        .invalid(
            "'after' makes a cycle: %s after %s. Remove one of these. A step without 'after' comes after all that are listed above it."
                .formatted(
                    path.stream()
                        .skip(path.indexOf(step))
                        .map(Step::name)
                        .collect(Collectors.joining(" after ")),
                    step.name()));
  }
}
