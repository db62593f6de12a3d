package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import java.util.List;
import java.util.UUID;

/**
 * A change of a run, with how its steps then stood. It has no messages, since those may quote rows.
 *
 * @param attempt 1, and one more each time that the run is taken up again after it has ended
 * @param at in ISO 8601
 */
public record RunEvent(
    String runId,
    String mapping,
    RunRequest.Mode mode,
    Status status,
    long attempt,
    String at,
    List<StepResult> steps) {
  public static final String KIND = "run";

  /** Leaves word for all who subscribe to the database, to commit with the change itself. */
  public static void announce(Session session, String runId, Status status) {
    List<String> subscribers = session.database().subscribers();
    if (subscribers.isEmpty()) {
      return;
    }
    RunDefinition run = RunDefinition.read(session, runId);
    if (run.request().mode().isDry()) {
      return;
    }
    Outbox outbox = new Outbox(session);
    List<StepResult> steps =
        StepLog.all(session, runId).stream()
            .map(step -> new StepResult(step.name(), step.status(), null, step.counts()))
            .toList();
    String id = UUID.randomUUID().toString();
    for (String subscriber : subscribers) {
      long starts =
          outbox.bodies(runId, subscriber, KIND).stream()
              .filter(body -> Json.read(body, RunEvent.class).status() == Status.RUNNING)
              .count();
      RunEvent event =
          new RunEvent(
              runId,
              run.mapping(),
              run.request().mode(),
              status,
              status == Status.RUNNING ? starts + 1 : Math.max(1, starts),
              session.database().clock().instant().toString(),
              steps);
      outbox.add(id, subscriber, KIND, runId, Json.write(event));
    }
  }

  public long total(Count count) {
    return steps.stream().mapToLong(step -> step.counts().of(count)).sum();
  }
}
