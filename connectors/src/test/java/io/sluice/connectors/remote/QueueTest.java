package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.JmsBroker;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import io.sluice.core.undo.Undo;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class QueueTest {
  /** The worker dies in place of the acknowledgement that brings this to 0. */
  private static final AtomicInteger ACKNOWLEDGEMENTS_LEFT = new AtomicInteger();

  private static JmsBroker broker;

  @TempDir Path folder;
  private TestDatabase database;
  private LoadFixture sluice;
  private String queue;

  /** Artemis's own client, with a place to die in. */
  public static final class DyingFactory extends ActiveMQConnectionFactory {
    public DyingFactory(String url) {
      super(url);
    }

    @Override
    public Connection createConnection(String user, String password) throws JMSException {
      return dying(Connection.class, super.createConnection(user, password));
    }

    private static <T> T dying(Class<T> type, T real) {
      return type.cast(
          Proxy.newProxyInstance(
              type.getClassLoader(),
              new Class<?>[] {type},
              (proxy, method, arguments) -> {
                if (method.getName().equals("commit")
                    && ACKNOWLEDGEMENTS_LEFT.decrementAndGet() == 0) {
                  throw new IllegalStateException("killed");
                }
                try {
                  Object result = method.invoke(real, arguments);
                  return result instanceof Session session ? dying(Session.class, session) : result;
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              }));
    }
  }

  @BeforeAll
  static void start() throws Exception {
    broker = new JmsBroker();
  }

  @AfterAll
  static void stop() throws Exception {
    broker.stop();
  }

  @AfterEach
  void close() {
    sluice.close();
    database.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void eachMessageLoadsOnceWhereverTheWorkerDies(String kind) {
    open(
        kind.equals("mariadb") ? TestDatabase.mariadb() : TestDatabase.postgresql(),
        broker
            .connection()
            .replace(ActiveMQConnectionFactory.class.getName(), DyingFactory.class.getName()),
        "");
    broker.send(
        queue,
        IntStream.rangeClosed(1, 520).mapToObj("{\"id\": %s}"::formatted).toArray(String[]::new));

    ACKNOWLEDGEMENTS_LEFT.set(2);
    assertThatThrownBy(sluice::run).hasMessage("killed");
    assertThat(
            database.rows("select count(*) from " + sluice.project().database("dw").work("inbox")))
        .containsExactly("520");
    assertThat(broker.count(queue)).isEqualTo(20);
    sluice.abort();
    assertThat(sluice.dryRun().counts().of(Count.READ)).isEqualTo(520);
    for (Phase phase : List.of(Phase.APPLY, Phase.DROP)) {
      sluice.before(
          phase,
          () -> {
            throw new IllegalStateException("killed");
          });
      assertThatThrownBy(sluice::run).hasMessage("killed");
      sluice.abort();
    }

    assertThat(
            last(sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, true, null)))
                .status())
        .isEqualTo(Status.SKIPPED);
    assertThat(database.rows("select count(*), count(distinct id) from t"))
        .containsExactly("520|520");
    assertThat(broker.count(queue)).isZero();
  }

  @Test
  void aDryRunOnlyBrowsesAndBadMessagesAreKeptWithTheirIds() {
    open(TestDatabase.postgresql(), broker.connection(), "");
    broker.send(
        queue,
        "{\n \"id\": 1,\n \"name\": \"a\\nb\"\n}",
        "{\"id\": \"two\"}",
        "hello",
        "",
        "{\"id\": 3,");
    broker.use(
        context -> {
          context
              .createProducer()
              .send(context.createQueue(queue), Map.<String, Object>of("id", 4, "name", "map"));
          context
              .createProducer()
              .send(
                  context.createQueue(queue),
                  "{\"id\": 5, \"name\": \"ü\"}".getBytes(StandardCharsets.UTF_8));
          context.createProducer().send(context.createQueue(queue), new byte[] {-1, 2});
        });

    assertThat(sluice.dryRun().counts().of(Count.READ)).isEqualTo(8);
    assertThat(broker.count(queue)).isEqualTo(8);
    assertThat(sluice.run().counts().of(Count.REJECTED)).isEqualTo(5);

    assertThat(database.rows("select id, name from t order by id"))
        .containsExactly("1|a\nb", "4|map", "5|ü");
    assertThat(sluice.errors()).allMatch(row -> row.file().startsWith(queue + "/ID:"));
    assertThat(sluice.errors().toString()).contains("hello", "{\"id\": 3,", "\\xff02");
    sluice.fix("id=two", "id=2");
    assertThat(sluice.replay().counts().of(Count.INSERTED)).isEqualTo(1);

    broker.send(queue, "nothing but this");
    assertThat(sluice.run().counts().of(Count.REJECTED)).isEqualTo(1);
  }

  @Test
  void aMessageThatCannotBeKeptStaysWithTheBroker() {
    open(TestDatabase.postgresql(), broker.connection(), ", body: name, max_messages: 2");
    broker.send(queue, "one", "two");
    broker.use(
        context ->
            context
                .createProducer()
                .send(context.createQueue(queue), context.createObjectMessage(7)));

    assertThat(sluice.run().counts().of(Count.INSERTED)).isEqualTo(2);
    assertThat(sluice.run().message()).contains("ID:", "stays with the broker");
    assertThat(broker.count(queue)).isEqualTo(1);
  }

  @Test
  void aMessagePastTheLimitStaysWithTheBroker() {
    open(TestDatabase.postgresql(), broker.connection(), ", body: name");
    broker.use(
        context -> context.createProducer().send(context.createQueue(queue), new byte[4_000_001]));

    assertThat(sluice.run().message()).contains("4,000,000", "stays with the broker");
    assertThat(broker.count(queue)).isEqualTo(1);
  }

  @Test
  void theExampleLoadsOneMessageAndRejectsTheOther() throws IOException {
    Path example = Path.of("../examples/queue");
    String connection =
        Files.readString(example.resolve("sluice.yaml")).replaceFirst("(?s).*broker:", "");
    open(
        TestDatabase.duckdb(),
        connection
            .replace("${BROKER_URL}", broker.url())
            .replace("${BROKER_USER}", JmsBroker.USER)
            .replace("${BROKER_PASSWORD}", JmsBroker.PASSWORD),
        "");
    sluice.define(Files.readString(example.resolve("mappings/orders.yaml")));
    database.execute(sluice.mapping().text().replaceFirst("(?s).*sql: \"([^\"]*).*", "$1"));
    broker.send("orders", "{\"id\": 1, \"amount\": 9.50}", "{\"id\": 2, \"amount\": \"ask\"}");

    assertThat(sluice.dryRun().counts().of(Count.READ)).isEqualTo(2);
    assertThat(broker.count("orders")).isEqualTo(2);
    assertThat(sluice.run().counts().byLabel())
        .containsEntry("inserted", 1L)
        .containsEntry("rejected", 1L);
    assertThat(broker.count("orders")).isZero();
  }

  @Test
  void xmlAndJsonMessagesGiveSeveralRowsEachInAFlow() {
    open(TestDatabase.postgresql(), broker.connection(), "");
    sluice.define(
        """
        flow:
          lines: {connection: broker, queue: %s, rows: /order/line, fields: {name: ../customer}}
        steps: [{name: s, source: {flow: lines}, target: t}]
        """
            .formatted(queue));
    broker.send(
        queue,
        "<?xml version='1.0' encoding='ISO-8859-1'?><order><customer>Zoë</customer><line><id>1</id></line><line><id>2</id></line></order>",
        "<order><line><id>9</id></line><line>",
        "<invoice/>",
        "{\"order\": {\"customer\": \"Bo\", \"line\": [{\"id\": 3}]}}");

    assertThat(sluice.run().counts().of(Count.REJECTED)).isEqualTo(2);
    assertThat(sluice.run().status()).isEqualTo(Status.SKIPPED);
    assertThat(database.rows("select id, name from t order by id"))
        .containsExactly("1|Zoë", "2|Zoë", "3|Bo");
  }

  @Test
  void aRunThatIsGivenUpBetweenChunksDoublesNoMessage() {
    open(TestDatabase.postgresql(), broker.connection(), "");
    sluice.step(
        "source: {connection: broker, queue: %s}, target: t, recovery: {strategy: resume, commit_every: 2}"
            .formatted(queue));
    broker.send(queue, "{\"id\": 1}", "[{\"id\": 2}, {\"id\": 3}]");
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).hasMessageContaining("stopped");
    sluice.abort();
    assertThat(database.rows("select id from t order by id")).containsExactly("1", "2");

    broker.send(queue, "{\"id\": 4}");
    sluice.run();

    assertThat(database.rows("select id from t order by id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aWrongPasswordIsNamedButNotQuoted() {
    open(
        TestDatabase.postgresql(), broker.connection().replace(JmsBroker.PASSWORD, "mistyped"), "");

    assertThat(sluice.run().message()).contains("'broker'", "password").doesNotContain("mistyped");
  }

  @Test
  void anUndoPutsTheMessagesBackInTheInbox() {
    open(TestDatabase.postgresql(), broker.connection(), "");
    sluice.define(
        "undo: 1d\nsteps: [{name: s, source: {connection: broker, queue: %s}, target: t}]"
            .formatted(queue));
    broker.send(queue, "{\"id\": 1}", "{\"id\": 2}");
    sluice.run();
    assertThat(new Undo(sluice.project()).perform(sluice.runId(), false, "steward").status())
        .isEqualTo(Status.SUCCESS);
    assertThat(database.rows("select id from t")).isEmpty();
    sluice.run();
    sluice.run();
    assertThat(database.rows("select id from t order by id")).containsExactly("1", "2");
  }

  private void open(TestDatabase target, String connection, String options) {
    database = target;
    database.execute("create table t (id int, name text)");
    queue = folder.getFileName().toString();
    sluice = new LoadFixture(database, folder, "broker: " + connection);
    sluice.step("source: {connection: broker, queue: %s%s}, target: t".formatted(queue, options));
  }

  private static StepResult last(List<StepResult> steps) {
    return steps.get(steps.size() - 1);
  }
}
