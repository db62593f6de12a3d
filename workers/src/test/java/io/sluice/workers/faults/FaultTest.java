package io.sluice.workers.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** However a run is disturbed, it leaves what an undisturbed one leaves. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It starts its servers as on Unix")
@Slow
class FaultTest {
  /** The processes' logs stay here after a failure. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void aDisturbedRunLeavesWhatAnUndisturbedOneDoes() throws Exception {
    Campaign campaign = Campaign.chosen();
    List<Trial> trials = new ArrayList<>();
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try (Sources sources = new Sources(campaign.scenarios())) {
      List<Callable<List<Trial>>> harnesses = new ArrayList<>();
      for (Target target : campaign.targets()) {
        harnesses.add(new Harness(target, campaign, sources, folder)::run);
      }
      for (Future<List<Trial>> ofTarget : threads.invokeAll(harnesses)) {
        trials.addAll(ofTarget.get());
      }
    } finally {
      threads.shutdown();
    }
    System.out.print(Trial.tally(trials));
    assertThat(trials)
        .as("runs that differ, with logs in %s", folder)
        .allSatisfy(trial -> assertThat(trial.differences()).isEmpty());
  }
}
