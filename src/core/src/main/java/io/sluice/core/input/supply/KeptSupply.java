package io.sluice.core.input.supply;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.Reuse;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.rows.staged.StoredRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The extract that an earlier run kept, under {@code run --reuse}. */
public record KeptSupply(String runId, String step, Kept kept, boolean ofFlow) implements Supply {

  /** What is known of an extract beside its rows. */
  public record Kept(KnownColumns columns, Map<String, String> filesReadOnce) {}

  /** The extracts that a run has kept whole, by step. None at all is invalid. */
  public static Map<String, Kept> require(Session session, String mapping, String runId) {
    Map<String, Kept> kept = new HashMap<>();
    if (WorkSchema.exists(session)) {
      session.forEach(
          "select step_name, input_columns, coalesce(files_read_once, '{}') from %s where run_id = ? and mapping = ? and detail = 'all' and points like '%%extract%%'"
              .formatted(session.database().work("kept_sets")),
          row ->
              kept.put(
                  row.getString(1),
                  new Kept(
                      Json.read(row.getString(2), KnownColumns.class),
                      Json.read(row.getString(3), new TypeReference<Map<String, String>>() {}))),
          runId,
          mapping);
    }
    if (kept.isEmpty()) {
      throw SluiceException.invalid(
          "--reuse: run %s of %s has no kept extract. A step keeps one with 'keep: {after: [extract]}' and 'detail: all', until it is purged"
              .formatted(runId, mapping));
    }
    return kept;
  }

  static Optional<Supply> find(Database database, RunDefinition run, LoadStep step) {
    String runId = run.request().reuse();
    if (runId == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            database.read(session -> require(session, run.mapping(), runId)).get(step.name()))
        .map(kept -> new KeptSupply(runId, step.name(), kept, step.source().isFlow()));
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    SourceShape shape = expectedShape(session, target);
    return shape.alsoLacking(
        StoredRows.lackedBy(
            session, "select row_values from " + rows(session.database()), shape.names()));
  }

  /** What follows {@code from} for the kept rows. */
  private String rows(Database database) {
    Syntax syntax = database.dialect().syntax();
    return "%s where run_id = %s and step_name = %s and kept_after = 'extract' and row_position > 0"
        .formatted(database.work("kept_rows"), syntax.text(runId), syntax.text(step));
  }

  @Override
  public SourceShape expectedShape(Session session, TableShape target) {
    return new SourceShape(
        kept.columns().kind(), kept.columns().columns(), Set.of(), (column, derived) -> ofFlow);
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    Reuse.begin(execution, load, runId);
    String query =
        """
        select row_number() over (order by row_position), null, null, null, file_line, file_path, spellings, malformed, fingerprint, row_values
        from %s"""
            .formatted(rows(load.database()));
    return execution.commit(
        session -> {
          StoredRows rows = new StoredRows(load, "kept");
          rows.read(session, query);
          return StagedRows.table(load).fillUnanalyzed(session, rows.staged());
        });
  }

  @Override
  public Map<String, String> filesReadOnce() {
    return kept.filesReadOnce();
  }

  @Override
  public String description() {
    return "the extract kept by run " + runId;
  }
}
