package io.sluice.core.queue;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.input.provided.StepBoundSource;
import io.sluice.core.ledger.Note;
import io.sluice.core.queue.MessageQueue.Message;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A broker's queue. Messages commit to the {@link Inbox}, are acknowledged, and are then loaded
 * from there, so none waits unacknowledged while a load runs.
 */
public final class QueueSource implements StepBoundSource {
  private static final long MOST_MESSAGES = 100_000;
  private static final Duration IDLE = Duration.ofSeconds(1);
  private static final int BATCH_MESSAGES = 500;
  private static final int BATCH_CHARACTERS = 4_000_000;

  private final @Nullable Execution bound;

  public QueueSource() {
    this(null);
  }

  private QueueSource(@Nullable Execution bound) {
    this.bound = bound;
  }

  @Override
  public StepBoundSource boundTo(Execution execution) {
    return new QueueSource(execution);
  }

  @Override
  public String key() {
    return "queue";
  }

  @Override
  public Set<String> options() {
    return Set.of("max_messages", "idle", "body", "rows", "fields", "xsd");
  }

  @Override
  public List<ServiceKind> connections() {
    return List.of(ServiceKind.JMS);
  }

  @Override
  public void check(Section options) {
    options.required("connection").text();
    options.required(key()).text();
    most(options);
    idle(options);
    if (options.has("body")) {
      options.refuse(List.of("rows", "fields", "xsd"), "a message that is taken whole, as 'body'");
    }
  }

  @Override
  public List<String> columns(SourceRequest request) {
    return request.options().find("body").map(Value::text).stream().toList();
  }

  @Override
  public boolean hasPosition(Section options) {
    return true;
  }

  @Override
  public boolean isRepeatable(Section options) {
    return true;
  }

  @Override
  public void beforeRead(SourceRequest request) {
    if (request.dryRun()) {
      return;
    }
    Inbox inbox = inbox(request);
    long most = most(request.options());
    long waiting = execution().attempt().commit(inbox::tidy);
    try (MessageQueue queue = open(request)) {
      boolean drained = false;
      while (!drained && waiting < most) {
        List<Message> batch = new ArrayList<>();
        try {
          drained =
              fill(batch, queue, Math.min(BATCH_MESSAGES, most - waiting), idle(request.options()));
        } finally {
          // Also before a message that cannot be taken: the broker may give up on these with it.
          waiting +=
              batch.isEmpty()
                  ? 0
                  : execution().attempt().commit(session -> inbox.add(session, batch));
        }
        if (!batch.isEmpty()) {
          queue.acknowledge();
          write(session -> inbox.noteAcknowledged(session, batch));
          execution().attempt().stopIfRequested();
        }
      }
      if (!drained) {
        Note note =
            Note.count(
                "max_messages",
                "Queue %s: the run took its %d messages (`max_messages`), and leaves any others for the next"
                    .formatted(inbox.queue(), most));
        write(session -> execution().log().note(session, note));
      }
    }
  }

  @Override
  public Optional<String> read(SourceRequest request, RowSink sink) {
    Inbox inbox = inbox(request);
    MessageRows rows = new MessageRows(inbox.queue(), request.options(), sink);
    return execution()
        .database()
        .read(
            session -> {
              long last = inbox.forEachWaiting(session, rows::add);
              if (request.dryRun()) {
                try (MessageQueue queue = open(request)) {
                  Stream.generate(() -> queue.next(Duration.ZERO))
                      .takeWhile(Optional::isPresent)
                      .map(Optional::orElseThrow)
                      .filter(message -> !inbox.has(session, message))
                      .limit(Math.max(0, most(request.options()) - rows.messages()))
                      .forEach(rows::add);
                }
              }
              rows.finish(() -> knownColumns(session));
              return Optional.of(Long.toString(last));
            });
  }

  @Override
  public void commit(Session session, SourceRequest request) {
    request.position().ifPresent(last -> inbox(request).markLoaded(session, Long.parseLong(last)));
  }

  /** Returns whether the queue has run dry. */
  private boolean fill(List<Message> batch, MessageQueue queue, long most, Duration idle) {
    long characters = 0;
    while (batch.size() < most && characters < BATCH_CHARACTERS) {
      execution().attempt().cancellation().throwIfCancelled();
      Optional<Message> message = queue.next(idle);
      if (message.isEmpty()) {
        return true;
      }
      batch.add(message.get());
      characters += message.get().body().length();
    }
    return false;
  }

  private List<String> knownColumns(Session session) {
    return ErrorStack.find(session, execution().run().mapping(), execution().step().name())
        .filter(stack -> !execution().step().source().isFlow())
        .map(stack -> KnownColumns.read(session, stack).names())
        .orElse(List.of());
  }

  private MessageQueue open(SourceRequest request) {
    return ServiceLoader.load(MessageQueue.Provider.class, MessageQueue.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> SluiceException.failed("Nothing reads queues. Is sluice-connectors installed?"))
        .open(
            request.connection().orElseThrow(),
            inbox(request).queue(),
            request.dryRun(),
            execution().project().plugins());
  }

  private void write(Consumer<Session> work) {
    execution()
        .attempt()
        .commit(
            session -> {
              work.accept(session);
              return true;
            });
  }

  private Inbox inbox(SourceRequest request) {
    return new Inbox(execution(), request.options().required(key()).text());
  }

  private Execution execution() {
    return Objects.requireNonNull(bound);
  }

  private static long most(Section options) {
    return options.or("max_messages", value -> value.whole(1, 100_000_000), MOST_MESSAGES);
  }

  private static Duration idle(Section options) {
    return options.or("idle", value -> value.duration("a duration, such as 5s"), IDLE);
  }
}
