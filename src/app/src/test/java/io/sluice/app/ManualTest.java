package io.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.app.testing.Shell;
import io.sluice.bpmn.MappingCompiler;
import io.sluice.connectors.testing.WebServer;
import io.sluice.core.mapping.MappingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the product. */
class ManualTest {
  private static final Path ROOT = Path.of("../..");

  /** A fenced block, with the file that the sentence before it says to save it as. */
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?:Save this as\\s+`([^`]+)`:\\s+)?^```(\\w*)\\n(.*?)^```$");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");
  private static final Pattern MAPPING = Pattern.compile("(?m)^steps:");

  /** A run's id, its duration, and the console's port. */
  private static final Pattern VARYING =
      Pattern.compile("\\d{8}-\\d{6}-\\p{XDigit}{8}|after [\\d.]+ s|127\\.0\\.0\\.1:\\d+");

  @TempDir Path folder;

  /**
   * A block of text is the alert that was last sent. The one for a shell serves, and never ends.
   */
  @Test
  void theTutorialsCommandsGiveWhatItShows() throws IOException {
    Shell shell = new Shell(folder);
    int compared = 0;
    try (WebServer hooks = new WebServer()) {
      hooks.on("/team", WebServer.status(200, ""));
      for (MatchResult block : blocks(ROOT.resolve("docs/tutorial.md"))) {
        String text = block.group(3).replace("https://hooks.example.com", hooks.url());
        if (block.group(1) != null) {
          shell.write(block.group(1), text);
        } else if (block.group(2).equals("text")) {
          List<WebServer.Request> sent = hooks.takeRequests();
          String alert =
              new ObjectMapper().readTree(sent.get(sent.size() - 1).body()).get("text").asText();
          assertThat(steady(alert)).isEqualTo(steady(text.strip()));
        } else if (!text.equals("sluice serve\n")) {
          assertThat(block.group(2)).isEqualTo("console");
          compared += type(shell, text);
        }
      }
    }
    assertThat(compared).isGreaterThan(2);
  }

  /** The examples' tables do not exist, so this checks every rule that needs no database. */
  @TestFactory
  List<DynamicTest> everyExampleMappingIsValid() throws IOException {
    List<DynamicTest> examples = new ArrayList<>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      for (Path page :
          Stream.concat(top, docs)
              .filter(file -> file.toString().endsWith(".md"))
              .sorted()
              .toList()) {
        for (MatchResult block : blocks(page)) {
          if (block.group(2).equals("yaml") && MAPPING.matcher(block.group(3)).find()) {
            examples.add(
                dynamicTest(
                    page.getFileName() + " at character " + block.start(),
                    () ->
                        MappingCompiler.compile(
                            MappingReader.read("example", withTablesListed(block.group(3))))));
          }
        }
      }
    }
    assertThat(examples).hasSizeGreaterThan(3);
    return examples;
  }

  /** A list stands in for the tables that a database would give. */
  private static String withTablesListed(String mapping) {
    String listed = mapping.replaceAll("each: \\{tables:.*", "each: [orders]");
    return listed.equals(mapping) ? mapping : listed.replace("{each.table}", "{each}");
  }

  /** Returns how many of the commands have their output shown. */
  private static int type(Shell shell, String transcript) {
    int compared = 0;
    for (String exchange : transcript.split("(?m)^\\$ sluice ", -1)) {
      if (!exchange.isEmpty()) {
        String[] commandAndOutput = exchange.split("\n", 2);
        Shell.Result result = shell.sluice(words(commandAndOutput[0]));
        assertThat(result.status()).as("%s: %s", commandAndOutput[0], result).isZero();
        if (!commandAndOutput[1].isEmpty()) {
          assertThat(steady(result.out())).isEqualTo(steady(commandAndOutput[1]));
          compared++;
        }
      }
    }
    return compared;
  }

  private static List<MatchResult> blocks(Path page) throws IOException {
    return BLOCK.matcher(Files.readString(page)).results().toList();
  }

  private static String[] words(String command) {
    return WORD.matcher(command)
        .results()
        .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
        .toArray(String[]::new);
  }

  /** Without what differs from run to run. */
  private static String steady(String output) {
    return VARYING.matcher(output).replaceAll("…");
  }
}
