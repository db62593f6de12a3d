package io.sluice.engine.runtime;

import io.sluice.engine.feel.Json;
import io.sluice.engine.model.Action;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.Table;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;

/** Jobs as Zeebe has them: anyone who has the key may answer, even after the timeout. */
public final class Jobs {
  /** Under the 4 MB that clients accept in one response, with room for the envelope. */
  private static final int MOST_BYTES = 4_000_000;

  private static final long BYTES_OF_KEYS_AND_IDS = 1_000;

  /** {@code notBefore} is the end of a back-off, in epoch milliseconds. */
  record Job(
      long key,
      long execution,
      String tenant,
      String type,
      int retries,
      long notBefore,
      boolean incident)
      implements Table.Row {
    Job with(int newRetries, long newNotBefore, boolean newIncident) {
      return new Job(key, execution, tenant, type, newRetries, newNotBefore, newIncident);
    }
  }

  /** A job as a worker gets it. The headers and variables are JSON. */
  public record Activated(
      long key,
      Definition definition,
      long instanceKey,
      String elementId,
      long elementInstanceKey,
      int retries,
      long deadline,
      String headers,
      String variables) {}

  private final Engine engine;
  private final Table<Job> table;

  // Activations are not stored. So a restart offers every job again at once, and a poll never
  // waits for the disk.
  private final Map<Long, Long> deadlines = new HashMap<>();

  Jobs(Engine engine, Database database) {
    this.engine = engine;
    this.table = database.table("job", Job.class);
  }

  /** Whether an activation would find anything. This needs no transaction. */
  public boolean hasAvailable(String type, Set<String> tenants, long now) {
    return available(type, tenants, now).findAny().isPresent();
  }

  public List<Activated> activate(
      String type, Set<String> tenants, int most, long timeout, List<String> fetch) {
    long now = System.currentTimeMillis();
    List<Activated> batch = new ArrayList<>();
    long batchBytes = 0;
    for (Job job : available(type, tenants, now).limit(most).toList()) {
      ExecutionEntity execution = Operaton.execution(job.execution());
      Activated activated = describe(job, execution, Timers.after(now, timeout), fetch);
      long bytes =
          BYTES_OF_KEYS_AND_IDS
              + (activated.headers() + activated.variables())
                  .getBytes(StandardCharsets.UTF_8)
                  .length;
      if (bytes > MOST_BYTES) {
        raise(
            job,
            job.retries(),
            Incidents.Type.MESSAGE_SIZE_EXCEEDED,
            "the job's variables are larger than 4 MB");
      } else if (batchBytes + bytes > MOST_BYTES) {
        break;
      } else {
        batchBytes += bytes;
        batch.add(activated);
      }
    }
    batch.forEach(job -> deadlines.put(job.key(), job.deadline()));
    return batch;
  }

  public void complete(long key, Map<String, Object> variables) {
    ExecutionEntity execution = Operaton.execution(answerable(key).execution());
    remove(key);
    NodeBehavior.of(execution.getActivity()).finish(execution, variables);
  }

  public void fail(
      long key, int retries, long backOff, String message, Map<String, Object> variables) {
    Job job = answerable(key);
    engine.variables().setLocal(Operaton.execution(job.execution()), variables);
    if (retries > 0) {
      deadlines.remove(key);
      long notBefore = backOff > 0 ? Timers.after(System.currentTimeMillis(), backOff) : 0;
      table.put(job.with(retries, notBefore, false));
    } else {
      raise(job, retries, Incidents.Type.JOB_NO_RETRIES, message);
    }
  }

  public void throwError(long key, String code, String message, Map<String, Object> variables) {
    Job job = answerable(key);
    Optional<Runnable> catching =
        Events.prepareCatch(Operaton.execution(job.execution()), code, variables);
    if (catching.isPresent()) {
      catching.get().run();
    } else {
      raise(
          job,
          job.retries(),
          Incidents.Type.UNHANDLED_ERROR_EVENT,
          Events.uncaught(code) + (message.isEmpty() ? "" : ": " + message));
    }
  }

  public void updateTimeout(long key, long timeout) {
    Job job = existing(key);
    long now = System.currentTimeMillis();
    if (!isActive(job, now)) {
      throw Refusals.wrongState("Job " + key + " is not activated, so it has no timeout to update");
    }
    deadlines.put(key, Timers.after(now, timeout));
  }

  public void updateRetries(long key, int retries) {
    if (retries < 1) {
      throw Refusals.invalidArgument("The retries must be at least 1, but were " + retries);
    }
    Job job = existing(key);
    table.put(job.with(retries, job.notBefore(), job.incident()));
  }

  void resolveIncident(long key) {
    Job job = existing(key);
    if (job.retries() < 1) {
      throw Refusals.wrongState("Job " + key + " has no retries left. Update its retries first");
    }
    table.put(job.with(job.retries(), 0, false));
  }

  void create(ExecutionEntity execution, Action.Work work) {
    Map<String, Object> visible =
        work.type().isFeel() || work.retries().isFeel()
            ? engine.variables().visible(execution)
            : Map.of();
    table.put(
        new Job(
            engine.nextKey(),
            Operaton.key(execution),
            engine.definitions().runBy(execution).tenant(),
            work.type().text(visible),
            work.retries().count(visible),
            0,
            false));
  }

  void cancel(long execution) {
    table
        .all()
        .filter(job -> job.execution() == execution)
        .findAny()
        .ifPresent(job -> remove(job.key()));
  }

  /** The times at which a timeout or a back-off ends. */
  LongStream deadlines() {
    return table
        .all()
        .mapToLong(job -> Math.max(job.notBefore(), deadlines.getOrDefault(job.key(), 0L)));
  }

  private Activated describe(
      Job job, ExecutionEntity execution, long deadline, List<String> fetch) {
    NodeBehavior task = NodeBehavior.of(execution.getActivity());
    return new Activated(
        job.key(),
        task.definition(),
        Long.parseLong(execution.getProcessInstanceId()),
        task.node().id(),
        job.execution(),
        job.retries(),
        deadline,
        Json.write(((Action.Work) task.node().action()).headers()),
        Json.write(Variables.only(fetch, engine.variables().visible(execution))));
  }

  private Stream<Job> available(String type, Set<String> tenants, long now) {
    return table
        .all()
        .filter(job -> job.type().equals(type) && tenants.contains(job.tenant()) && !job.incident())
        .filter(job -> job.notBefore() <= now && !isActive(job, now));
  }

  private boolean isActive(Job job, long now) {
    return deadlines.getOrDefault(job.key(), 0L) > now;
  }

  private void raise(Job job, int retries, Incidents.Type type, String message) {
    deadlines.remove(job.key());
    table.put(job.with(retries, 0, true));
    engine
        .incidents()
        .raise(job.key(), Operaton.execution(job.execution()), Incidents.Stage.JOB, type, message);
  }

  private void remove(long key) {
    deadlines.remove(key);
    table.remove(key);
  }

  private Job existing(long key) {
    return table
        .find(key)
        .orElseThrow(
            () -> Refusals.notFound("No job has the key " + key + ". It may have ended already"));
  }

  private Job answerable(long key) {
    Job job = existing(key);
    if (job.incident()) {
      throw Refusals.wrongState("Job " + key + " has an incident, which must be resolved first");
    }
    if (job.notBefore() > System.currentTimeMillis()) {
      throw Refusals.wrongState("Job " + key + " has failed, and waits for its back-off to end");
    }
    return job;
  }
}
