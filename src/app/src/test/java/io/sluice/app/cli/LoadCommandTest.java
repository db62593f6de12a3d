package io.sluice.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LoadCommandTest {
  @TempDir Path folder;

  @Test
  void inferAndARefusedLoadLeaveAFolderAsItWas() throws IOException {
    Shell shell =
        new Shell(folder).write("a.csv", "Order No,qty\n1,5\n2,5\n3,-\n").write("empty.csv", "");

    assertThat(shell.sluice("infer", "a.csv").out())
        .contains(
            "Likely keys: order_no",
            "integer, but for 1 row",
            "\"order_no\" BIGINT",
            "file: a.csv",
            "create: true");
    assertThat(shell.sluice("load", "empty.csv", "t").status()).isEqualTo(2);
    Shell.Result reserved = shell.sluice("load", "a.csv", "order");
    assertThat(reserved.status()).isEqualTo(2);
    assertThat(reserved.err()).startsWith("'order' is a reserved word");

    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .containsExactlyInAnyOrder(folder.resolve("a.csv"), folder.resolve("empty.csv"));
    }
  }

  @Test
  @Slow
  void loadMakesAProjectAndThenUsesItsMapping() {
    Shell shell =
        new Shell(folder)
            .write("a.csv", "Order No,qty\n1,5\n")
            .write("b c.csv", "Order No,qty,note\n1,6,x\n");

    assertThat(
            shell
                .sluice("load", "a.csv", "orders", "--key", "order_no", "--json")
                .json()
                .at("/steps/0/inserted")
                .asInt())
        .isEqualTo(1);
    assertThat(
            shell
                .sluice("load", "b c.csv", "orders", "--json")
                .json()
                .at("/steps/0/updated")
                .asInt())
        .isEqualTo(1);
    assertThat(shell.sluice("load", "a.csv", "orders", "--key", "qty").status()).isEqualTo(2);
    assertThat(folder.resolve("mappings/orders.yaml")).content().contains("file: \"b c.csv\"");
  }

  @Test
  @Slow
  void aLoadThatFailsLeavesNothingToResume() {
    Shell.Result result = new Shell(folder).write("a.csv", "id\n").sluice("load", "a.csv", "t");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out() + result.err()).contains("--option").doesNotContain("resume");
    assertThat(folder.toFile().list()).containsExactly("a.csv");
  }

  @Test
  @Slow
  void theExampleCopiesADatabase() throws IOException {
    Path example = Path.of("../../examples/copy-database");
    Shell shell = new Shell(folder);
    for (String file : List.of("sluice.yaml", "mappings/shop.yaml", "mappings/copy.yaml")) {
      shell.write(file, Files.readString(example.resolve(file)));
    }

    assertThat(shell.sluice("run", "shop").status()).isZero();
    assertThat(
            shell.sluice("run", "copy", "--json").json().get("steps").findValuesAsText("inserted"))
        .containsExactly("2", "3", "2", "3");
  }
}
