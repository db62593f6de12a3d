package io.sluice.workers.faults;

import io.sluice.core.Json;
import io.sluice.workers.testing.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Disturbs the runs on one target, and compares what each leaves with what a calm run left. */
final class Harness {
  private static final List<Integer> DAYS = List.of(1, 2);

  /** More of the same would tell nothing new. */
  private static final int MOST_FAILURES = 10;

  private final Target target;
  private final Campaign campaign;
  private final Sources sources;
  private final Path folder;
  private final Map<Scenario, List<Rig.Played>> calmRuns = new EnumMap<>(Scenario.class);
  private final List<Trial> trials = new ArrayList<>();

  Harness(Target target, Campaign campaign, Sources sources, Path folder) {
    this.target = target;
    this.campaign = campaign;
    this.sources = sources;
    this.folder = folder;
  }

  /** Plays one seed after another, and prints each trial. */
  List<Trial> run() throws IOException {
    long seed = campaign.firstSeed();
    while (goesOn()) {
      // After a run that hung, nothing is sure of the processes or the database, so all start anew.
      try (Rig rig =
          new Rig(
              target,
              campaign.fillsDisks(),
              sources,
              folder.resolve(target.label() + "-" + seed))) {
        boolean sound = true;
        while (sound && goesOn()) {
          sound = play(rig, seed++);
        }
      } catch (IOException | RuntimeException e) {
        // At once, since the other targets may go on for long.
        System.out.printf("%s ends at seed %d: %s%n", target, seed, e);
        throw e;
      }
    }
    return trials;
  }

  private boolean goesOn() {
    return trials.stream().mapToInt(trial -> trial.struck().size()).sum() < campaign.faults()
        && trials.stream().filter(trial -> !trial.differences().isEmpty()).count() < MOST_FAILURES;
  }

  /**
   * The seed decides the scenario, the transport, the faults and their points. Returns whether the
   * rig can go on.
   */
  private boolean play(Rig rig, long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed * Target.values().length + target.place());
    Scenario scenario = campaign.scenario(seed, target);
    Transport transport = campaign.transport(seed, target);
    List<Rig.Played> calm = calm(rig, seed, scenario, transport);
    if (calm.isEmpty()) {
      return false;
    }
    for (int day : DAYS) {
      Rig.Played expected = calm.get(day - 1);
      List<Fault> real = campaign.realFaults(seed, day, target, random);
      List<Strike> strikes = Strike.draw(random, expected.ending().points(), target, real);
      Rig.Played played = rig.play(new Order(scenario, day, transport, strikes, List.of()));
      List<String> differences = new ArrayList<>(played.ending().complaints());
      if (!played.ending().wasGivenUp()) {
        differences.addAll(differences(expected.state(), played.state()));
      }
      Trial trial =
          new Trial(
              target,
              seed,
              day,
              transport,
              scenario,
              played.struck(),
              played.ending().resumes(),
              differences);
      note(trial);
      if (!differences.isEmpty()) {
        return !played.ending().wasGivenUp();
      }
    }
    return true;
  }

  private void note(Trial trial) {
    trials.add(trial);
    System.out.println(Json.write(trial));
  }

  /** The undisturbed run of each day; none if one has gone wrong. */
  private List<Rig.Played> calm(Rig rig, long seed, Scenario scenario, Transport transport)
      throws IOException {
    while (!calmRuns.containsKey(scenario)) {
      List<Rig.Played> days = new ArrayList<>();
      for (int day : DAYS) {
        Rig.Played played = rig.play(new Order(scenario, day, transport, List.of(), List.of()));
        if (!played.ending().complaints().isEmpty()) {
          note(
              new Trial(
                  target,
                  seed,
                  day,
                  transport,
                  scenario,
                  List.of(),
                  0,
                  played.ending().complaints()));
          return List.of();
        }
        days.add(played);
      }
      // On a busy machine a job may time out, and that run was not undisturbed.
      if (days.stream().noneMatch(day -> day.ending().points().isEmpty())) {
        calmRuns.put(scenario, days);
      }
    }
    return calmRuns.get(scenario);
  }

  private static List<String> differences(List<String> expected, List<String> actual) {
    List<String> missing = new ArrayList<>(expected);
    List<String> differences = new ArrayList<>();
    actual.stream().filter(row -> !missing.remove(row)).forEach(row -> differences.add("+ " + row));
    missing.forEach(row -> differences.add("- " + row));
    return differences;
  }
}
