package io.sluice.workers.faults;

import io.sluice.workers.testing.Transport;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One disturbed run.
 *
 * @param resumes how often the faults suspended it
 */
record Trial(
    Target target,
    long seed,
    int day,
    Transport transport,
    Scenario scenario,
    List<Fault> struck,
    int resumes,
    List<String> differences) {

  /** How many faults struck, in all and by each of their sides. */
  static String tally(List<Trial> trials) {
    Map<String, Integer> counts = new TreeMap<>();
    for (Trial trial : trials) {
      for (Fault fault : trial.struck) {
        Stream.of(
                "all",
                "fault %s on %s".formatted(fault, trial.target),
                "transport " + trial.transport,
                "strategy " + trial.scenario.strategy(),
                "source " + trial.scenario.source())
            .forEach(side -> counts.merge(side, 1, Integer::sum));
      }
    }
    return counts.entrySet().stream()
        .map(count -> "%6d %s%n".formatted(count.getValue(), count.getKey()))
        .collect(Collectors.joining());
  }
}
