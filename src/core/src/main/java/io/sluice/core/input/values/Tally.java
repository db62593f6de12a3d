package io.sluice.core.input.values;

/** How many of a column's values fit one reading of it. */
class Tally {
  long fitting;

  /** The line of the first that does not; 0 while there is none. */
  long firstMisfit;

  final void count(boolean fits, long line) {
    if (fits) {
      fitting++;
    } else if (firstMisfit == 0) {
      firstMisfit = line;
    }
  }

  final void addCounts(Tally other) {
    fitting += other.fitting;
    firstMisfit = firstMisfit == 0 ? other.firstMisfit : firstMisfit;
  }
}
