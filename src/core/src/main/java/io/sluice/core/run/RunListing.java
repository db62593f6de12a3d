package io.sluice.core.run;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.project.Project;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads runs as lists and pages show them. */
public record RunListing(Project project) {
  public RunJson json(RunResult result) {
    return project.database(result.run().connection()).read(session -> json(session, result));
  }

  /** A mapping's newest run of one of these kinds. */
  public Optional<RunSummary> last(String mapping, Mode... modes) {
    AuditTrail trail = new AuditTrail(project);
    Runs.Filter filter = Runs.Filter.ofMapping(mapping, List.of(modes));
    return trail.connections(mapping).stream()
        .flatMap(connection -> trail.withWorkSchema(connection).stream())
        .flatMap(
            database ->
                database
                    .read(
                        session ->
                            new Runs(session)
                                .newest(filter, 1, row -> RunSummary.of(database, row)))
                    .stream())
        .max(Comparator.comparing(RunSummary::startedAt));
  }

  private static RunJson json(Session session, RunResult result) {
    RunLog log = new RunLog(session, result.run().id());
    Map<String, @Nullable String> params = new TreeMap<>();
    log.request()
        .orElseThrow()
        .parameters()
        .forEach((name, value) -> params.put(name, value.text()));
    Map<String, Long> staged = StepLog.staged(session, result.run().id());
    return new RunJson(
        result.run().json(),
        log.startedBy().orElse(null),
        params,
        RunJson.steps(result).stream()
            .map(step -> RunJson.Step.of(step, staged.getOrDefault(step.name(), 0L)))
            .toList());
  }
}
