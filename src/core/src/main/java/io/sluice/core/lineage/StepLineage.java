package io.sluice.core.lineage;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Outbox;
import io.sluice.core.mapping.Destination;
import java.util.List;
import java.util.Map;

/**
 * What a step reads and writes.
 *
 * @param columns what each target column is made from
 */
public record StepLineage(
    String step, List<Dataset> inputs, Dataset output, Map<String, List<Field>> columns) {
  static final String KIND = "step";

  /** A column of an input. */
  public record Field(String namespace, String name, String field) {}

  /** Those of a run's steps that got as far as a plan. */
  public static List<StepLineage> of(Session session, String runId) {
    return new Outbox(session)
        .bodies(runId, Destination.LINEAGE, KIND).stream()
            .map(body -> Json.read(body, StepLineage.class))
            .toList();
  }
}
