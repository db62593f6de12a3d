package io.sluice.app.console;

import static io.sluice.app.testing.SeededStacks.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.SeededStacks;
import io.sluice.app.testing.Shell;
import io.sluice.app.web.WebServer;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** The API of a console with a login. Each test has rows of its own. */
class ConsoleApiTest {
  private static final String ERRORS = "/api/mappings/m/errors";

  private static SeededStacks stacks;
  private static Project project;
  private static WebServer server;
  private static Api first;
  private static Api second;

  @BeforeAll
  static void serve(@TempDir Path folder) throws IOException {
    stacks = new SeededStacks("postgresql", folder);
    stacks
        .shell()
        .write(
            "sluice.yaml",
            Files.readString(folder.resolve("sluice.yaml"))
                + "\nconsole: {hosts: [Sluice.example], users: {first: '%s', second: '%s'}}"
                    .formatted(BCrypt.hashpw("one", BCrypt.gensalt(4)), "two"));
    project = Project.open(folder);
    server = WebServer.start("127.0.0.1", 0, List.of(project));
    first = Api.signedIn(server.port(), "first:one");
    second = Api.signedIn(server.port(), "second:two");
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
      project.close();
      stacks.close();
    }
  }

  @Test
  void theSecondOfTwoPeopleWhoEditOneRowIsRefused() {
    stacks.reject("s", 1, row("qty", "two"), "qty");
    long revision = first.get(ERRORS).json().get("revision").longValue();

    assertThat(second.post(ERRORS + "/fix", "{'rows': {'1': 1}, 'values': {'qty': '2'}}").status())
        .isEqualTo(200);

    assertThat(first.post(ERRORS + "/fix", "{'rows': {'1': 1}, 'values': {'qty': '3'}}").refusal())
        .startsWith("409 Row 1 has changed");
    assertThat(
            first
                .post(ERRORS + "/discard", "{'filter': {}, 'revision': %d}".formatted(revision))
                .status())
        .isEqualTo(409);
    JsonNode story = first.get(ERRORS + "/1").json();
    assertThat(story.at("/row/qty").asText()).isEqualTo("2");
    assertThat(story.get("edits").findValuesAsText("by")).containsExactly("second");
  }

  @Test
  void pagesByIdAndRegroupsAfterAnEdit() {
    for (long id = 11; id <= 13; id++) {
      stacks.reject("t", id, row("town", "Bonn, DE"), "town");
    }
    stacks.change("t", "batch = 1", "true");
    String filtered = ERRORS + "?limit=2&where=town%3DBonn,%20DE";

    JsonNode page = first.get(filtered).json();
    JsonNode last = first.get(filtered + "&after=" + page.get("next").textValue()).json();

    assertThat(page.findValuesAsText("id")).containsExactly("11", "12");
    assertThat(last.findValuesAsText("id")).containsExactly("13");
    assertThat(last.get("next").isNull()).isTrue();
    assertThat(first.get(ERRORS + "/summary").body()).contains("\"check\":\"town\",\"rows\":3");
    first.post(
        ERRORS + "/discard",
        "{'filter': {'check': 'town'}, 'revision': %s}".formatted(page.get("revision")));
    assertThat(first.get(ERRORS + "/summary").body()).doesNotContain("town");
  }

  @Test
  void aCountGuardsItsOwnRowsAndItsEditIsTakenBackWhole() {
    stacks.reject("s", 41, row("size", "XXL"), "size");
    stacks.reject("s", 42, row("size", "XXL"), "size");
    stacks.reject("s", 43, row("size", "S"), "colour");
    for (String filter : List.of("check=size", "where=size%3DXXL")) {
      assertThat(first.get(ERRORS + "/count?" + filter).json().get("rows").intValue()).isEqualTo(2);
    }
    String seen = first.get(ERRORS + "/count?check=size").json().get("seen").asText();
    String request =
        "{'filter': {'check': 'size'}, 'seen': '%s', 'values': {'size': 'L'}}".formatted(seen);
    second.post(ERRORS + "/fix", "{'rows': {'43': 1}, 'cells': {'43': {'size': 'M'}}}");

    String undo = "{'edit': %s}".formatted(first.post(ERRORS + "/fix", request).json().get("edit"));
    assertThat(first.post(ERRORS + "/fix", request).refusal())
        .startsWith("409 These rows have changed");
    second.post(ERRORS + "/discard", "{'rows': {'42': 2}}");
    assertThat(first.post(ERRORS + "/undo", undo).refusal()).startsWith("409 A row of this edit");
    assertThat(first.get(ERRORS + "/41").json().at("/before/size").asText()).isEqualTo("XXL");
    assertThat(second.post(ERRORS + "/undo", "{'rows': {'42': 2}}").status()).isEqualTo(409);
    second.post(ERRORS + "/undo", "{'rows': {'42': 3}}");
    assertThat(first.post(ERRORS + "/undo", undo).json().get("undone").intValue()).isEqualTo(2);
    assertThat(first.get(ERRORS + "?check=size").json().findValuesAsText("size"))
        .containsExactly("XXL", "XXL");
  }

  @Test
  void anExportComesBackOnce() {
    stacks.reject("s", 21, row("land", "Germany"), "land");
    String sheet =
        first.get(ERRORS + "/export?format=csv&check=land").body().replace("Germany", "DE");
    String path = ERRORS + "/import?name=mine.csv";

    assertThat(first.post(path, "application/octet-stream", sheet).json().get("fixed").intValue())
        .isEqualTo(1);
    assertThat(first.post(path, "application/octet-stream", sheet).refusal())
        .startsWith("409 mine.csv is stale");
  }

  @Test
  void aListWaitsOnlyOnceForADatabaseThatIsDown() {
    Outages outages = new Outages(stacks.project());
    AtomicInteger tries = new AtomicInteger();
    Function<Mapping, Object> read =
        mapping -> {
          tries.incrementAndGet();
          throw new SluiceException(SluiceException.Kind.TRANSIENT, "down", null);
        };

    assertThatThrownBy(() -> outages.read("m", read)).hasMessage("down");
    assertThatThrownBy(() -> outages.read("m", read)).hasMessage("down");
    assertThat(tries).hasValue(1);
  }

  @Test
  void badRequestsAreRefusedByName() {
    assertThat(first.get("/api/mappings/n/errors").refusal()).startsWith("400").contains("n.yaml");
    assertThat(first.get(ERRORS + "?chek=qty").refusal()).startsWith("400").contains("'check'");
    assertThat(first.get(ERRORS + "?limit=100000").refusal()).startsWith("400 'limit'");
    assertThat(first.get(ERRORS + "?after=x").refusal()).startsWith("400").contains("'after'");
    assertThat(first.get("/api/runs/none").refusal()).startsWith("400").contains("'none'");
    assertThat(first.get("/api/nothing").status()).isEqualTo(404);
    assertThat(first.post(ERRORS + "/discard", "{}").refusal())
        .startsWith("400 Give either 'rows'");
    assertThat(
            first.post(ERRORS + "/discard", "{'filter': {'chek': 'a'}, 'revision': 1}").refusal())
        .startsWith("400")
        .contains("'chek'");
    assertThat(first.post(ERRORS + "/fix", "{'rows':").refusal()).startsWith("400");
  }

  @Test
  void nothingButTheLoginPageIsShownWithoutALogin() {
    Api stranger = new Api(server.port());

    assertThat(stranger.get(ERRORS).status()).isEqualTo(401);
    assertThat(Api.signedIn(server.port(), "first:two").get(ERRORS).status()).isEqualTo(401);
    assertThat(stranger.get("/").headers().get("location"))
        .singleElement()
        .asString()
        .endsWith("/login.html");
    assertThat(stranger.get("/login.html").headers().get("content-security-policy"))
        .singleElement()
        .asString()
        .contains("script-src 'self';");
  }

  @Test
  void requestsFromOtherSitesAreRefusedEvenWithALogin() {
    stacks.reject("s", 31, row("code", "x"), "code");
    String discard = "{'rows': {'31': 1}}";

    for (Api foreign :
        List.of(
            first.with("Origin", "http://other.example"),
            first.with("Origin", "null"),
            first.with("Sec-Fetch-Site", "cross-site"),
            first.with("Sec-Fetch-Site", "same-site"))) {
      assertThat(foreign.post(ERRORS + "/discard", discard).status()).isEqualTo(403);
      assertThat(foreign.get(ERRORS).status()).isEqualTo(403);
      assertThat(foreign.get("/").status()).isEqualTo(200);
    }
    assertThat(
            first
                .with("Origin", "http://127.0.0.1:" + server.port())
                .post(ERRORS + "/discard", discard)
                .status())
        .isEqualTo(200);
  }

  @Test
  void onlyItsOwnHostNamesAreAnswered() throws IOException {
    assertThat(answerTo("other.example")).startsWith("HTTP/1.1 403").contains("console.hosts");
    assertThat(answerTo("localhost.other.example")).startsWith("HTTP/1.1 403");
    assertThat(answerTo("other.example\r\nX-Forwarded-Host: localhost")).startsWith("HTTP/1.1 403");
    assertThat(answerTo("localhost:1234")).startsWith("HTTP/1.1 200");
    assertThat(answerTo("sluice.EXAMPLE")).startsWith("HTTP/1.1 200");
  }

  @Test
  void anotherAddressNeedsALogin(@TempDir Path folder) {
    new Shell(folder).write("sluice.yaml", "connections: {}");
    try (Project open = Project.open(folder)) {
      assertThatThrownBy(() -> WebServer.start("0.0.0.0", 0, List.of(open)).close())
          .isInstanceOf(SluiceException.class)
          .hasMessageContaining("needs a login");
    }
  }

  /** The JDK's client will not send a Host of our choosing. */
  private static String answerTo(String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket
          .getOutputStream()
          .write(
              "GET /login.html HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n"
                  .formatted(host)
                  .getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
