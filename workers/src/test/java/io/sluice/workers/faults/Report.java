package io.sluice.workers.faults;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the worker's process tells the harness. One of its parts is there. */
record Report(@Nullable Fault struck, @Nullable Request request, @Nullable Ending ending) {
  /**
   * A real fault, for which a job stands still until the harness answers.
   *
   * @param fault null to have the disk freed
   * @param rest the order for a process that has to carry the run on
   */
  record Request(@Nullable Fault fault, Order rest) {}

  /**
   * What a run has left.
   *
   * @param points those that its jobs passed, or none if a job was delivered twice
   * @param complaints what went wrong on the way
   */
  record Ending(List<String> state, List<Point> points, int resumes, List<String> complaints) {
    boolean wasGivenUp() {
      return state.isEmpty();
    }
  }
}
