package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import io.sluice.app.testing.Shell;
import io.sluice.app.web.WebServer;
import io.sluice.core.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.crypto.bcrypt.BCrypt;
import org.springframework.security.web.authentication.WebAuthenticationDetails;

class ConsoleAccessTest {
  private static final String FORM = "application/x-www-form-urlencoded";

  @TempDir Path folder;

  @Test
  void withoutALoginOnlyTheTokenAdmits() throws IOException {
    new Shell(folder).write("sluice.yaml", "connections: {}");
    try (Project project = Project.open(folder);
        WebServer server = WebServer.start("127.0.0.1", 0, List.of(project))) {
      String token = Files.readString(folder.resolve(".sluice/token")).strip();
      Api stranger = new Api(server.port());

      assertThat(stranger.get("/api/mappings").refusal())
          .startsWith("401")
          .contains(".sluice/token");
      assertThat(stranger.with("Authorization", "Bearer guess").get("/api/mappings").status())
          .isEqualTo(401);
      assertThat(header(stranger.get("/?token=guess"), "location")).endsWith("/token.html");
      assertThat(stranger.get("/token.html").status()).isEqualTo(200);

      for (Api owner :
          List.of(
              stranger.with("Authorization", "Bearer " + token),
              Api.signedIn(server.port(), "anyone:" + token),
              stranger.with("Cookie", session(stranger.get("/?token=" + token))),
              stranger.with(
                  "Cookie", session(stranger.post("/login", FORM, "password=" + token))))) {
        assertThat(owner.get("/api/session").json().get("user").asText())
            .isEqualTo(System.getProperty("user.name"));
      }
    }
  }

  @Test
  void aNameThatKeepsFailingIsRefusedEvenWithItsPassword() {
    String hash = BCrypt.hashpw("right", BCrypt.gensalt(4));
    new Shell(folder)
        .write(
            "sluice.yaml",
            "connections: {}\nconsole: {users: {first: '%1$s', second: '%1$s'}}".formatted(hash));
    try (Project project = Project.open(folder);
        WebServer server = WebServer.start("127.0.0.1", 0, List.of(project))) {
      for (int tries = 0; tries < 5; tries++) {
        assertThat(Api.signedIn(server.port(), "FIRST:" + tries).get("/api/session").status())
            .isEqualTo(401);
      }

      Api.Answer refused = Api.signedIn(server.port(), "first:right").get("/api/session");
      assertThat(refused.refusal()).startsWith("429 Too many failed logins");
      assertThat(header(refused, "retry-after")).isEqualTo("300");
      assertThat(
              header(
                  new Api(server.port()).post("/login", FORM, "username=first&password=right"),
                  "location"))
          .endsWith("/login.html#paused");
      assertThat(Api.signedIn(server.port(), "second:right").get("/api/session").status())
          .isEqualTo(200);
    }
  }

  @Test
  void anAddressThatTriesManyNamesIsPausedAndLaterAdmitted() {
    AtomicLong now = new AtomicLong();
    LoginLimit limit =
        new LoginLimit(
            new TokenAccess("right"),
            new Ticker() {
              @Override
              public long read() {
                return now.get();
              }
            });
    for (int name = 0; name < 50; name++) {
      Authentication wrong = attempt("name" + name, "wrong", "192.0.2.1");
      assertThatThrownBy(() -> limit.authenticate(wrong))
          .isInstanceOf(BadCredentialsException.class);
    }

    assertThatThrownBy(() -> limit.authenticate(attempt("other", "right", "192.0.2.1")))
        .isInstanceOf(LockedException.class);
    assertThat(limit.authenticate(attempt("other", "right", "192.0.2.2")).isAuthenticated())
        .isTrue();
    now.addAndGet(LoginLimit.PAUSE.toNanos());
    assertThat(limit.authenticate(attempt("other", "right", "192.0.2.1")).isAuthenticated())
        .isTrue();
  }

  @Test
  void settingsThatWouldProtectNothingAreRefused() {
    Map.of(
            "{hidden: {m: {viewer: pay}}}", "hides nothing from whoever has the token",
            "{users: {a: b}, hidden: {m: {operator: pay}}}", "Unknown key 'operator'",
            "{users: {a: {password: b}}}", "'role' is missing",
            "{users: {a: {password: b, role: {m: admin}}}}", "cannot be 'admin'",
            "{oidc: {issuer: 'http://login.example', client_id: c, groups: {}}}",
                "starts with https://")
        .forEach(
            (console, message) -> {
              new Shell(folder).write("sluice.yaml", "connections: {}\nconsole: " + console);
              assertThatThrownBy(() -> Project.open(folder)).hasMessageContaining(message);
            });
    Map.of(
            "{users: {a: b}, hidden: {pyaroll: {viewer: pay}}}", "names the mapping 'pyaroll'",
            "{users: {a: {password: b, role: {pyaroll: viewer, '*': operator}}}}",
                "names the mapping 'pyaroll'",
            "{ssl: {certifcate: a.pem}}", "Spring Boot has no server.ssl.certifcate",
            "{ssl: {certificate: a.pem, certificate-private-key: b.pem}}",
                "console.ssl cannot be used")
        .forEach(
            (console, message) -> {
              new Shell(folder).write("sluice.yaml", "connections: {}\nconsole: " + console);
              try (Project project = Project.open(folder)) {
                assertThatThrownBy(() -> WebServer.start("127.0.0.1", 0, List.of(project)))
                    .hasMessageContaining(message);
              }
            });
  }

  private static Authentication attempt(String name, String password, String address) {
    UsernamePasswordAuthenticationToken attempt =
        UsernamePasswordAuthenticationToken.unauthenticated(name, password);
    attempt.setDetails(new WebAuthenticationDetails(address, null));
    return attempt;
  }

  private static String session(Api.Answer answer) {
    List<String> cookies = answer.headers().get("set-cookie");
    return cookies.get(cookies.size() - 1).replaceFirst(";.*", "");
  }

  private static String header(Api.Answer answer, String name) {
    return answer.headers().get(name).get(0);
  }
}
