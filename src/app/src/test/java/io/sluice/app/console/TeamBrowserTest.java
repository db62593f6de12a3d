package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.ErrorStack;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A console with its own TLS, which people enter through a provider or with a password. */
@Slow
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TeamBrowserTest {
  private static final String SETTINGS =
      """
        ssl: {key-store: console.p12, key-store-password: %s}
        oidc:
          issuer: %s
          client_id: sluice
          client_secret: camomile
          scopes: [profile, teams]
          claim: realm.roles
          groups: {staff: {payroll: viewer}, personnel: {payroll: steward}}
      alerts: {team: {webhook: "%2$s/hook", on: aborted, mappings: [balances], no_success_for: 26h}}
      """;

  private Browser browser;
  private OpenIdProvider provider;
  private Shop shop;
  private String home;

  @BeforeAll
  void open(@TempDir Path folder) throws Exception {
    browser = new Browser(folder);
    provider = new OpenIdProvider();
    Intermediary.makeKeyStore(folder.resolve("console.p12"));
    shop = Payroll.shop(folder, SETTINGS.formatted(Intermediary.PASSWORD, provider.issuer));
    home = shop.server.url().replace("127.0.0.1", "localhost");
    shop.run("payroll");
  }

  @AfterAll
  void close() throws IOException {
    try (Shop served = shop;
        OpenIdProvider started = provider;
        Browser opened = browser) {
      assertThat(browser.scriptErrors()).isEmpty();
    }
  }

  @Test
  void theProvidersClaimDecidesWhatThePagesOffer() throws IOException {
    assertThat(home).startsWith("https://");
    browser.forgetCookies();
    browser.open(home);
    browser.press("Sign in with single sign-on");
    browser.sees("#provider-failed", "did not work");

    provider.openFor(home + "login/oauth2/code/sluice");
    signInAs("admin+visitors");
    browser.sees("#no-role", "no role");

    signInAs("admin+staff");
    browser.sees("#session", "admin");
    browser.sees(".title .role", "viewer");
    assertThat(browser.cookie().isSecure()).isTrue();
    browser.seesExactly(5, BrowserFixture.ROWS + ":has(td.cell.faulty)");
    assertThat(browser.texts("main").get(0))
        .contains("hidden", "high", "Export .csv")
        .doesNotContain("7391", "Bob", "Import", "Discard", "Replay", "Dry run");
    assertThat(browser.attribute(".grid textarea", "readonly")).isNotNull();

    signInAs("mia+staff+personnel");
    browser.sees(".title .role", "steward");
    assertThat(browser.texts("main").get(0))
        .contains("Bob", "Import", "Replay")
        .doesNotContain("7391", "Dry run");
    shop.ahead = Duration.ofHours(8);
    browser.click(".grid td.faulty[data-column=grade]");
    browser.keys("2", ENTER);
    browser.sees("#refusals", "Your login has expired");
    shop.ahead = Duration.ZERO;
    browser.press("Sign in again");
    browser.press("Sign in with single sign-on");
    browser.press("Save again");
    browser.sees("#progress", "All saved");
    browser.photograph("steward");
    assertThat(
            shop.project
                .database("dw")
                .read(
                    session ->
                        session.list(
                            "select edited_by from " + session.database().work("error_edits"),
                            row -> row.getString(1)))
                .toString())
        .isEqualTo("[mia]");
    browser.press("Replay");
    browser.sees(".facts", "mia");
    browser.sees(".title .badge", "warning");
    browser.press("Mappings");
    browser.sees("#backlog", "payroll");
    assertThat(browser.texts("main").get(0)).doesNotContain("notes", "sales");
  }

  @Test
  void theFirstPageSaysWhatNeedsAttention() throws Exception {
    shop.shell
        .write("notes.csv", "id,body\n1,too long\n2,fine\n3,far too long\n")
        .write("balances.csv", "account,euros\n1,5\n2,7\n3,9\n4,-1\n")
        .write(
            "mappings/nightly.yaml",
            "triggers: {schedule: '0 0 1 1 *'}\nsteps: [{name: count, sql: select 1}]");
    for (String mapping : List.of("nightly", "balances", "notes", "sales")) {
      shop.run(mapping);
    }
    shop.project
        .database("dw")
        .write(
            session -> {
              session.execute(
                  "update %s set started_at = started_at - interval '400 days', ended_at = ended_at - interval '400 days' where mapping in ('nightly', 'balances')"
                      .formatted(session.database().work("run_log")));
              ErrorStack notes = ErrorStack.find(session, "notes", "notes").orElseThrow();
              session.execute(
                  "update %s set stored_at = stored_at - interval '9 days' where file_line = 2"
                      .formatted(notes.sql(session)));
              notes.changed(session);
            });

    browser.forgetCookies();
    browser.open(home);
    browser.type("[name=username]", "admin");
    browser.type("[name=password]", "oolong", ENTER);
    browser.sees("#backlog", "notes");
    assertThat(browser.texts("#attention li").stream().map(text -> text.replace('\n', ' ')))
        .satisfiesExactly(
            item -> assertThat(item).startsWith("failed sales").contains("sales.csv"),
            item -> assertThat(item).startsWith("cannot run unfinished").contains("stpes"),
            item -> assertThat(item).startsWith("late balances A successful run was due"),
            item -> assertThat(item).startsWith("late nightly A run was due"));
    assertThat(browser.texts("#backlog tbody tr:first-child td"))
        .containsExactly("body type · notes", "2", "1", "–", "1", "–", "9 days ago");
    assertThat(browser.texts(".times a"))
        .hasSameSizeAs(browser.texts(".bars a"))
        .hasSizeGreaterThan(4);
    browser.photograph("first-page");
    browser.useDark(true);
    browser.photograph("first-page-dark");
    browser.useDarkPhone(true);
    assertThat(browser.scrollsSideways()).isFalse();
    browser.photograph("first-page-narrow");
    browser.useDarkPhone(false);
  }

  /** From the address of the payroll's rows, to which it then leads back. */
  private void signInAs(String account) {
    browser.forgetCookies();
    browser.open("about:blank");
    browser.open(home + "#/mappings/payroll/errors");
    browser.press("Sign in with single sign-on");
    browser.type("[name=account]", account, ENTER);
  }
}
