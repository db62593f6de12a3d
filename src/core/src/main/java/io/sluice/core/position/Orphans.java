package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a new name would leave behind in the work schema, and refuses the mapping for it. */
record Orphans(Session session, Project project, Mapping mapping) {

  void refuse() {
    Renames renames = new Renames(session, project, mapping);
    Optional<String> former = renames.formerMapping();
    former.ifPresent(renames::requireEnded);
    String storedAs = former.orElse(mapping.name());
    List<StepMemory> stored = StepMemory.all(session, storedAs);
    List<String> stated = mapping.formerNames().mapping();
    if (stated != null) {
      stated.stream().filter(name -> !name.equals(storedAs)).forEach(this::ofFormerMapping);
    } else if (stored.isEmpty()) {
      ofVanishedMappings();
    }
    List<Renames.Move> moves = renames.pendingUnder(storedAs);
    ofSteps(stored, moves);
    ofSequences(new Sequences(session, storedAs, mapping), moves);
  }

  private void ofFormerMapping(String former) {
    Origin origin = mapping.origin().at("was");
    if (project.folder().mappingNames().contains(former)) {
      throw origin.invalid(
          "'was' names '%1$s', but mappings/%1$s.yaml is still there. Remove one of the two."
              .formatted(former));
    }
    for (StepMemory step : StepMemory.all(session, former)) {
      requireNothingAtStake(step, former, origin);
    }
  }

  private void ofVanishedMappings() {
    List<String> vanished =
        session.list(
            "select distinct mapping from %s order by mapping"
                .formatted(session.database().work("error_stacks")),
            row -> row.getString(1));
    vanished.removeAll(project.folder().mappingNames());
    for (String former : vanished) {
      Optional<String> sequence =
          Optional.of("a sequence")
              .filter(words -> new Sequences(session, former, mapping).haveGivenValues());
      for (StepMemory step : StepMemory.all(session, former)) {
        Optional<String> atStake = step.atStake().or(() -> sequence);
        if (atStake.isPresent()
            && mapping.loadSteps().stream().anyMatch(each -> sharesTarget(each, step))) {
          throw mapping
              .origin()
              .invalid(
                  "Mapping '%1$s' is new, and loads %2$s as '%3$s' did, which is gone and has %4$s. If it was renamed, add 'was: %3$s' at its top, which carries them over. If not, add 'was: []'."
                      .formatted(
                          mapping.name(), step.target().orElseThrow(), former, atStake.get()));
        }
      }
    }
  }

  private void ofSteps(List<StepMemory> stored, List<Renames.Move> moves) {
    List<String> known = stored.stream().map(StepMemory::step).toList();
    List<StepMemory> vanished =
        stored.stream()
            .filter(
                memory ->
                    mapping.loadSteps().stream()
                        .noneMatch(step -> step.name().equals(memory.step())))
            .filter(memory -> !movesFrom(moves, Renames.Kind.STEP, memory.step()))
            .toList();
    for (LoadStep step : mapping.loadSteps()) {
      List<String> stated = mapping.formerNames().steps().get(step.name());
      boolean isNew =
          !known.contains(step.name()) && !movesTo(moves, Renames.Kind.STEP, step.name());
      for (StepMemory old : vanished) {
        if (stated != null && stated.contains(old.step())) {
          requireNothingAtStake(old, old.step(), step.origin().at("was"));
        } else if (isNew
            && (stated == null || !stated.isEmpty())
            && old.atStake().isPresent()
            && sharesTarget(step, old)) {
          throw step.origin()
              .invalid(
                  "Step '%1$s' is new, and loads %2$s as the step '%3$s' did, which is gone and has %4$s. If it was renamed, add 'was: %3$s', which carries them over. If not, add 'was: []'."
                      .formatted(step.name(), step.target(), old.step(), old.atStake().get()));
        }
      }
    }
  }

  private void ofSequences(Sequences sequences, List<Renames.Move> moves) {
    for (String node : sequences.unused()) {
      if (movesTo(moves, Renames.Kind.NODE, node)
          || List.of().equals(mapping.formerNames().nodes().get(node))) {
        continue;
      }
      for (Map.Entry<String, Long> old : sequences.vanished().entrySet()) {
        if (!movesFrom(moves, Renames.Kind.NODE, old.getKey())
            && sequences.wouldRepeat(node, old.getValue())) {
          throw mapping
              .origin()
              .at("flow", node)
              .invalid(
                  "Node '%1$s' is new, and would give the values again that '%2$s' gave, which is gone. If it was renamed, add 'was: %2$s', which goes on at %3$s. If not, add 'was: []'."
                      .formatted(node, old.getKey(), old.getValue()));
        }
      }
    }
  }

  private static void requireNothingAtStake(StepMemory left, String former, Origin origin) {
    Optional<String> atStake = left.atStake();
    if (atStake.isPresent()) {
      throw origin.invalid(
          "'was' cannot carry over from '%s', which has %s, because the present name has been loading too. Remove 'was'; `sluice errors list` still shows the rows that are open."
              .formatted(former, atStake.get()));
    }
  }

  private boolean sharesTarget(LoadStep step, StepMemory old) {
    Optional<String> target = old.target();
    Optional<TableName> present = Claiming.resolve(session, step.target());
    return target.equals(Optional.of(step.target()))
        || (present.isPresent()
            && target.flatMap(written -> Claiming.resolve(session, written)).equals(present));
  }

  private static boolean movesFrom(List<Renames.Move> moves, Renames.Kind kind, String name) {
    return moves.stream().anyMatch(move -> move.kind() == kind && move.from().equals(name));
  }

  private static boolean movesTo(List<Renames.Move> moves, Renames.Kind kind, String name) {
    return moves.stream().anyMatch(move -> move.kind() == kind && move.to().equals(name));
  }
}
