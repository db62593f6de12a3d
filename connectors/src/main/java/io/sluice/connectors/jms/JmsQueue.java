package io.sluice.connectors.jms;

import io.sluice.core.SluiceException;
import io.sluice.core.SluiceException.Kind;
import io.sluice.core.queue.MessageQueue;
import io.sluice.spi.source.ServiceSettings;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A queue, read in a transaction of the broker's. */
final class JmsQueue implements MessageQueue {
  private final ServiceSettings settings;
  private final String name;
  private final Connection connection;
  private final Session session;
  private final @Nullable MessageConsumer consumer;
  private final Enumeration<?> browsed;

  private interface Call<T> {
    T make() throws JMSException;
  }

  JmsQueue(ServiceSettings settings, ConnectionFactory factory, String name, boolean browsing) {
    this.settings = settings;
    this.name = name;
    Optional<String> user = settings.find("user");
    try {
      this.connection =
          user.isEmpty()
              ? factory.createConnection()
              : factory.createConnection(user.get(), settings.find("password").orElse(null));
    } catch (JMSException | JMSRuntimeException e) {
      throw fault(settings, name, e);
    }
    try {
      this.session = connection.createSession(true, Session.SESSION_TRANSACTED);
      connection.start();
      this.consumer = browsing ? null : session.createConsumer(session.createQueue(name));
      this.browsed =
          browsing
              ? session.createBrowser(session.createQueue(name)).getEnumeration()
              : Collections.emptyEnumeration();
    } catch (JMSException | JMSRuntimeException e) {
      close(connection);
      throw fault(settings, name, e);
    }
  }

  @Override
  public Optional<Message> next(Duration wait) {
    return call(
        () -> {
          Object message =
              consumer != null
                  ? consumer.receive(Math.max(1, wait.toMillis()))
                  : browsed.hasMoreElements() ? browsed.nextElement() : null;
          return message == null
              ? Optional.empty()
              : Optional.of(JmsBodies.read((jakarta.jms.Message) message, name));
        });
  }

  @Override
  public void acknowledge() {
    call(
        () -> {
          session.commit();
          return true;
        });
  }

  @Override
  public void close() {
    close(connection);
  }

  private static void close(Connection connection) {
    try {
      connection.close();
    } catch (JMSException | JMSRuntimeException e) {
      // The broker rolls back when the connection is lost, too.
    }
  }

  private <T> T call(Call<T> call) {
    try {
      return call.make();
    } catch (JMSException | JMSRuntimeException e) {
      throw fault(settings, name, e);
    }
  }

  private static SluiceException fault(ServiceSettings settings, String queue, Exception e) {
    boolean lasts = e instanceof JMSSecurityException || e instanceof InvalidDestinationException;
    return settings.fault(
        lasts ? Kind.FAILED : Kind.TRANSIENT,
        "cannot read the queue %s (%s). %s"
            .formatted(
                queue,
                e.getMessage(),
                lasts
                    ? "Check its name, and the user and password in sluice.yaml."
                    : "Check that the broker is up, and its url in sluice.yaml."));
  }
}
