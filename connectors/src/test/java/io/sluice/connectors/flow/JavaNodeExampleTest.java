package io.sluice.connectors.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaNodeExampleTest {
  private static final Path EXAMPLE = Path.of("../examples/plugin");

  @Test
  void runsFromAJarInThePluginsFolder(@TempDir Path folder) throws IOException {
    String classes = folder.resolve("classes").toString();
    Path jar = Files.createDirectory(folder.resolve("plugins")).resolve("tags.jar");
    run(
        "javac",
        "-proc:none",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        classes,
        EXAMPLE.resolve("src/com/acme/SplitTags.java").toString());
    run("jar", "cf", jar.toString(), "-C", classes, ".");
    Files.copy(
        EXAMPLE.resolve("data/products.csv"),
        Files.createDirectory(folder.resolve("data")).resolve("products.csv"));
    String mapping = Files.readString(EXAMPLE.resolve("mappings/tags.yaml"));
    String flow = mapping.substring("flow:\n".length(), mapping.indexOf("steps:"));

    try (FlowBench bench = new FlowBench(TestDatabase.duckdb(), folder)) {
      assertThat(bench.start(flow).rows("tags"))
          .containsExactly("id|tag", "1|red", "1|blue", "3|green");
    }
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
