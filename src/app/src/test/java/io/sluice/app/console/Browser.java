package io.sluice.app.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.WebDriverWait;

/** The machine's own Chromium, without a window. Everything waits until the page allows it. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("sluice.patience", 30));
  private static final Duration PAUSE = Duration.ofMillis(40);

  private final ChromeDriver driver;
  private final Path downloads;

  /** Skips the test where there is no Chromium, except in CI. Nothing is ever downloaded. */
  Browser(Path downloads) {
    this.downloads = downloads;
    Optional<File> chromium = onPath("chromium");
    Optional<File> chromedriver = onPath("chromedriver");
    if (chromium.isEmpty() || chromedriver.isEmpty()) {
      String missing = "The browser tests need Debian's chromium and chromium-driver";
      assumeTrue(System.getenv("CI") != null, missing);
      throw new AssertionError(missing);
    }
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.get())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--lang=en-GB",
                "--window-size=1360,1000");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setAcceptInsecureCerts(true);
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloads.toString()));
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.SEVERE.getName()));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.get()).build(),
            options);
  }

  void open(String url) {
    driver.get(url);
  }

  /** Clicks the button or link with this text, in the dialog if one is open. */
  void press(String text) {
    String scope = "(//dialog | //body[not(dialog)])";
    click(
        By.xpath(scope + "//*[self::a or self::button][normalize-space() = '%s']".formatted(text)));
  }

  void click(String selector) {
    click(By.cssSelector(selector));
  }

  /** Types wherever the keyboard's focus is. */
  void keys(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void chord(Keys held, CharSequence... keys) {
    new Actions(driver).keyDown(held).sendKeys(keys).keyUp(held).perform();
  }

  /** Puts text on the clipboard, as another program would. */
  void copyElsewhere(String text) {
    driver.executeScript("return navigator.clipboard.writeText(arguments[0])", text);
  }

  Path downloaded(String name) {
    await("the download " + name, () -> Files.exists(downloads.resolve(name)));
    return downloads.resolve(name);
  }

  String address() {
    return driver.getCurrentUrl();
  }

  Cookie cookie() {
    return driver.manage().getCookies().iterator().next();
  }

  void forgetCookies() {
    driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
  }

  Object script(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** Whether an element's middle is on the screen, with nothing above it. */
  boolean isInView(String selector) {
    return (Boolean)
        script(
            """
        const element = document.querySelector(arguments[0]);
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));""",
            selector);
  }

  boolean scrollsSideways() {
    return (Boolean)
        script(
            "return document.documentElement.scrollWidth > document.documentElement.clientWidth");
  }

  void useDark(boolean dark) {
    Map<String, String> scheme =
        Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light");
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
  }

  void useDarkPhone(boolean phone) {
    useDark(phone);
    if (phone) {
      driver.executeCdpCommand(
          "Emulation.setDeviceMetricsOverride",
          Map.of("width", 390, "height", 1100, "deviceScaleFactor", 1, "mobile", false));
    } else {
      driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  void type(String selector, CharSequence... keys) {
    await("a place to type: " + selector, () -> driver.findElement(By.cssSelector(selector)))
        .sendKeys(keys);
  }

  /** Waits until one of the elements has this text in it. */
  void sees(String selector, String text) {
    await(
        "'%s' in %s".formatted(text, selector),
        () -> texts(selector).stream().anyMatch(shown -> shown.contains(text)));
  }

  void seesNoLonger(String selector, String text) {
    await("a change in " + selector, () -> !texts(selector).contains(text));
  }

  void seesExactly(int count, String selector) {
    await(
        count + " of " + selector,
        () -> driver.findElements(By.cssSelector(selector)).size() == count);
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  String attribute(String selector, String name) {
    return driver.findElement(By.cssSelector(selector)).getDomAttribute(name);
  }

  /** Script errors and breaches of the content policy since the last call. */
  List<String> scriptErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*/api/.* status of (4\\d\\d|503).*"))
        .toList();
  }

  /** Saves a picture in {@code target/screenshots}. */
  void photograph(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }

  private void click(By target) {
    await(
        target.toString(),
        () -> {
          driver.findElement(target).click();
          return true;
        });
  }

  private <T> T await(String what, Supplier<T> condition) {
    return new WebDriverWait(driver, PATIENCE, PAUSE)
        .ignoring(StaleElementReferenceException.class)
        .withMessage(() -> what + ", on a page that reads:\n" + texts("body"))
        .until(unused -> condition.get());
  }

  private static Optional<File> onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }
}
