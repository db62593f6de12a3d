package io.sluice.workers.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** A fault that waits for the first delivery to reach its point. */
record Strike(Fault fault, Point point) {
  private static final int MOST_IN_A_RUN = 50;

  /** Draws the faults of one run, at points that an undisturbed one has passed. */
  static List<Strike> draw(
      SplittableRandom random, List<Point> points, Target target, List<Fault> real) {
    List<Fault> faults = new ArrayList<>(real);
    // Few as well as many, since one fault's repair may hide another's damage.
    for (int left = 1 + random.nextInt(MOST_IN_A_RUN); left > 0; left--) {
      faults.add(Fault.simulated(random));
    }
    return faults.stream()
        .map(fault -> new Strike(fault, pick(random, points, fault.moments(target))))
        .toList();
  }

  /** An earlier fault may have shortened the job, and a real one is too rare to be let off. */
  boolean isDue(Point reached) {
    return point.equals(reached)
        || (fault.isReal() && reached.moment() == Moment.ANSWER && reached.job() == point.job());
  }

  /** Statements are most of the points, so half of the draws go by the kind of moment first. */
  private static Point pick(SplittableRandom random, List<Point> points, Set<Moment> moments) {
    List<Moment> sorted = moments.stream().sorted().toList();
    Set<Moment> chosen =
        random.nextBoolean() ? moments : Set.of(sorted.get(random.nextInt(sorted.size())));
    List<Point> fitting = points.stream().filter(at -> chosen.contains(at.moment())).toList();
    return fitting.get(random.nextInt(fitting.size()));
  }
}
