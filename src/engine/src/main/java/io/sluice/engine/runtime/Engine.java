package io.sluice.engine.runtime;

import io.sluice.engine.state.Database;
import io.sluice.engine.state.Documents;
import io.sluice.engine.state.SearchIndex;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of the engine, and the transaction that they share. One thread does everything, as in a
 * partition of Zeebe, so nothing here locks and no command ever meets a conflict.
 */
public final class Engine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  /** A process that passes more elements than this without waiting would stall all others. */
  static final int MOST_STEPS = 10_000;

  private final Settings settings;
  private final Database database;
  private final SearchIndex index;
  final Documents documents;
  final Timers timers;
  final MultiInstances multiInstances;
  private final Variables variables;
  private final Definitions definitions;
  private final Instances instances;
  private final Forms forms;
  private final Jobs jobs;
  private final UserTasks userTasks;
  private final Messages messages;
  private final Incidents incidents;
  private final Operaton operaton;
  private final Deque<Runnable> followUps = new ArrayDeque<>();
  private final Map<Long, Map<String, Object>> results = new HashMap<>();
  private int steps;

  /** Boots on the database file with this base name. */
  public Engine(Path base, Settings settings) {
    this.settings = settings;
    database = new Database(base);
    index = new SearchIndex(database, settings.searchLag());
    documents = new Documents(database);
    variables = new Variables(documents);
    multiInstances = new MultiInstances(variables);
    definitions = new Definitions(this, database);
    instances = new Instances(this);
    forms = new Forms(this, database);
    jobs = new Jobs(this, database);
    userTasks = new UserTasks(this, database);
    messages = new Messages(this, database);
    timers = new Timers(this, database);
    incidents = new Incidents(this, database);
    operaton = new Operaton(database, definitions::graph, this::forget);
    if (database.needsIndexing()) {
      run(
          () -> {
            database.instanceKeys().forEach(key -> instances.list(Operaton.execution(key)));
            incidents.listAll();
          });
    }
    incidents.publish();
  }

  /** Does the work and all that follows from it, durably, or else nothing of it. */
  public <T> T transaction(Supplier<T> work) {
    steps = 0;
    boolean committed = false;
    try {
      T result = operaton.command(work);
      while (!followUps.isEmpty()) {
        operaton.command(withoutResult(followUps.remove()));
      }
      database.commit();
      committed = true;
      index.committed();
      incidents.publish();
      results.putAll(instances.takeResults());
      return result;
    } finally {
      multiInstances.transactionEnded();
      if (!committed) {
        followUps.clear();
        instances.takeResults();
        index.rolledBack();
        database.rollback();
      }
    }
  }

  public void run(Runnable work) {
    transaction(withoutResult(work));
  }

  /** The last variables of the root instances that have completed since the last call, by key. */
  public Map<Long, Map<String, Object>> takeResults() {
    Map<Long, Map<String, Object>> taken = Map.copyOf(results);
    results.clear();
    return taken;
  }

  /** Fires the timers that are due, and drops the messages that have expired. */
  public void catchUp(long now) {
    for (long timer : timers.due(now)) {
      try {
        run(() -> timers.fire(timer));
      } catch (RuntimeException e) {
        LOG.error("Timer {} failed, and will be tried again in a minute", timer, e);
        run(() -> timers.postpone(timer, now + 60_000));
      }
    }
    if (messages.deadlines().anyMatch(deadline -> deadline <= now)) {
      run(() -> messages.dropExpired(now));
    }
  }

  /** The next time at which something falls due, in epoch milliseconds, or the largest long. */
  public long nextDeadline(long now) {
    return LongStream.concat(
            LongStream.concat(timers.deadlines(), messages.deadlines()),
            jobs.deadlines().filter(deadline -> deadline > now))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Runs a step in this transaction, once the tokens that are moving now have come to rest. */
  void later(Runnable step) {
    followUps.add(step);
  }

  /** Counts a step, and says whether the transaction has had its share. */
  boolean isExhausted() {
    return ++steps > MOST_STEPS;
  }

  /** Drops the timers and subscriptions of an element instance and of its boundary events. */
  void stopWaiting(long execution) {
    timers.cancel(execution);
    messages.unsubscribe(execution);
  }

  private void forget(ExecutionEntity execution) {
    if (!execution.isScope() && execution.isConcurrent()) {
      return;
    }
    long key = Operaton.key(execution);
    if (execution.isProcessInstanceExecution()) {
      instances.ended(execution);
      messages.instanceEnded(key);
    }
    stopWaiting(key);
    jobs.cancel(key);
    userTasks.cancel(key);
    incidents.cancel(key);
    documents.remove(key);
  }

  private static Supplier<Boolean> withoutResult(Runnable work) {
    return () -> {
      work.run();
      return true;
    };
  }

  public long nextKey() {
    return database.nextKey();
  }

  public Settings settings() {
    return settings;
  }

  public SearchIndex index() {
    return index;
  }

  public Variables variables() {
    return variables;
  }

  public Definitions definitions() {
    return definitions;
  }

  public Instances instances() {
    return instances;
  }

  public Jobs jobs() {
    return jobs;
  }

  public Forms forms() {
    return forms;
  }

  public UserTasks userTasks() {
    return userTasks;
  }

  public Messages messages() {
    return messages;
  }

  public Incidents incidents() {
    return incidents;
  }

  @Override
  public void close() {
    database.close();
  }
}
