package io.sluice.workers.faults;

/**
 * A point in a run.
 *
 * @param job counts the run's jobs from 0, in the order of their first delivery
 * @param nth counts the moments of this kind within one delivery, from 1
 */
record Point(int job, Moment moment, int nth) {}
