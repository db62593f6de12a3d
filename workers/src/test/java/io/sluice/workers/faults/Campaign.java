package io.sluice.workers.faults;

import io.sluice.connectors.testing.MySqlServer;
import io.sluice.workers.testing.Transport;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Which faults are to be done.
 *
 * @param faults how many must strike on each target
 * @param fillsDisks whether file systems may be mounted for that
 * @param killsAtOnce whether the first run gets every real fault, whatever its seed says
 */
record Campaign(
    List<Target> targets,
    List<Scenario> scenarios,
    long firstSeed,
    int faults,
    boolean fillsDisks,
    boolean killsAtOnce) {
  private static final int SEEDS_ON_A_TRANSPORT = 10;

  private static final Campaign SAMPLE =
      new Campaign(
          List.of(Target.POSTGRESQL),
          List.of(Scenario.CHANGES_RESUMING),
          0,
          25,
          /* fillsDisks= */ false,
          /* killsAtOnce= */ true);

  /** As the system properties say: see docs/testing.md. */
  static Campaign chosen() {
    Integer faults = Integer.getInteger("sluice.faults");
    if (faults == null) {
      return SAMPLE;
    }
    List<Target> targets =
        listed("sluice.faults.on", Target.class).stream()
            .filter(
                target ->
                    target != Target.MYSQL
                        || System.getProperty(MySqlServer.BINARIES_PROPERTY) != null)
            .toList();
    if (targets.isEmpty()) {
      throw new IllegalArgumentException("MySQL needs -D" + MySqlServer.BINARIES_PROPERTY);
    }
    return new Campaign(
        targets,
        listed("sluice.faults.in", Scenario.class),
        Long.getLong("sluice.seed", 0),
        (faults + targets.size() - 1) / targets.size(),
        Boolean.getBoolean("sluice.faults.mount"),
        /* killsAtOnce= */ false);
  }

  Scenario scenario(long seed, Target target) {
    List<Scenario> possible =
        scenarios.stream().filter(scenario -> scenario.runsOn(target)).toList();
    // The targets are at different places in the list, so that a short campaign sees much of it.
    return possible.get(Math.floorMod(seed + target.place() * 4L, possible.size()));
  }

  /** The targets differ in it, so that each scenario meets both. */
  Transport transport(long seed, Target target) {
    return (seed / SEEDS_ON_A_TRANSPORT + target.place()) % 2 == 0
        ? Transport.REST
        : Transport.GRPC;
  }

  List<Fault> realFaults(long seed, int day, Target target, SplittableRandom random) {
    boolean all = killsAtOnce && seed == firstSeed && day == 1;
    return Stream.of(Fault.values())
        .filter(fault -> fault.isReal() && (fault.isDrawn(random) || all))
        .filter(fault -> all || !killsAtOnce)
        .filter(fault -> fault != Fault.KILL_DATABASE || target.isServer())
        .filter(fault -> fault != Fault.FILL_DISK || fillsDisks)
        .toList();
  }

  private static <E extends Enum<E>> List<E> listed(String property, Class<E> type) {
    String names = System.getProperty(property);
    return names == null
        ? List.of(type.getEnumConstants())
        : Stream.of(names.toUpperCase(Locale.ROOT).split(",", -1))
            .map(name -> Enum.valueOf(type, name))
            .toList();
  }
}
