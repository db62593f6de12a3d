package io.sluice.core.run;

import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.project.Project;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the runs of a project, from the work schemas of all its targets. It writes nothing. */
@PublicApi
public final class AuditTrail {
  private static final Comparator<RunSummary> NEWEST_FIRST =
      Comparator.comparing(RunSummary::startedAt).thenComparing(RunSummary::id).reversed();

  private final Project project;

  public AuditTrail(Project project) {
    this.project = project;
  }

  /**
   * One page of runs, newest first.
   *
   * @param mapping null for those of every mapping
   */
  public List<RunSummary> runs(@Nullable String mapping, int offset, int limit) {
    Runs.Filter filter = mapping == null ? Runs.Filter.ALL : Runs.Filter.ofMapping(mapping);
    return select(mapping, filter, (long) offset + limit).skip(offset).limit(limit).toList();
  }

  /** The run with this id. */
  public Optional<RunSummary> find(String runId) {
    return select(null, Runs.Filter.withId(runId), 1).findFirst();
  }

  /** As {@link #find(String)}, but it needs no other database if the run is in this one. */
  @Internal
  public Optional<RunSummary> find(String runId, Database likeliest) {
    return likeliest
        .read(session -> new RunRecords(session, runId).summary())
        .or(() -> find(runId));
  }

  /** The run with this id; an unknown id is invalid usage. */
  public RunSummary get(String runId) {
    return find(runId)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "There is no run '%s'. `sluice runs` lists them".formatted(runId)));
  }

  /** The run as it stands now, with its steps. */
  public RunResult result(RunSummary run) {
    return read(run, RunRecords::result);
  }

  /** The mapping as it was when the run started. */
  @Internal
  public Mapping mapping(RunSummary run) {
    return read(run, RunRecords::mapping);
  }

  /** The run's path: the jobs that it has visited, in order. The last is its live phase. */
  public List<JobRecord> jobs(RunSummary run) {
    return read(run, RunRecords::jobs);
  }

  /** The checks that rejected the most rows in the run. */
  public List<ReasonCount> topReasons(RunSummary run, int most) {
    return read(run, records -> records.topReasons(most));
  }

  /**
   * The run that {@code resume}, {@code stop} and {@code abort} mean: the one with this id, or this
   * mapping's oldest that is not finished. It is invalid usage if there is none.
   *
   * @param verb what the user wants to do with it, for the message
   */
  @Internal
  public OpenRun unfinished(String mappingOrRunId, String verb) {
    boolean isMapping = project.folder().mappingNames().contains(mappingOrRunId);
    String mapping = isMapping ? mappingOrRunId : null;
    Optional<OpenRun> open =
        databases(mapping)
            .flatMap(database -> database.read(OpenRun::all).stream())
            .filter(
                candidate ->
                    candidate.run().mapping().equals(mappingOrRunId)
                        || candidate.id().equals(mappingOrRunId))
            .min(
                Comparator.comparing((OpenRun candidate) -> candidate.run().status().hasEnded())
                    .thenComparing(candidate -> candidate.run().startedAt()));
    if (open.isPresent()) {
      return open.get();
    }
    String reason =
        select(mapping, Runs.Filter.ofMappingOrId(mappingOrRunId), 1)
            .findFirst()
            .map(
                last ->
                    "run %s of '%s' has ended, with the status %s"
                        .formatted(last.id(), last.mapping(), last.status().label()))
            .orElse(
                isMapping
                    ? "'%s' has never run".formatted(mappingOrRunId)
                    : "there is no mapping or run '%s'. `sluice runs` lists the runs"
                        .formatted(mappingOrRunId));
    throw SluiceException.invalid("Nothing to %s: %s".formatted(verb, reason));
  }

  /** The unfinished runs that a run's drawn model has started, in the databases that are up. */
  @Internal
  public List<OpenRun> calledBy(RunSummary run) {
    Map<String, OpenRun> called = new LinkedHashMap<>();
    for (String connection : connections(null)) {
      try {
        withWorkSchema(connection).stream()
            .flatMap(
                database -> database.read(session -> OpenRun.calledBy(session, run.id())).stream())
            .forEach(open -> called.putIfAbsent(open.id(), open));
      } catch (DatabaseException e) {
        if (e.kind() != SluiceException.Kind.TRANSIENT || connection.equals(run.connection())) {
          throw e;
        }
      }
    }
    return List.copyOf(called.values());
  }

  /**
   * The connections that may hold a mapping's runs, or those of any mapping. Where a mapping cannot
   * be read just now, that is all of them.
   */
  @Internal
  public Set<String> connections(@Nullable String mapping) {
    ProjectFolder folder = project.folder();
    Set<String> all = folder.settings().connections().keySet();
    if (all.size() == 1) {
      return all;
    }
    try {
      return (mapping == null ? folder.mappingNames() : List.of(mapping))
          .stream()
              .map(name -> folder.settings().connectionOf(folder.mapping(name)).name())
              .collect(Collectors.toCollection(LinkedHashSet::new));
    } catch (SluiceException e) {
      return all;
    }
  }

  /** The connection's database, if it can be a target and has a work schema. */
  @Internal
  public Optional<Database> withWorkSchema(String connection) {
    Database database;
    try {
      database = project.database(connection);
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.INVALID
          && project.folder().settings().connections().size() > 1) {
        return Optional.empty();
      }
      throw e;
    }
    return WorkSchema.exists(database) ? Optional.of(database) : Optional.empty();
  }

  private Stream<Database> databases(@Nullable String mapping) {
    return connections(mapping).stream().flatMap(connection -> withWorkSchema(connection).stream());
  }

  // Two connections may lead to one work schema, so a run can turn up twice.
  private Stream<RunSummary> select(@Nullable String mapping, Runs.Filter filter, long most) {
    Set<RunSummary> runs = new TreeSet<>(NEWEST_FIRST);
    databases(mapping)
        .forEach(
            database ->
                runs.addAll(
                    database.read(
                        session ->
                            new Runs(session)
                                .newest(filter, most, row -> RunSummary.of(database, row)))));
    return runs.stream();
  }

  private <T> T read(RunSummary run, Function<RunRecords, T> reading) {
    return project
        .database(run.connection())
        .read(session -> reading.apply(new RunRecords(session, run.id())));
  }
}
