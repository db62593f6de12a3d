package io.sluice.workers.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * However a run is disturbed, it leaves what an undisturbed one leaves. {@code -Dsluice.faults=N}
 * sets how many faults must hit, {@code -Dsluice.seed=S} the first seed, and {@code
 * -Dsluice.transport=grpc} the transport.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It freezes processes with SIGSTOP")
@Slow
class FaultTest {
  /** Each scenario costs two undisturbed runs, so the quick share keeps to a few. */
  private static final List<Scenario> QUICK_SHARE =
      List.of(Scenario.CONTROL_APPEND_RESUMING, Scenario.SEMANTIC_KEY);

  /** The processes' logs stay here after a failure. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void aDisturbedRunLeavesWhatAnUndisturbedOneDoes() throws IOException {
    Integer asked = Integer.getInteger("sluice.faults");
    int faults = asked == null ? Fault.values().length : asked;
    List<Scenario> scenarios = asked == null ? QUICK_SHARE : List.of(Scenario.values());
    int hits = 0;
    int misses = 0;
    try (Harness harness = new Harness(folder)) {
      for (long seed = Long.getLong("sluice.seed", 0); hits < faults; seed++) {
        Harness.Trial trial = harness.trial(seed, scenarios);
        System.out.println(trial);
        assertThat(trial.differences()).as("seed %d, with logs in %s", seed, folder).isEmpty();
        hits += trial.hit() == null ? 0 : 1;
        misses += trial.hit() == null ? 1 : 0;
        assertThat(misses).as("faults that missed").isLessThanOrEqualTo(3 + hits / 5);
      }
    }
    System.out.printf("%d faults hit a run under way, and %d missed%n", hits, misses);
  }
}
