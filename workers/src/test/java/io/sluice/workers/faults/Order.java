package io.sluice.workers.faults;

import io.sluice.workers.testing.Transport;
import java.util.List;

/**
 * What the harness asks of the worker's process: one run, with these faults.
 *
 * @param day 1 begins from empty tables, and 2 goes on from there
 * @param jobs the keys of the jobs that a killed process has seen; empty for a new run
 */
record Order(
    Scenario scenario, int day, Transport transport, List<Strike> strikes, List<Long> jobs) {}
