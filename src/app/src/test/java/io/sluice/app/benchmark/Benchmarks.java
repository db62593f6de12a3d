package io.sluice.app.benchmark;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the benchmarks that its arguments name, or all. docs/performance.md describes them. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    Map<String, Runnable> all = new LinkedHashMap<>();
    all.put("workloads", WorkloadBenchmark::run);
    all.put("peers", PeersBenchmark::run);
    all.put("history", HistoryBenchmark::run);
    all.put("chain", ChainBenchmark::run);
    all.put("start-up", StartUpBenchmark::run);
    all.put("jobs", JobBenchmark::run);
    all.put("bad-rows", BadRowsBenchmark::run);
    all.put("error-stack", ErrorStackBenchmark::run);
    all.put("shapes", ShapesBenchmark::run);
    all.put("past-runs", PastRunsBenchmark::run);
    all.put("partitions", PartitionsBenchmark::run);
    all.put("large-rows", LargeRowsBenchmark::run);
    all.put("recovery", RecoveryBenchmark::run);
    all.put("undo", UndoBenchmark::run);
    all.put("growth", GrowthBenchmark::run);
    all.put("options", OptionsBenchmark::run);
    all.put("formats", FormatsBenchmark::run);
    Collection<String> chosen = arguments.length == 0 ? all.keySet() : List.of(arguments);
    if (!all.keySet().containsAll(chosen)) {
      System.err.println("The benchmarks are: " + String.join(", ", all.keySet()));
      System.exit(2);
    }
    chosen.forEach(name -> all.get(name).run());
  }
}
