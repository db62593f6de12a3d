package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries what the work schema keeps under a former name over to the present one, as {@code was}
 * says. Each move is recorded, so that a mapping which goes back to the old name gets it all back.
 */
public final class Renames {
  private static final List<String> TABLES_OF_MAPPINGS =
      List.of("error_ids", "firings", "flow_sequences", "schedule_marks");

  private final Session session;
  private final Project project;
  private final Mapping mapping;

  /** What can be renamed. Its name is part of the stored format. */
  enum Kind {
    MAPPING,
    STEP,
    NODE
  }

  /** Something that is still stored under a former name. */
  record Move(Kind kind, String from, String to) {}

  Renames(Session session, Project project, Mapping mapping) {
    this.session = session;
    this.project = project;
    this.mapping = mapping;
  }

  /** For a step that is about to be staged. It refuses to go on where something would be lost. */
  public static void beforeStep(Session session, Project project, Mapping mapping, LoadStep step) {
    new Renames(session, project, mapping).follow();
    new Orphans(session, project, mapping).refuse();
    new StepMemory(session, mapping.name(), step.name()).recordTarget(step.target());
  }

  /** Refuses a mapping that would lose something by a new name. It writes nothing. */
  public static void validate(Project project, Mapping mapping) {
    Database database = project.databaseOf(mapping);
    if (WorkSchema.exists(database)) {
      database.read(
          session -> {
            new Orphans(session, project, mapping).refuse();
            return true;
          });
    }
  }

