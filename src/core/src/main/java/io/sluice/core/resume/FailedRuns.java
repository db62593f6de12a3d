package io.sluice.core.resume;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.flow.SharedNodes;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunMappings;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunState;
import io.sluice.core.run.RunSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The runs of a project that ended in error, until they are resumed, given up or overtaken. */
public record FailedRuns(Project project) {

  /** Keeps what a run needs to be resumed, if it is about to end in error. It can be repeated. */
  public void prepareEnd(Database database, String runId) {
    Optional<RunResult> failing =
        database.read(
            session -> {
              RunRecords records = new RunRecords(session, runId);
              return records.statusSoFar() == Status.ERROR
                      && new RunState(session, runId).opener().orElse(null)
                          != RunState.Opener.SINGLE_STEP
                  ? Optional.of(records.result())
                  : Optional.empty();
            });
    failing
        .filter(result -> !result.run().mode().isDry() && !result.status().hasEnded())
        .ifPresent(
            result -> {
              RunDefinition run = database.read(session -> RunDefinition.read(session, runId));
              List<FailedRun.Append> appends =
                  new Appends(project, RunMappings.of(run)).of(result, run.request());
              database.write(session -> keep(session, runId, appends));
            });
  }

  private static void keep(Session session, String runId, List<FailedRun.Append> appends) {
    if (!Leftovers.isAlive(session, runId)) {
      return;
    }
    Remainder remainder = new Remainder(session, runId);
    new SharedNodes(session, runId).setAside(remainder.sharedNodes());
    RunState state = new RunState(session, runId);
    FailedRun.record(
        session,
        runId,
        new FailedRun.State(
            OpenRun.find(session, runId).orElseThrow().engineId(),
            Stream.concat(state.inheritedAppends().stream(), appends.stream()).distinct().toList(),
            remainder.failedSql().stream().filter(state::hasPartlyRun).toList()));
  }

  public boolean isResumable(RunSummary run) {
    return run.status() == Status.ERROR
        && project
            .database(run.connection())
            .read(session -> FailedRun.find(session, run.id()))
            .isPresent();
  }

  /**
   * The failed run with this id, or those of this mapping unless it has a run under way. Newest
   * first.
   */
  public List<FailedRun> named(String mappingOrRunId) {
    AuditTrail audit = new AuditTrail(project);
    boolean isMapping = project.folder().mappingNames().contains(mappingOrRunId);
    List<FailedRun> found = new ArrayList<>();
    for (String connection : audit.connections(isMapping ? mappingOrRunId : null)) {
      Database database = audit.withWorkSchema(connection).orElse(null);
      if (database == null) {
        continue;
      }
      if (database.read(OpenRun::all).stream()
          .map(OpenRun::run)
          .anyMatch(
              run ->
                  !run.status().hasEnded()
                      && (run.mapping().equals(mappingOrRunId)
                          || run.id().equals(mappingOrRunId)))) {
        return List.of();
      }
      found.addAll(
          database.read(
              session ->
                  isMapping
                      ? FailedRun.ofMapping(session, mappingOrRunId)
                      : FailedRun.find(session, mappingOrRunId).stream().toList()));
    }
    return found;
  }

  /** The one that {@code resume} means. A mapping's name does not reach back past a later run. */
  public Optional<FailedRun> toResume(String mappingOrRunId) {
    Optional<FailedRun> newest = named(mappingOrRunId).stream().findFirst();
    newest
        .filter(failed -> !failed.id().equals(mappingOrRunId) && hasRunSince(failed.run()))
        .ifPresent(
            failed -> {
              throw SluiceException.invalid(
                  "Nothing to resume: '%s' has run again since its run %s failed. To carry that one on all the same, use `sluice resume %2$s`"
                      .formatted(mappingOrRunId, failed.id()));
            });
    return newest;
  }

  /**
   * Gives the {@linkplain #named named} runs up, and returns the newest. They keep their status.
   */
  public Optional<RunResult> giveUp(String mappingOrRunId) {
    List<RunResult> results = new ArrayList<>();
    for (FailedRun failed : named(mappingOrRunId)) {
      Database database = project.database(failed.run().connection());
      results.add(new RunEnding(database, failed.id()).tidy());
      database.write(
          session -> {
            if (!Leftovers.isAlive(session, failed.id())) {
              FailedRun.giveUp(session, failed.id());
            }
          });
    }
    return results.stream().findFirst();
  }

  private boolean hasRunSince(RunSummary failed) {
    return project
        .database(failed.connection())
        .read(session -> new RunLog(session, failed.id()).isFollowedByLoad());
  }
}
