package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.app.testing.SeededStacks;
import io.sluice.app.testing.Shell;
import io.sluice.app.web.WebServer;
import io.sluice.engine.AccessToken;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Times the error stack with a thousand and a million open rows. {@code -Ddatabases=duckdb} chooses
 * among the databases. docs/console.md has the command and the figures.
 */
class ErrorStackBenchmark {
  private static final String ERRORS = "/api/mappings/m/errors";
  private static final int FEW = 1_000;
  private static final int MANY = 1_000_000;
  private static final int MOST_ROUNDS = 41;

  @TempDir Path folder;

  static Stream<String> databases() {
    return Arrays.stream(System.getProperty("databases", "duckdb,postgresql,mariadb").split(","));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void pages(String product) {
    // The larger goes first, so that a warmer JVM cannot flatter it.
    Map<String, Double> many = timePages(product, MANY);
    Map<String, Double> few = timePages(product, FEW);
    few.forEach(
        (page, millis) ->
            System.out.printf(
                Locale.ROOT,
                "%-10s %-22s %8.1f ms %8.1f ms %6.1fx%n",
                product,
                page,
                millis,
                many.get(page),
                many.get(page) / millis));
  }

  @ParameterizedTest
  @MethodSource("databases")
  void bulkEdits(String product) throws IOException {
    try (SeededStacks stacks = new SeededStacks(product, folder)) {
      stacks.rejectMany(MANY);
      timeCommand(product, stacks, "errors export m e.xlsx");
      timeCommand(product, stacks, "errors export m e.csv");
      try (Stream<String> lines = Files.lines(folder.resolve("e.csv"));
          PrintWriter edited = new PrintWriter(Files.newBufferedWriter(folder.resolve("f.csv")))) {
        lines.forEach(line -> edited.println(line.replace(",two,", ",2,")));
      }
      timeCommand(product, stacks, "errors import m f.csv");
      timeCommand(product, stacks, "errors fix m --where qty=2 qty=3");
    }
  }

  private static void timeCommand(String product, SeededStacks stacks, String words) {
    long start = System.nanoTime();
    Shell.Result result = stacks.shell().sluice(words.split(" "));
    assertThat(result.out()).as(result.toString()).contains("1,000,000 rows");
    System.out.printf(
        Locale.ROOT, "%-10s %-34s %6.1f s%n", product, words, (System.nanoTime() - start) / 1e9);
  }

  private Map<String, Double> timePages(String product, int rows) {
    try (SeededStacks stacks = new SeededStacks(product, folder.resolve("rows-" + rows))) {
      stacks.rejectMany(rows);
      try (WebServer server = WebServer.start("127.0.0.1", 0, List.of(stacks.project()))) {
        Api api =
            Api.signedIn(
                server.port(),
                ":" + AccessToken.of(stacks.project().folder().path().resolve(".sluice")));
        Map<String, String> pages = new LinkedHashMap<>();
        pages.put("first page", "");
        pages.put("middle page", "?after=" + rows / 2);
        pages.put("last page", "?after=" + (rows - 50));
        pages.put("a common reason", "?kind=type&check=qty");
        pages.put("a rare reason", "?kind=type&check=rare");
        pages.put("one value", "?where=id%3D777");
        for (int round = 0; round < 200; round++) {
          load(api, "");
        }
        Map<String, Double> millis = new LinkedHashMap<>();
        pages.forEach((name, query) -> millis.put(name, median(() -> {}, () -> load(api, query))));
        millis.put(
            "first page after a run",
            median(() -> stacks.change("s", "batch = batch + 1", "id = 1"), () -> load(api, "")));
        AtomicInteger id = new AtomicInteger();
        Runnable fix =
            () ->
                assertThat(
                        api.post(
                                ERRORS + "/fix",
                                "{'rows': {'%d': 1}, 'values': {'qty': '2'}}"
                                    .formatted(id.incrementAndGet()))
                            .status())
                    .isEqualTo(200);
        millis.put("first page after a fix", median(fix, () -> load(api, "")));
        millis.put("the fix itself", median(() -> {}, fix));
        return millis;
      }
    }
  }

  /** What the page asks for: its rows, and the counts by reason. */
  private static void load(Api api, String query) {
    assertThat(api.get(ERRORS + query).body()).contains("\"id\"");
    assertThat(api.get(ERRORS + "/summary").body()).contains("rare");
  }

  /** Takes three rounds at least, and more for as long as they are quick. */
  private static double median(Runnable before, Runnable work) {
    List<Double> millis = new ArrayList<>();
    long end = System.nanoTime() + Duration.ofSeconds(1).toNanos();
    while (millis.size() < 3 || (millis.size() < MOST_ROUNDS && System.nanoTime() < end)) {
      before.run();
      long start = System.nanoTime();
      work.run();
      millis.add((System.nanoTime() - start) / 1e6);
    }
    Collections.sort(millis);
    return millis.get(millis.size() / 2);
  }
}
