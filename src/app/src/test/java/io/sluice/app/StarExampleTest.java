package io.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.Shell;
import io.sluice.core.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code examples/star/README.md}, and then checks the tables that it has built. */
class StarExampleTest {
  private static final Path EXAMPLE = Path.of("../../examples/star");

  @TempDir Path folder;

  @Test
  void aLateChangeMovesASaleAndAnUndoMovesItBack() throws IOException {
    Shell shell = new Shell(folder);
    for (String file :
        List.of(
            "sluice.yaml",
            "mappings/setup.yaml",
            "mappings/warehouse.yaml",
            "data/customers.csv",
            "data/sales.csv")) {
      shell.write(file, Files.readString(EXAMPLE.resolve(file)));
    }
    succeed(shell, "run", "setup");
    succeed(shell, "run", "warehouse");
    List<String> before = List.of("Bonn 30", "Lyon 40", "Rome 30", "unknown 50");
    assertThat(salesByCity()).isEqualTo(before);

    shell.write("data/customers-late.csv", Files.readString(EXAMPLE.resolve("late.csv")));
    Shell.Result late = succeed(shell, "run", "warehouse");
    assertThat(late.out()).contains("Late changes split 1 version");
    assertThat(salesByCity())
        .containsExactly("Bonn 10", "Graz 50", "Lyon 40", "Oslo 20", "Rome 30");

    succeed(shell, "undo", late.json().path("run").asText());
    assertThat(salesByCity()).isEqualTo(before);

    assertThat(
            succeed(
                    shell,
                    "check",
                    "customer",
                    "--key",
                    "id",
                    "--from",
                    "valid_from",
                    "--to",
                    "valid_to",
                    "--strict")
                .json()
                .path("offenders")
                .asInt(-1))
        .isZero();
    Shell.Result strict = shell.sluice("check", "sale", "--condition", "amount < 50", "--strict");
    assertThat(strict.status()).isOne();
    assertThat(strict.out()).contains("5 rows, and 1 offender", "does not hold for amount = '50'");

    shell.write(
        "mappings/m.yaml",
        "steps: [{name: s, check_table: sale, checks: [{name: small, condition: amount < 50}]}]");
    succeed(shell, "run", "m");
    JsonNode finding = succeed(shell, "errors", "list", "m").json().get(0);
    assertThat(finding.path("state").asText()).isEqualTo("found");
    assertThat(shell.sluice("errors", "summary", "m").out()).contains("small", "1 finding");
    assertThat(shell.sluice("errors", "discard", "m", finding.path("id").asText()).err())
        .contains("mended there");
  }

  private static Shell.Result succeed(Shell shell, String... words) {
    Shell.Result result =
        shell.sluice(Stream.concat(Stream.of(words), Stream.of("--json")).toArray(String[]::new));
    assertThat(result.status()).as("%s", result).isZero();
    return result;
  }

  private List<String> salesByCity() {
    try (Project project = Project.open(folder)) {
      return project
          .database("local")
          .read(
              session ->
                  session.list(
                      "select city || ' ' || sum(amount) from sale join customer on sk = customer_sk group by city order by city",
                      row -> row.getString(1)));
    }
  }
}
