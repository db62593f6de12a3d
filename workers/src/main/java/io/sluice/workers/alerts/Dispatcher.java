package io.sluice.workers.alerts;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Outbox;
import io.sluice.core.ledger.Outbox.Entry;
import io.sluice.core.ledger.RunEvent;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.Destination;
import io.sluice.core.mapping.ProjectSettings;
import io.sluice.core.project.Project;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends what a project's outboxes hold: to each destination in order, and again until it is taken.
 */
public final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);
  private static final Duration ONE_TRY = Duration.ofMinutes(2);

  private final Project project;
  private final List<Destination> destinations;
  private final Map<String, Object> turns = new ConcurrentHashMap<>();

  /**
   * How a destination stands.
   *
   * @param failure why it did not take the first of the messages that wait; null if none does
   */
  public record Standing(String destination, long sent, long waiting, @Nullable String failure) {}

  /** A message that is ready to go. */
  private interface Sending {
    void send() throws Undelivered;
  }

  public Dispatcher(Project project) {
    this.project = project;
    this.destinations = project.folder().settings().destinations();
  }

  public boolean isIdle() {
    return destinations.isEmpty();
  }

  /**
   * Sends what waits in a connection's outbox.
   *
   * @param atOnce whether to try also what is not due again yet
   */
  public List<Standing> deliver(String connection, boolean atOnce) {
    Database database = project.database(connection);
    // One that is about to exit waits here for a message that is under way.
    synchronized (turns.computeIfAbsent(connection, key -> new Object())) {
      return isIdle() || !WorkSchema.exists(database)
          ? List.of()
          : destinations.stream()
              .map(destination -> deliver(database, destination, atOnce))
              .toList();
    }
  }

  /** Leaves word of the connection's mappings that are overdue, and forgets old messages. */
  public void watch(String connection) {
    if (isIdle()) {
      return;
    }
    List<String> mappings =
        project.folder().mappingNames().stream().filter(name -> isOn(name, connection)).toList();
    project
        .prepared(connection)
        .write(
            session -> {
              session.dialect().locks().lock(session, "outbox");
              for (Destination destination : destinations) {
                mappings.stream()
                    .filter(destination::covers)
                    .forEach(mapping -> new Overdue(session, destination, mapping).look());
              }
              new Outbox(session).purge();
            });
  }

  /** Sends every alert's destination a message that says nothing else, past the outbox. */
  public List<Standing> test() {
    Alert alert =
        new Alert(
            "test",
            "",
            null,
            "This is a test",
            List.of("Alerts from Sluice arrive here."),
            Map.of());
    List<Standing> standings = new ArrayList<>();
    for (Destination destination : destinations) {
      if (!(destination.channel() instanceof Destination.OpenLineage)) {
        try {
          sending(destination, UUID.randomUUID().toString(), alert).send();
          standings.add(new Standing(destination.name(), 1, 0, null));
        } catch (Undelivered e) {
          standings.add(new Standing(destination.name(), 0, 0, e.getMessage()));
        }
      }
    }
    return standings;
  }

  /**
   * A mapping that can no longer be read has stopped running, so it is watched where it has run.
   */
  private boolean isOn(String mapping, String connection) {
    ProjectSettings settings = project.folder().settings();
    try {
      return settings.connectionOf(project.folder().mapping(mapping)).name().equals(connection);
    } catch (SluiceException e) {
      return settings.connections().size() == 1
          || !project
              .prepared(connection)
              .read(
                  session ->
                      new Runs(session).newest(Runs.Filter.ofMapping(mapping), 1, row -> true))
              .isEmpty();
    }
  }

  private Standing deliver(Database database, Destination destination, boolean atOnce) {
    long sent = 0;
    while (true) {
      List<Entry> waiting =
          database.read(session -> new Outbox(session).waiting(destination.name()));
      if (waiting.isEmpty()) {
        return new Standing(destination.name(), sent, 0, null);
      }
      for (int i = 0; i < waiting.size(); i++) {
        Entry entry = waiting.get(i);
        boolean isDue =
            !entry.dueAt().isAfter(database.now()) || (atOnce && entry.failure() != null);
        if (!isDue || !database.transaction(session -> new Outbox(session).claim(entry, ONE_TRY))) {
          return new Standing(destination.name(), sent, waiting.size() - i, entry.failure());
        }
        try {
          sent += send(database, destination, entry) ? 1 : 0;
        } catch (Undelivered e) {
          if (isToBeRetried(database, entry, e)) {
            return new Standing(destination.name(), sent, waiting.size() - i, e.getMessage());
          }
        }
        database.write(session -> new Outbox(session).close(entry.id(), entry.destination()));
      }
    }
  }

  private static boolean isToBeRetried(Database database, Entry entry, Undelivered failure) {
    boolean again =
        (!failure.isFinal() || entry.tries() < 2)
            && entry.storedAt().plus(Outbox.LIFE).isAfter(database.now());
    Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(entry.tries(), 10));
    database.write(
        session ->
            new Outbox(session)
                .failed(
                    entry,
                    String.valueOf(failure.getMessage()),
                    Collections.min(List.of(pause, LONGEST_PAUSE))));
    log.warn(
        "'{}' was not told of {}, because {}. {}",
        entry.destination(),
        entry.subject(),
        failure.getMessage(),
        again ? "It is tried again; see `sluice alerts`" : "It is given up");
    return again;
  }

  /** Returns false for an entry that the destination does not want. */
  private boolean send(Database database, Destination destination, Entry entry) throws Undelivered {
    Optional<Sending> sending = database.read(session -> sending(session, destination, entry));
    if (sending.isPresent()) {
      sending.get().send();
    }
    return sending.isPresent();
  }

  private Optional<Sending> sending(Session session, Destination destination, Entry entry) {
    if (entry.kind().equals(Alert.KIND)) {
      return Optional.of(sending(destination, entry.id(), Json.read(entry.body(), Alert.class)));
    }
    Optional<RunEvent> event =
        Optional.of(Json.read(entry.body(), RunEvent.class))
            .filter(run -> destination.covers(run.mapping()));
    if (destination.channel() instanceof Destination.OpenLineage lineage) {
      Map<String, String> headers =
          lineage.token() == null ? Map.of() : Map.of("Authorization", "Bearer " + lineage.token());
      return event
          .flatMap(run -> LineageEvent.of(session, run, lineage.namespace()))
          .map(body -> () -> HttpPost.send(lineage.url(), entry.id(), headers, Json.write(body)));
    }
    return event
        .flatMap(run -> Alert.of(session, run, destination))
        .map(alert -> sending(destination, entry.id(), alert));
  }

  private Sending sending(Destination destination, String id, Alert alert) {
    String link = alert.link(project);
    return destination.channel() instanceof Destination.Mail mail
        ? () -> MailMessage.send(mail, id, alert, link)
        : () -> WebhookMessage.send((Destination.Webhook) destination.channel(), id, alert, link);
  }
}
