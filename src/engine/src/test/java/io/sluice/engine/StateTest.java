package io.sluice.engine;

import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static io.sluice.engine.Models.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StateTest {
  @TempDir Path folder;

  @Test
  void twoEnginesRunAtOnceButNotOnOneFolderOrPort() {
    Path other = folder.resolve("other project é");
    try (var one = EmbeddedEngine.start(folder);
        var first = new Connection(one)) {
      assertThatThrownBy(() -> EmbeddedEngine.start(folder))
          .isInstanceOf(EngineInUseException.class);
      int port = one.address().getPort();
      assertThatThrownBy(() -> EmbeddedEngine.start(other, port))
          .hasMessageContaining("port " + port);

      try (var two = EmbeddedEngine.start(other);
          var second = new Connection(two)) {
        assertThat(two.address()).hasHost("127.0.0.1").hasScheme("http");
        first.deploy(Models.twoJobs());
        second.deploy(Models.twoJobs());
        first.start("p", Map.of());
        assertThat(second.offered("a")).isEmpty();
        assertThat(first.offered("a")).hasSize(1);
      }
    }
  }

  @Test
  void stateOfAnotherFormatIsRefusedAndLeftAlone() throws IOException {
    Files.writeString(folder.resolve("engine.format"), "3\n");

    assertThatThrownBy(() -> EmbeddedEngine.start(folder)).hasMessageContaining("has format 3");

    assertThat(folder.resolve("engine.mv.db")).doesNotExist();
  }

  @Test
  void aDamagedFileIsReportedToEveryCallAndLeftAlone() throws IOException {
    String damaged = "not a database ".repeat(2_000);
    Files.writeString(folder.resolve("engine.mv.db"), damaged);

    try (var engine = EmbeddedEngine.start(folder);
        var connection = new Connection(engine)) {
      assertThatThrownBy(() -> connection.deploy(Models.twoJobs()))
          .hasMessageContaining("engine.mv.db");
      assertThatThrownBy(() -> connection.offered("a")).hasMessageContaining("engine.mv.db");
    }
    assertThat(folder.resolve("engine.mv.db")).hasContent(damaged);
  }

  @Test
  void keysDoNotRepeatInStateThatIsMadeAnew() {
    long last = 0;
    for (String name : new String[] {"before", "after"}) {
      try (var engine = EmbeddedEngine.start(folder.resolve(name));
          var connection = new Connection(engine)) {
        connection.deploy(Models.twoJobs());
        assertThat(connection.start("p", Map.of())).isGreaterThan(last).isLessThan(1L << 53);
        last = connection.take("a").getKey();
      }
    }
  }

  @Test
  void timersMessagesAndIncidentsOutliveARestart() {
    String message =
        "<message id='m' name='go'><extensionElements><zeebe:subscription correlationKey='=key'/></extensionElements></message>";
    String pause =
        "<intermediateCatchEvent id='pause'><timerEventDefinition><timeDuration>PT0.3S</timeDuration></timerEventDefinition></intermediateCatchEvent>";
    String receive = "<receiveTask id='receive' messageRef='m'/>";
    long failed;
    try (var engine = EmbeddedEngine.start(folder);
        var connection = new Connection(engine)) {
      connection.deploy(Models.twoJobs());
      connection.start("p", Map.of());
      failed = connection.take("a").getKey();
      connection.client.newFailCommand(failed).retries(0).execute();
      connection.deploy(
          file(
              message
                  + process(
                      "w", pause, receive, task("c"), path("start", "pause", "receive", "c"))));
      connection
          .client
          .newPublishMessageCommand()
          .messageName("go")
          .correlationKey("k")
          .variable("n", 1)
          .execute();
      connection.start("w", Map.of("key", "k"));
    }

    try (var engine = EmbeddedEngine.start(folder);
        var connection = new Connection(engine)) {
      assertThat(connection.take("c").getVariable("n")).isEqualTo(1);
      assertThat(connection.offered("a")).isEmpty();
      connection.client.newUpdateRetriesCommand(failed).retries(1).execute();
      connection.client.newResolveIncidentCommand(failed).execute();
      assertThat(connection.take("a").getKey()).isEqualTo(failed);
    }
  }

  @Test
  void finishedWorkLeavesNothingBehind() throws IOException, SQLException {
    Map<String, String> variables = Map.of("text", "x".repeat(20_000));
    try (var engine = EmbeddedEngine.start(folder);
        var connection = new Connection(engine)) {
      for (int run = 0; run < 150; run++) {
        connection.deploy(Models.twoJobs());
        connection
            .client
            .newPublishMessageCommand()
            .messageName("m")
            .correlationKey("")
            .timeToLive(Duration.ofMillis(run % 2))
            .variables(variables)
            .execute();
        long instance = connection.start("p", variables);
        connection.complete(connection.take("a"), Map.of());
        if (run % 2 == 0) {
          connection.complete(connection.take("b"), Map.of());
        } else {
          connection.client.newCancelInstanceCommand(instance).execute();
        }
      }
      // 6 MB of variables have passed through.
      assertThat(Files.size(folder.resolve("engine.mv.db"))).isLessThan(1_500_000);
    }

    try (var database = DriverManager.getConnection("jdbc:h2:" + folder.resolve("engine"));
        var rows =
            database
                .createStatement()
                .executeQuery(
                    """
                    select (select count(*) from act_ru_execution) + (select count(*) from engine_rows)
                      + (select count(*) from engine_documents)
                    """)) {
      rows.next();
      assertThat(rows.getInt(1)).as("one definition and its file").isEqualTo(2);
    }
  }
}
