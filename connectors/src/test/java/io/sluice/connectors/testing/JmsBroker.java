package io.sluice.connectors.testing;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;

/** ActiveMQ Artemis in this JVM, reached over TCP on loopback, with one user. */
public final class JmsBroker {
  public static final String PASSWORD = "password-of-the-broker";
  public static final String USER = "etl";

  private final Path folder = Machine.temporaryFolder("jms");
  private final String url = "tcp://%s:%s".formatted(Machine.LOOPBACK, Ports.reserve());
  private final ActiveMQServer server;

  public JmsBroker() throws Exception {
    SecurityConfiguration users = new SecurityConfiguration();
    users.addUser(USER, PASSWORD);
    users.addRole(USER, USER);
    ConfigurationImpl configuration = new ConfigurationImpl();
    configuration.setBrokerInstance(folder.toFile());
    configuration
        .setPersistenceEnabled(false)
        .setJMXManagementEnabled(false)
        .setMaxDiskUsage(-1)
        .addAcceptorConfiguration("tcp", url)
        .putSecurityRoles(
            "#",
            Set.of(
                new Role(
                    USER, true, true, true, true, true, true, true, true, true, true, true, true)));
    server =
        ActiveMQServers.newActiveMQServer(
            configuration,
            null,
            new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), users),
            false);
    server.start();
  }

  public String url() {
    return url;
  }

  /** The connection, as YAML. */
  public String connection() {
    return "{url: 'jms:%s', factory: %s, user: %s, password: %s}"
        .formatted(url, ActiveMQConnectionFactory.class.getName(), USER, PASSWORD);
  }

  public void send(String queue, String... bodies) {
    use(
        context ->
            Stream.of(bodies)
                .forEach(body -> context.createProducer().send(context.createQueue(queue), body)));
  }

  public void use(Consumer<JMSContext> work) {
    try (ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(url);
        JMSContext context = factory.createContext(USER, PASSWORD)) {
      work.accept(context);
    }
  }

  /** How many messages are not acknowledged. */
  public long count(String queue) {
    // The broker deletes a queue that is empty and unused.
    return Stream.ofNullable(server.locateQueue(queue)).mapToLong(Queue::getMessageCount).sum();
  }

  public void empty(String queue) {
    use(
        context -> {
          JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
          while (count(queue) > 0) {
            consumer.receive(100);
          }
        });
  }

  public void stop() throws Exception {
    server.stop();
    Machine.delete(folder);
  }
}
