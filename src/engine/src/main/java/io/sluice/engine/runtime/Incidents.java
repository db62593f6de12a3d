package io.sluice.engine.runtime;

import com.google.common.base.Ascii;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.SearchIndex;
import io.sluice.engine.state.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Elements that cannot go on. Each is logged, and entered in the search index. */
public final class Incidents {
  private static final Logger LOG = LoggerFactory.getLogger(Incidents.class);

  /** What resolving the incident tries again. */
  enum Stage {
    ENTERING,
    FINISHING,
    JOB
  }

  /** The REST API's error types. */
  enum Type {
    UNKNOWN,
    IO_MAPPING_ERROR,
    JOB_NO_RETRIES,
    CONDITION_ERROR,
    EXTRACT_VALUE_ERROR,
    CALLED_ELEMENT_ERROR,
    UNHANDLED_ERROR_EVENT,
    MESSAGE_SIZE_EXCEEDED,
    FORM_NOT_FOUND
  }

  /**
   * @param knownAs its key in the log, which for a job's incident is the job's
   * @param instances the one that has the element, and those that called it
   */
  record Incident(
      long key, long knownAs, long execution, Stage stage, String message, List<Long> instances)
      implements Table.Row {
    /** Its key in a search, which is never a job's. */
    long listedAs() {
      return stage == Stage.JOB ? key : knownAs;
    }
  }

  /** Zeebe cuts a longer message. */
  private static final int LONGEST_CAUSE = 10_000;

  private final Engine engine;
  private final Table<Incident> table;
  private volatile List<Incident> committed = List.of();

  Incidents(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("incident", Incident.class);
  }

  /**
   * The messages, by key, of those in an instance and in all that it has called. For any thread.
   */
  public Map<Long, String> within(long instanceKey) {
    return committed.stream()
        .filter(incident -> incident.instances().contains(instanceKey))
        .collect(Collectors.toUnmodifiableMap(Incident::knownAs, Incident::message));
  }

  /** Shows other threads what has been committed. */
  void publish() {
    committed = table.all().toList();
  }

  /** The key of the incident that this job has, if it is a job and has one. */
  public Optional<Long> ofJob(long jobKey) {
    return table.all().filter(open -> open.knownAs() == jobKey).findAny().map(Incident::listedAs);
  }

  /** A cause that is still there gives a new incident. */
  public void resolve(long key) {
    Incident incident =
        table
            .all()
            .filter(open -> open.listedAs() == key)
            .findAny()
            .orElseThrow(() -> Refusals.notFound("No open incident has the key " + key));
    close(incident);
    if (incident.stage() == Stage.JOB) {
      engine.jobs().resolveIncident(incident.knownAs());
      return;
    }
    ExecutionEntity execution = Operaton.execution(incident.execution());
    NodeBehavior behavior = NodeBehavior.of(execution.getActivity());
    if (incident.stage() == Stage.ENTERING) {
      behavior.enter(execution);
    } else {
      behavior.finish(execution, Map.of());
    }
  }

  void raise(ExecutionEntity execution, Stage stage, Type type, RuntimeException cause) {
    raise(engine.nextKey(), execution, stage, type, String.valueOf(cause.getMessage()));
  }

  void raise(long key, ExecutionEntity execution, Stage stage, Type type, String cause) {
    String message =
        "Incident %d at element '%s' of process '%s' (instance %s): %s"
            .formatted(
                key,
                Graphs.elementId(execution),
                execution.getProcessDefinition().getKey(),
                execution.getProcessInstanceId(),
                cause.lines().findFirst().orElse("no retries are left"));
    List<Long> instances =
        Stream.iterate(
                execution,
                Objects::nonNull,
                inner -> inner.getProcessInstance().getSuperExecution())
            .map(inner -> Long.valueOf(inner.getProcessInstanceId()))
            .toList();
    Incident incident =
        new Incident(engine.nextKey(), key, Operaton.key(execution), stage, message, instances);
    table.put(incident);
    list(incident, execution, type, cause.isEmpty() ? "No more retries left." : cause);
    LOG.warn("{}", message);
  }

  void cancel(long execution) {
    table.all().filter(incident -> incident.execution() == execution).toList().forEach(this::close);
  }

  /** Fills an empty search index. Only the index keeps an incident's type. */
  void listAll() {
    for (Incident incident : table.all().toList()) {
      list(incident, Operaton.execution(incident.execution()), Type.UNKNOWN, incident.message());
    }
  }

  private void list(Incident incident, ExecutionEntity execution, Type type, String cause) {
    Map<String, Object> entry = engine.instances().placeOf(execution);
    entry.put("incidentKey", incident.listedAs());
    entry.put("errorType", type.name());
    entry.put("errorMessage", Ascii.truncate(cause, LONGEST_CAUSE, "..."));
    entry.put("creationTime", Database.timeOf(incident.key()));
    entry.put("state", "ACTIVE");
    if (incident.stage() == Stage.JOB) {
      entry.put("jobKey", incident.knownAs());
    }
    engine.index().add(SearchIndex.Kind.INCIDENT, incident.listedAs(), entry);
    flagInstances(incident);
  }

  private void close(Incident incident) {
    table.remove(incident.key());
    engine.index().end(incident.listedAs(), Map.of("state", "RESOLVED"));
    flagInstances(incident);
  }

  private void flagInstances(Incident changed) {
    for (long instance : changed.instances()) {
      boolean any = table.all().anyMatch(open -> open.instances().contains(instance));
      engine.index().change(instance, Map.of("hasIncident", any));
    }
  }
}
