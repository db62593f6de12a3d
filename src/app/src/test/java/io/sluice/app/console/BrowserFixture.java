package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * One browser, signed in to one shop's console through a TLS proxy. Each test has its own mapping.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BrowserFixture {
  static final String ROWS = ".grid tbody tr";
  static final String STATUS = ".title .badge";

  Browser browser;
  Shop shop;
  Intermediary proxy;

  @BeforeAll
  void open(@TempDir Path folder) throws Exception {
    browser = new Browser(folder);
    shop = new Shop(folder);
    proxy = Intermediary.addingTls(shop.server.port(), folder);
    visit("");
    signIn("oolong");
    browser.sees("#session", "steward");
  }

  @AfterEach
  void noScriptFailed() {
    proxy.comeBack();
    shop.line.comeBack();
    assertThat(browser.scriptErrors()).isEmpty();
  }

  @AfterAll
  void close() throws IOException {
    try (Shop served = shop;
        Intermediary between = proxy) {
      if (browser != null) {
        browser.close();
      }
    }
  }

  String address(String page) {
    return "https://localhost:%d/#/%s".formatted(proxy.port(), page);
  }

  void visit(String page) {
    browser.open(address(page));
  }

  void signIn(String password) {
    browser.type("[name=username]", "steward");
    browser.type("[name=password]", password, ENTER);
  }

  static String cell(int row, String column) {
    return "[data-row='%d'] [data-column='%s']".formatted(row, column);
  }
}