  /** Before a mapping's rows are read or edited. While a run still has them, they stay. */
  public static void follow(Project project, Mapping mapping) {
    Database database = project.databaseOf(mapping);
    try {
      if (WorkSchema.exists(database)
          && database.read(
              session -> !new Renames(session, project, mapping).pending().isEmpty())) {
        database.write(session -> new Renames(session, project, mapping).follow());
      }
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.INVALID) {
        throw e;
      }
    }
  }

  private void follow() {
    if (pending().isEmpty()) {
      return;
    }
    session.dialect().locks().lock(session, "renames");
    // Only once the mapping has moved does it show which of its steps must.
    for (List<Move> moves = pending(); !moves.isEmpty(); moves = pending()) {
      move(moves.get(0));
    }
  }

  /** That of the mapping alone, if there is one. */
  List<Move> pending() {
    Optional<String> formerMapping = formerMapping();
    if (formerMapping.isPresent()) {
      return List.of(new Move(Kind.MAPPING, formerMapping.get(), mapping.name()));
    }
    return pendingUnder(mapping.name());
  }

  /** Those of steps and nodes, whose memory lies under a name of the mapping. */
  List<Move> pendingUnder(String storedAs) {
    List<Move> moves = new ArrayList<>();
    List<Move> earlier = recorded(storedAs);
    List<String> steps = mapping.loadSteps().stream().map(LoadStep::name).toList();
    for (String step : steps) {
      StepMemory heir = new StepMemory(session, storedAs, step);
      candidates(Kind.STEP, step, mapping.formerNames().steps().get(step), earlier)
          .filter(former -> !steps.contains(former))
          .map(former -> new StepMemory(session, storedAs, former))
          .filter(former -> former.exists() && givesWay(heir, former))
          .findFirst()
          .ifPresent(former -> moves.add(new Move(Kind.STEP, former.step(), step)));
    }
    Sequences sequences = new Sequences(session, storedAs, mapping);
    for (String node : sequences.unused()) {
      candidates(Kind.NODE, node, mapping.formerNames().nodes().get(node), earlier)
          .filter(sequences.vanished()::containsKey)
          .findFirst()
          .ifPresent(former -> moves.add(new Move(Kind.NODE, former, node)));
    }
    return moves;
  }

  /** The name under which the mapping's memory lies, if that is not its own. */
  Optional<String> formerMapping() {
    if (!StepMemory.all(session, mapping.name()).isEmpty()) {
      return Optional.empty();
    }
    List<String> renamedTo =
        session.list(
            "select mapping from %s where kind = 'MAPPING' and former_name = ?"
                .formatted(work("renames")),
            row -> row.getString(1),
            mapping.name());
    List<String> stated = mapping.formerNames().mapping();
    return Objects.requireNonNullElse(stated, renamedTo).stream()
        .filter(former -> !StepMemory.all(session, former).isEmpty())
        .filter(former -> !project.folder().mappingNames().contains(former))
        .findFirst();
  }

  /** What {@code was} names; without it, what this name was itself renamed to. */
  private static Stream<String> candidates(
      Kind kind, String name, @Nullable List<String> stated, List<Move> earlier) {
    return stated != null
        ? stated.stream()
        : earlier.stream()
            .filter(move -> move.kind() == kind && move.from().equals(name))
            .map(Move::to);
  }

  private static boolean givesWay(StepMemory heir, StepMemory former) {
    return !heir.exists() || (heir.atStake().isEmpty() && former.atStake().isPresent());
  }

  private List<Move> recorded(String storedAs) {
    return session.list(
        "select kind, former_name, present_name from %s where mapping = ?"
            .formatted(work("renames")),
        row -> new Move(Kind.valueOf(row.getString(1)), row.getString(2), row.getString(3)),
        storedAs);
  }

  private void move(Move move) {
    switch (move.kind()) {
      case MAPPING -> moveMapping(move.from());
      case STEP -> {
        requireFree(move.from());
        new StepMemory(session, mapping.name(), move.from())
            .moveTo(new StepMemory(session, mapping.name(), move.to()));
      }
      case NODE -> new Sequences(session, mapping.name(), mapping).move(move.from(), move.to());
    }
    session.execute(
        "delete from %s where mapping = ? and kind = ? and former_name = ?"
            .formatted(work("renames")),
        mapping.name(),
        move.kind().name(),
        move.to());
    session.execute(
        "insert into %s (mapping, kind, former_name, present_name) values (?, ?, ?, ?)"
            .formatted(work("renames")),
        mapping.name(),
        move.kind().name(),
        move.from(),
        move.to());
  }

  private void requireFree(String step) {
    Optional<String> holder = Leases.keepFree(session, Leases.ofErrorStack(mapping.name(), step));
    if (holder.isPresent()) {
      throw SluiceException.invalid(
          "Run %s is loading the step under its former name '%s'. Let it end, or abort it, and run again"
              .formatted(holder.get(), step));
    }
  }

  private void moveMapping(String former) {
    requireEnded(former);
    session.execute(
        "delete from %1$s where mapping = ? and firing in (select firing from (select distinct firing from %1$s where mapping = ?) taken)"
            .formatted(work("firings")),
        former,
        mapping.name());
    for (String table : List.of("step_targets", "flow_sequences", "schedule_marks")) {
      // A run that has staged no step under the new name may have left these.
      session.execute("delete from %s where mapping = ?".formatted(work(table)), mapping.name());
    }
    new Runs(session).rename(former, mapping.name());
    Stream.of(TABLES_OF_MAPPINGS, StepMemory.TABLES, List.of("renames"))
        .flatMap(List::stream)
        .forEach(
            table ->
                session.execute(
                    "update %s set mapping = ? where mapping = ?".formatted(work(table)),
                    mapping.name(),
                    former));
  }

  /** Its instance goes by the former name. */
  void requireEnded(String former) {
    Optional<String> unfinished =
        new Runs(session).alive(Runs.Filter.ofMapping(former)).keySet().stream().findFirst();
    if (unfinished.isPresent()) {
      throw SluiceException.invalid(
          "Mapping '%s' was '%s', whose run %s has not ended. Resume or abort that run first"
              .formatted(mapping.name(), former, unfinished.get()));
    }
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
