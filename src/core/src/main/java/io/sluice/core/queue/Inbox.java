package io.sluice.core.queue;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.queue.MessageQueue.Message;
import io.sluice.core.step.Execution;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The messages that a step has taken from one queue, in the logged table {@code inbox}. A loaded
 * one leaves its id there, by which a second delivery is known.
 */
record Inbox(Execution execution, String queue) {
  /** A broker that fails over may forget an acknowledgement. */
  private static final Duration REMEMBERED = Duration.ofDays(7);

  /** Forgets old ids, and returns how many messages wait to be loaded. */
  long tidy(Session session) {
    session.execute(
        "delete from %s and body is null and acknowledged_at < ?".formatted(ofStep()),
        session.database().now().minus(REMEMBERED));
    return session.number("select count(*) from " + waiting());
  }

  /** Stores those that it does not have, and returns their number. */
  long add(Session session, List<Message> messages) {
    long last = session.number("select max(arrival) from " + ofStep());
    Set<String> known =
        new HashSet<>(
            session.list("select message_key from " + having(messages), row -> row.getString(1)));
    long added = 0;
    for (Message message : messages) {
      if (known.add(keyOf(message))) {
        session.execute(
            "insert into %s (mapping, step_name, arrival, message_key, queue_name, message_id, body, fault) values (?, ?, ?, ?, ?, ?, ?, ?)"
                .formatted(table()),
            execution.run().mapping(),
            execution.step().name(),
            last + ++added,
            keyOf(message),
            queue,
            message.id(),
            message.body(),
            message.fault());
      }
    }
    return added;
  }

  boolean has(Session session, Message message) {
    return session.exists(having(List.of(message)));
  }

  void noteAcknowledged(Session session, List<Message> messages) {
    session.execute(
        "update %s set acknowledged_at = ? where %s".formatted(table(), isAmong(messages)),
        session.database().now());
  }

  /** Gives the waiting messages in their order, and returns the number of the last. */
  long forEachWaiting(Session session, Consumer<Message> each) {
    long last = session.number("select max(arrival) from " + waiting());
    session.stream(
        "select message_id, body, fault from %s and arrival <= %s order by arrival"
            .formatted(waiting(), last),
        rows ->
            rows.forEach(
                row ->
                    each.accept(
                        new Message(
                            Objects.requireNonNull(row.get(0)),
                            Objects.requireNonNull(row.get(1)),
                            row.get(2)))));
    return last;
  }

  void markLoaded(Session session, long last) {
    session.execute(
        "update %s set body = null, fault = null where %s and arrival <= %s"
            .formatted(table(), isWaiting(), last));
  }

  private String waiting() {
    return table() + " where " + isWaiting();
  }

  /** A step's own source also takes what it had fetched under the name of another queue. */
  private String isWaiting() {
    String ofQueue = execution.step().source().isFlow() ? " and queue_name = " + text(queue) : "";
    return isOfStep() + " and body is not null" + ofQueue;
  }

  private String ofStep() {
    return table() + " where " + isOfStep();
  }

  private String having(List<Message> messages) {
    return table() + " where " + isAmong(messages);
  }

  private String isAmong(List<Message> messages) {
    return messages.stream()
        .map(message -> text(keyOf(message)))
        .collect(Collectors.joining(", ", "message_key in (", ")"));
  }

  private String isOfStep() {
    return "mapping = %s and step_name = %s"
        .formatted(text(execution.run().mapping()), text(execution.step().name()));
  }

  /** It leaves out the step, so that a message is known again whichever step gets it next. */
  private String keyOf(Message message) {
    return Digests.shortHash(queue + "\0" + message.id(), 32);
  }

  private String text(String value) {
    return execution.database().dialect().syntax().text(value);
  }

  private String table() {
    return execution.database().work("inbox");
  }
}
