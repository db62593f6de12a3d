package io.sluice.core.run;

import io.sluice.core.Json;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.SetAside;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A run that ended in error, and that {@code resume} can carry on. */
public record FailedRun(RunSummary run, RunRequest request, State state) {

  /**
   * What is stored of it.
   *
   * @param engineId the engine in which its jobs' keys have a meaning
   * @param partlyRun the SQL that failed after some of its statements had committed
   */
  public record State(String engineId, List<Append> appends, List<SqlTask> partlyRun) {}

  /**
   * The files whose rows a step has added to its target.
   *
   * @param contents their hashes
   * @param sizes their bytes by their paths, which tell where a file that has grown used to end
   */
  public record Append(String step, String target, Set<String> contents, Map<String, Long> sizes) {}

  public String id() {
    return run.id();
  }

  /** Newest first. */
  public static List<FailedRun> ofMapping(Session session, String mapping) {
    return select(session, Runs.Filter.ofMapping(mapping));
  }

  public static Optional<FailedRun> find(Session session, String runId) {
    return select(session, Runs.Filter.withId(runId)).stream().findFirst();
  }

  /** It counts once the run is recorded as ended in error. */
  public static void record(Session session, String runId, State state) {
    forget(session, runId);
    session.execute(
        "insert into %s (run_id, state) values (?, ?)".formatted(table(session)),
        runId,
        Json.write(state));
  }

  public static void forget(Session session, String runId) {
    session.execute("delete from %s where run_id = ?".formatted(table(session)), runId);
  }

  /** Ends the chance to resume a run, and drops what was set aside for it. */
  public static void giveUp(Session session, String runId) {
    forget(session, runId);
    new SetAside(session, runId).dropAll();
  }

  /**
   * A run that has ended takes the place of the failed ones with its parameters, which would now
   * load old rows over new ones, or the same twice. If it failed too, it answers for what they
   * appended.
   */
  static void giveWayTo(Session session, RunDefinition later) {
    List<FailedRun> all = ofMapping(session, later.mapping());
    List<FailedRun> earlier =
        all.stream()
            .filter(
                failed ->
                    !failed.id().equals(later.runId())
                        && failed.request.mode() == later.request().mode()
                        && Objects.equals(failed.request.range(), later.request().range())
                        && failed.request.parameters().equals(later.request().parameters()))
            .toList();
    all.stream()
        .filter(failed -> failed.id().equals(later.runId()) && !earlier.isEmpty())
        .forEach(
            heir -> {
              List<Append> appends =
                  Stream.concat(Stream.of(heir), earlier.stream())
                      .flatMap(failed -> failed.state.appends().stream())
                      .distinct()
                      .toList();
              record(
                  session,
                  heir.id(),
                  new State(heir.state.engineId(), appends, heir.state.partlyRun()));
            });
    earlier.forEach(failed -> giveUp(session, failed.id()));
  }

  private static List<FailedRun> select(Session session, Runs.Filter filter) {
    Database database = session.database();
    return new Runs(session)
        .failed(
            filter,
            row ->
                new FailedRun(
                    RunSummary.of(database, row),
                    Json.read(row.getString("request"), RunRequest.class),
                    Json.read(row.getString("state"), State.class)));
  }

  private static String table(Session session) {
    return session.database().work("failed_runs");
  }
}
