package io.sluice.app.starter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.mapping.MappingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class StarterTest {
  @TempDir Path folder;

  @Test
  void initWritesAProjectWithTemplatesAndSchemasAndOverwritesNothing() {
    Shell shell = new Shell(folder).write("p/.gitignore", "mine");
    assertThat(shell.sluice("init", "p", "--json").json().get("kept"))
        .hasToString("[\".gitignore\"]");
    Path project = folder.resolve("p");
    assertThat(project.resolve(".gitignore")).hasContent("mine");
    assertThat(project.resolve(".camunda/element-templates")).isDirectoryContaining("glob:**.json");
    assertThat(project.resolve("sluice.yaml"))
        .content()
        .contains("$schema=schemas/project.schema.json");
    assertThat(project.resolve("schemas/project.schema.json")).isNotEmptyFile();
    assertThat(
            MappingReader.read("sample", Starter.text("empty/mappings/example.yaml.sample"))
                .steps())
        .hasSize(1);
    assertThat(shell.sluice("validate", "--project", "p").status()).isZero();
    assertThat(shell.sluice("--project", "p", "init", "--json").json().get("created")).isEmpty();
  }

  @Test
  void theDemoTellsItsStoryTwiceAndKeepsTheUsersEdits() {
    Shell shell = new Shell(folder);
    Shell.Result first = shell.sluice("demo");
    assertThat(first.status()).as(first.toString()).isZero();
    assertThat(first.out()).contains("lookup", "recycled", "sluice serve");

    shell.write("sluice-demo/mappings/sales.yaml", "edited").write("sluice-demo/notes.txt", "mine");
    JsonNode runs = shell.sluice("demo", "--json").json().get("runs");
    List<String> sales = new ArrayList<>();
    for (JsonNode run : runs) {
      JsonNode step = run.at("/steps/0");
      if (run.get("mapping").asText().equals("sales")) {
        sales.add(
            Stream.of("read", "recycled", "inserted", "updated", "unchanged", "rejected")
                .map(count -> step.get(count).asText())
                .collect(Collectors.joining(" ")));
      }
    }
    assertThat(sales).containsExactly("10 0 6 0 0 4", "5 4 8 0 0 1", "5 1 0 1 4 1");
    assertThat(folder.resolve("sluice-demo/earlier/1/mappings/sales.yaml")).hasContent("edited");
    assertThat(folder.resolve("sluice-demo/notes.txt")).hasContent("mine");

    JsonNode dry =
        shell.sluice("replay", "sales", "--dry-run", "--project", "sluice-demo", "--json").json();
    assertThat(dry.at("/steps/0/recycled").intValue()).as(dry.toString()).isOne();
    assertThat(dry.get("bad_rows").findValuesAsText("state")).containsExactly("traced");
  }

  @Test
  void theDemoLeavesAnotherFolderAlone() throws IOException {
    Shell.Result result = new Shell(folder).write("sluice.yaml", "mine").sluice("demo", ".");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("sluice demo DIR");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).singleElement().satisfies(file -> assertThat(file).hasContent("mine"));
    }
  }
}
