package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepHistory;
import io.sluice.core.step.Execution;
import io.sluice.core.step.StepState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that a step has loaded under {@code once}, with every content that they had. */
public final class LoadedFiles {
  static final StepState.Part<Claim> CLAIM = new StepState.Part<>("files claim", Claim.class);

  record Entry(String path, FileVersion version) {}

  private LoadedFiles() {}

  /** Remembers files, in the transaction that ends their load. */
  public static void commit(Session session, Execution execution, Map<String, String> versions) {
    Optional<Claim> claim = execution.state().find(session, CLAIM);
    if (claim.isPresent()) {
      Positions positions = positions(session, execution);
      positions.removeObsolete(claim.get());
      positions.save(claim.get().scope(), claim.get().basis(), null);
    }
    add(session, execution, claim.map(Claim::scope).orElse(0), versions);
  }

  static Positions positions(Session session, Execution execution) {
    return new Positions(
        session, execution.run().mapping(), execution.step().name(), Positions.Kind.ONCE);
  }

  static void add(Session session, Execution execution, int scope, Map<String, String> versions) {
    if (versions.isEmpty()) {
      return;
    }
    String mapping = execution.run().mapping();
    String step = execution.step().name();
    long last =
        session.number(
            "select max(load_number) from %s where mapping = ? and step_name = ?"
                .formatted(table(session)),
            mapping,
            step);
    versions.forEach(
        (path, version) ->
            session.execute(
                "insert into %s (mapping, step_name, scope, file_path, content_hash, run_id, load_number) values (?, ?, ?, ?, ?, ?, ?)"
                    .formatted(table(session)),
                mapping,
                step,
                scope,
                path,
                version,
                execution.run().runId(),
                last + 1));
  }

  /** The oldest first. Those of work schema version 1 have no number, and go by their runs. */
  static List<Entry> read(Session session, Execution execution, int scope) {
    return session.list(
        """
        select f.file_path, f.content_hash from %s f left join (%s) r on r.run_id = f.run_id
        where f.mapping = ? and f.step_name = ? and f.scope = ? order by f.load_number, r.started_at, f.file_path"""
            .formatted(table(session), new Runs(session).thatLoad()),
        row -> new Entry(row.getString(1), FileVersion.parse(row.getString(2))),
        execution.run().mapping(),
        execution.step().name(),
        scope);
  }

  /** The step's last run that added rows, if it committed only some and so remembered no file. */
  static Optional<String> halfLoadedBy(Session session, Execution execution) {
    String mapping = execution.run().mapping();
    String step = execution.step().name();
    return new StepHistory(session, mapping, step)
        .lastInsertBeside(execution.run().runId())
        .filter(visit -> visit.status() != Status.SUCCESS && visit.status() != Status.WARNING)
        .map(StepHistory.Visit::runId)
        .filter(
            runId ->
                !session.exists(
                    table(session) + " where mapping = ? and step_name = ? and run_id = ?",
                    mapping,
                    step,
                    runId));
  }

  private static String table(Session session) {
    return session.database().work("loaded_files");
  }
}
