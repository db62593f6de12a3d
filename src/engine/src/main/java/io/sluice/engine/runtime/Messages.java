package io.sluice.engine.runtime;

import io.sluice.engine.feel.Json;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.Table;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;

/** Zeebe's messages: buffered until they expire, and taken at most once by each process. */
public final class Messages {
  /**
   * A published message, whose variables are the document with the same key.
   *
   * @param takenBy the ids of the processes that it has reached
   * @param couldStart the ids of the processes that had a start event for it when it was published
   */
  record Message(
      long key,
      String tenant,
      String name,
      String correlationKey,
      String id,
      long deadline,
      Set<String> takenBy,
      Set<String> couldStart)
      implements Table.Row {
    Message alsoTakenBy(String processId) {
      Set<String> takers = new TreeSet<>(takenBy);
      takers.add(processId);
      return new Message(key, tenant, name, correlationKey, id, deadline, takers, couldStart);
    }

    boolean suits(Subscription subscription) {
      return tenant.equals(subscription.tenant())
          && name.equals(subscription.name())
          && correlationKey.equals(subscription.correlationKey())
          && !takenBy.contains(subscription.processId());
    }
  }

  record Subscription(
      long key,
      long execution,
      String eventId,
      String tenant,
      String processId,
      String name,
      String correlationKey)
      implements Table.Row {}

  /** A running instance that a message started. It keeps others with its key from starting. */
  record Started(long key, String tenant, String processId, String correlationKey)
      implements Table.Row {}

  private final Engine engine;
  private final Table<Message> messages;
  private final Table<Subscription> subscriptions;
  private final Table<Started> started;

  Messages(Engine engine, Database database) {
    this.engine = engine;
    this.messages = database.table("message", Message.class);
    this.subscriptions = database.table("subscription", Subscription.class);
    this.started = database.table("started", Started.class);
  }

  /** Returns the message's key, which says nothing of whether any process took it. */
  public long publish(
      String tenant,
      String name,
      String correlationKey,
      String id,
      long timeToLive,
      Map<String, Object> payload) {
    if (!id.isEmpty()
        && buffered(tenant)
            .filter(other -> other.id().equals(id) && other.name().equals(name))
            .anyMatch(other -> other.correlationKey().equals(correlationKey))) {
      throw Refusals.alreadyExists("A message with the id '" + id + "' is already published");
    }
    Set<String> startable = new TreeSet<>();
    for (Definition definition : engine.definitions().allLatest(tenant)) {
      if (definition.messageStarts().containsKey(name)) {
        startable.add(definition.processId());
      }
    }
    long key = engine.nextKey();
    long deadline = Timers.after(System.currentTimeMillis(), timeToLive);
    Message message =
        new Message(key, tenant, name, correlationKey, id, deadline, Set.of(), startable);
    messages.put(message);
    engine.documents.put(key, Json.write(payload));
    subscriptions
        .all()
        .filter(message::suits)
        .forEach(subscription -> engine.later(() -> correlate(key, subscription.key())));
    startable.forEach(processId -> engine.later(() -> start(key, processId)));
    if (timeToLive <= 0) {
      engine.later(() -> drop(key));
    }
    return key;
  }

  void subscribe(
      long execution, String eventId, Definition process, String name, String correlationKey) {
    long key = engine.nextKey();
    subscriptions.put(
        new Subscription(
            key, execution, eventId, process.tenant(), process.processId(), name, correlationKey));
    engine.later(() -> correlateBuffered(key));
  }

  void unsubscribe(long execution) {
    subscriptions.removeIf(subscription -> subscription.execution() == execution);
  }

  void instanceEnded(long instanceKey) {
    started
        .find(instanceKey)
        .ifPresent(
            ended -> {
              started.remove(instanceKey);
              engine.later(() -> startBuffered(ended));
            });
  }

  LongStream deadlines() {
    return messages.all().mapToLong(Message::deadline);
  }

  void dropExpired(long now) {
    for (Message expired : messages.all().filter(message -> message.deadline() <= now).toList()) {
      drop(expired.key());
    }
  }

  private void drop(long key) {
    messages.remove(key);
    engine.documents.remove(key);
  }

  private Stream<Message> buffered(String tenant) {
    long now = System.currentTimeMillis();
    return messages
        .all()
        .filter(message -> message.tenant().equals(tenant) && message.deadline() > now);
  }

  private void correlateBuffered(long subscriptionKey) {
    subscriptions
        .find(subscriptionKey)
        .flatMap(
            subscription ->
                buffered(subscription.tenant()).filter(it -> it.suits(subscription)).findFirst())
        .ifPresent(
            message -> {
              correlate(message.key(), subscriptionKey);
              // A boundary event that does not interrupt is still subscribed, and takes the next.
              engine.later(() -> correlateBuffered(subscriptionKey));
            });
  }

  /** An earlier step of the transaction may have closed the subscription or taken the message. */
  private void correlate(long messageKey, long subscriptionKey) {
    Message message = messages.find(messageKey).orElseThrow();
    Subscription subscription = subscriptions.find(subscriptionKey).orElse(null);
    if (subscription != null && message.suits(subscription)) {
      ExecutionEntity execution = Operaton.execution(subscription.execution());
      Events.trigger(execution, subscription.eventId(), take(message, subscription.processId()));
    }
  }

  private void startBuffered(Started ended) {
    String processId = ended.processId();
    buffered(ended.tenant())
        .filter(message -> message.correlationKey().equals(ended.correlationKey()))
        .filter(message -> message.couldStart().contains(processId))
        .filter(message -> !message.takenBy().contains(processId))
        .forEach(message -> engine.later(() -> start(message.key(), processId)));
  }

  /** Starts the latest version, unless an instance with the message's key is running. */
  private void start(long messageKey, String processId) {
    Message message = messages.find(messageKey).orElseThrow();
    String correlationKey = message.correlationKey();
    Definition definition = engine.definitions().latest(message.tenant(), processId).orElseThrow();
    String eventId = definition.messageStarts().get(message.name());
    boolean blocked =
        started
            .all()
            .filter(it -> it.tenant().equals(message.tenant()))
            .anyMatch(
                it ->
                    it.processId().equals(processId) && it.correlationKey().equals(correlationKey));
    if (eventId == null || blocked || message.takenBy().contains(processId)) {
      return;
    }
    long instance = engine.instances().startAt(definition.key(), eventId, take(message, processId));
    if (!correlationKey.isEmpty() && engine.instances().isRunning(instance)) {
      started.put(new Started(instance, message.tenant(), processId, correlationKey));
    }
  }

  private Map<String, Object> take(Message message, String processId) {
    messages.put(message.alsoTakenBy(processId));
    return Json.document(engine.documents.find(message.key()).orElseThrow());
  }
}
