package io.sluice.workers.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.workers.alerts.Dispatcher.Standing;
import io.sluice.workers.testing.TestProject;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AlertsTest {
  private static final String SALES = "steps: {name: sales, source: {file: a.csv}, target: sale}";

  private final TestProject project = new TestProject(TestDatabase.sqlite());
  private Receiver receiver;

  @BeforeEach
  void open() throws IOException {
    receiver = new Receiver();
    project
        .database()
        .execute(
            "create table sale (id int primary key, amount int constraint positive check (amount > 0), shop text)");
    project.mapping("m", SALES);
  }

  @AfterEach
  void close() {
    project.close();
    receiver.close();
  }

  @Test
  void tellsOfRejectedRowsAndFailuresWithoutTheirValuesUntilItIsHeard() throws Exception {
    GreenMail smtp = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
    smtp.start();
    try {
      smtp.setUser("team@example.com", "sluice", "hush");
      settings(
          """
          alerts:
            chat: {webhook: '%s', secret: key}
            other: {webhook: '%s', mappings: other}
            post: {mail: team@example.com, from: sluice@example.com, smtp: 'smtp://127.0.0.1:%d', user: sluice, password: hush, on: failed}
          """
              .formatted(
                  receiver.url("/hidden"), receiver.url("/other"), smtp.getSmtp().getPort()));
      receiver.status = 503;
      project.write("a.csv", "id,amount\n1,5\n");
      project.run("m");
      project.write("a.csv", "id,amount\n2,-987654321\n3,5\n");
      project.run("m", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN));
      String rejecting = project.run("m").run().id();
      project.mapping(
          "m", "steps: {name: sales, sql: \"insert into sale values (1, 987654321, '')\"}");
      project.run("m");
      project.stopWorkers();

      // The failure waits behind the rejection, for that destination alone.
      assertThat(
              project.rows("select distinct failure from sluice_outbox where failure is not null"))
          .containsExactly("it answered with the status 503");
      assertThat(smtp.getReceivedMessages()).hasSize(1);
      receiver.status = 202;
      int refused = receiver.at("/hidden").size();
      assertThat(new Dispatcher(project.project()).deliver("dw", true))
          .contains(new Standing("chat", 2, 0, null));
      new Dispatcher(project.project()).deliver("dw", true);

      List<Receiver.Post> posts = receiver.at("/hidden");
      assertThat(posts)
          .hasSize(refused + 2)
          .allSatisfy(post -> assertThat(post.body()).doesNotContain("987654321", "UNIQUE"));
      Receiver.Post rejected = posts.get(refused);
      assertThat(rejected.body()).isEqualTo(posts.get(0).body());
      assertThat(rejected.headers().getFirst("Idempotency-Key"))
          .isEqualTo(rejected.json().get("id").asText());
      assertThat(rejected.headers().getFirst("Sluice-Signature"))
          .isEqualTo("sha256=" + signed(rejected.body()));
      assertThat(rejected.json().get("text").asText().lines())
          .containsExactly(
              "m has left 1 row for a steward",
              "Step sales: warning, 2 read, 1 inserted, 1 rejected",
              "1 row in sales: check positive",
              "More: sluice runs " + rejecting,
              project.project().consoleUrl() + "#/runs/" + rejecting);
      assertThat(rejected.json().at("/attachments/0/content/body/0/inlines/0/text").asText())
          .isEqualTo("m has left 1 row for a steward");
      assertThat(posts.get(refused + 1).json().get("event").asText()).isEqualTo("failed");
      assertThat(receiver.at("/other")).isEmpty();
      MimeMessage mail = smtp.getReceivedMessages()[0];
      assertThat(mail.getSubject()).isEqualTo("Sluice: m has failed");
      assertThat(mail.getMessageID())
          .isEqualTo("<" + posts.get(refused + 1).json().get("id").asText() + "@example.com>");
      assertThat(mail.getContent().toString())
          .contains("Step sales: error")
          .doesNotContain("UNIQUE");
    } finally {
      smtp.stop();
    }
  }

  @Test
  @Slow
  void tellsOnceADayWhatIsOverdue() {
    settings(
        "alerts: {chat: {webhook: '%s', on: [], open_for: 3d, no_success_for: 26h}}"
            .formatted(receiver.url("/chat")));
    project.mapping("never", SALES);
    project.write("a.csv", "id,amount\n2,-1\n");
    project.run("m");
    project.endProcess();

    assertThat(toldAfter(0)).isEmpty();
    assertThat(toldAfter(25)).isEmpty();
    assertThat(toldAfter(27)).containsExactlyInAnyOrder("no_success m", "no_success never");
    assertThat(toldAfter(49)).isEmpty();
    assertThat(toldAfter(73))
        .containsExactlyInAnyOrder("no_success m", "no_success never", "open m");
    assertThat(toldAfter(73)).isEmpty();
  }

  @Test
  @Slow
  void sendsLineageThatOpenLineagesOwnModelReadsWhole() throws IOException {
    settings(
        "lineage: {url: '%s', token: hush, namespace: dev}".formatted(receiver.url("/lineage")));
    project
        .database()
        .execute(
            "create table shop (code text primary key, name text); insert into shop values ('a', 'Ace')");
    project.write("a.csv", "id,Qty,code\n1,2,a\n2,0,a\n");
    project.write("b.csv", "id,price\n1,3\n2,3\n");
    project.mapping(
        "m",
        """
        flow:
          a: {file: a.csv, types: {qty: integer}}
          b: {file: b.csv, types: {price: integer}}
          both: {join: [a, b], match: {id: id}}
          priced: {from: both, expression: {amount: qty * price}}
        steps: {name: sales, source: {flow: priced}, target: sale, lookups: {s: {table: shop, match: {code: code}}}, columns: {shop: s.name}}
        """);
    project.run("m");
    project.stopWorkers();

    List<Receiver.Post> posts = receiver.at("/lineage");
    ObjectMapper model =
        OpenLineageClientUtils.newObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    OpenLineage.RunEvent start = model.readValue(posts.get(0).body(), OpenLineage.RunEvent.class);
    OpenLineage.RunEvent end = model.readValue(posts.get(1).body(), OpenLineage.RunEvent.class);
    assertThat(posts)
        .hasSize(2)
        .allSatisfy(
            post -> {
              assertThat(post.headers().getFirst("Authorization")).isEqualTo("Bearer hush");
              Specification.check(post.json());
            });
    assertThat(List.of(start, end))
        .map(
            event ->
                event.getEventType()
                    + " "
                    + event.getJob().getNamespace()
                    + " "
                    + event.getJob().getName())
        .containsExactly("START dev m", "COMPLETE dev m");
    assertThat(end.getRun().getRunId()).isEqualTo(start.getRun().getRunId());
    assertThat(posts.get(1).json().at("/run/facets/sluice_run/counts/sales/rejected").asInt())
        .isOne();
    assertThat(end.getInputs())
        .map(input -> Path.of(input.getName()).getFileName().toString())
        .containsExactly("a.csv", "b.csv", "main.shop");
    OpenLineage.OutputDataset sale = end.getOutputs().get(0);
    assertThat(sale.getName()).isEqualTo("main.sale");
    assertThat(sale.getOutputFacets().getOutputStatistics().getRowCount()).isOne();
    assertThat(origins(sale, "amount")).containsExactly("a.csv Qty", "b.csv price");
    assertThat(origins(sale, "shop")).contains("main.shop name");
  }

  @Test
  void theStartOfAResumedRunIsNoAlert() {
    settings("alerts: {chat: {webhook: '%s'}}".formatted(receiver.url("/chat")));
    project.write("a.csv", "id,amount\n1,-1\n");
    project.mapping(
        "m",
        "steps: [{name: sales, source: {file: a.csv}, target: sale}, {name: b, sql: delete from mended}]");
    project.run("m");
    project.database().execute("create table mended (n int)");
    project.resume("m");
    project.stopWorkers();

    assertThat(receiver.at("/chat"))
        .map(post -> post.json().get("event").asText())
        .containsExactly("failed", "rejected");
  }

  @Test
  void aWrongAddressIsRefusedAndNotQuoted() {
    settings("alerts: {chat: {webhook: 'https://me:hush@chat.example.com/a b'}}");
    assertThatThrownBy(project::project)
        .hasMessageContainingAll("sluice.yaml:2", "'webhook' must be an address")
        .message()
        .doesNotContain("hush");
  }

  private List<String> toldAfter(int hours) {
    int before = receiver.at("/chat").size();
    try (Project later =
        Project.open(project.folder(), Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)))) {
      Dispatcher dispatcher = new Dispatcher(later);
      dispatcher.watch("dw");
      dispatcher.deliver("dw", false);
    }
    return receiver.at("/chat").stream()
        .skip(before)
        .map(post -> post.json().get("event").asText() + " " + post.json().get("mapping").asText())
        .toList();
  }

  private static List<String> origins(OpenLineage.OutputDataset dataset, String column) {
    return dataset
        .getFacets()
        .getColumnLineage()
        .getFields()
        .getAdditionalProperties()
        .get(column)
        .getInputFields()
        .stream()
        .map(field -> Path.of(field.getName()).getFileName() + " " + field.getField())
        .toList();
  }

  private static String signed(String body) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec("key".getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
    return HexFormat.of().formatHex(mac.doFinal(body.getBytes(StandardCharsets.UTF_8)));
  }

  private void settings(String more) {
    project.write(
        "sluice.yaml",
        "connections: {dw: %s}\n%s".formatted(project.database().connectionYaml(), more));
  }
}
