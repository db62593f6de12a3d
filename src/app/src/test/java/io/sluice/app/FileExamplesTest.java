package io.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the READMEs of {@code examples/landing} and {@code examples/export}. */
class FileExamplesTest {
  @TempDir Path folder;

  @Test
  void eachFileOfTheLandingFolderLoadsWhenItHasItsMarker() throws IOException {
    Shell shell = copyOf("landing");
    JsonNode monday = succeed(shell, "run", "sales");
    assertThat(monday.findValuesAsText("rejected")).contains("1");
    assertThat(folder.resolve("loaded").resolve(monday.path("run").asText()))
        .isDirectoryRecursivelyContaining("glob:**/monday.csv");
    assertThat(folder.resolve("in"))
        .isDirectoryContaining("glob:**/tuesday.csv")
        .isDirectoryNotContaining("glob:**/monday*");

    shell.write("in/tuesday.csv.done", "");
    assertThat(succeed(shell, "run", "sales").findValuesAsText("inserted")).contains("1");
    assertThat(folder.resolve("in")).isEmptyDirectory();
  }

  @Test
  void theExportedListHasTheRowThatWasFixed() throws IOException {
    Shell shell = copyOf("export");
    String run = succeed(shell, "run", "prices").path("run").asText();
    assertThat(folder.resolve("out/prices.xml"))
        .content()
        .contains("47.60", "3.69")
        .doesNotContain("Crate");
    assertThat(folder.resolve("out/products-" + run + ".parquet")).isNotEmptyFile();

    String id = succeed(shell, "errors", "list", "prices").get(0).path("id").asText();
    succeed(shell, "errors", "fix", "prices", id, "net=12");
    succeed(shell, "run", "prices");
    assertThat(folder.resolve("out/prices.xml"))
        .content()
        .contains("47.60", "3.69")
        .containsOnlyOnce("14.28");
  }

  private Shell copyOf(String example) throws IOException {
    Shell shell = new Shell(folder);
    Files.deleteIfExists(folder.resolve("sluice.yaml"));
    PathUtils.copyDirectory(Path.of("../../examples", example), folder);
    return shell;
  }

  private static JsonNode succeed(Shell shell, String... words) {
    Shell.Result result =
        shell.sluice(Stream.concat(Stream.of(words), Stream.of("--json")).toArray(String[]::new));
    assertThat(result.status()).as("%s", result).isZero();
    return result.json();
  }
}
