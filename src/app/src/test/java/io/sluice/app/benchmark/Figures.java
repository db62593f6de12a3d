package io.sluice.app.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Times by name, and the table that shows their medians. */
final class Figures {
  private final Map<String, List<Double>> samples = new LinkedHashMap<>();
  private final Map<String, String> yardsticks = new HashMap<>();
  private final String title;

  Figures(String title) {
    this.title = title;
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  void add(String name, double value) {
    samples.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
  }

  /** Adds a time that the table also shows as a multiple of another. */
  void add(String name, double value, String yardstick) {
    add(name, value);
    yardsticks.put(name, yardstick);
  }

  void print() {
    System.out.printf("%n%-58s %8s %17s %6s%n", title, "median", "range", "rounds");
    samples.forEach(
        (name, values) -> {
          String yardstick = yardsticks.get(name);
          String ratio = yardstick == null ? "" : ratio(name, yardstick);
          System.out.printf(
              Locale.ROOT,
              "  %-56s %8.2f %8.2f - %6.2f %6d%s%n",
              name,
              median(name),
              Collections.min(values),
              Collections.max(values),
              values.size(),
              ratio);
        });
  }

  /** The ratio of the medians, and its range within rounds if both were timed in each. */
  private String ratio(String name, String yardstick) {
    String ratio =
        String.format(Locale.ROOT, "  %.2f x %s", median(name) / median(yardstick), yardstick);
    List<Double> times = samples.get(name);
    List<Double> against = samples.get(yardstick);
    if (times.size() == 1 || times.size() != against.size()) {
      return ratio;
    }
    DoubleSummaryStatistics rounds =
        IntStream.range(0, times.size())
            .mapToDouble(round -> times.get(round) / against.get(round))
            .summaryStatistics();
    return ratio + String.format(Locale.ROOT, " (%.2f - %.2f)", rounds.getMin(), rounds.getMax());
  }

  private double median(String name) {
    List<Double> sorted = samples.get(name).stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
