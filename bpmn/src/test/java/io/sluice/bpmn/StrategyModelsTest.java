package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The strategies that have an error stack share one control flow, which is drawn in {@code
 * control-append.bpmn}. The others' files are made from it, by {@code -Dgolden.rewrite}.
 */
class StrategyModelsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          incremental-update | Check and flag the rows | Update and insert the rows | Stages and checks the rows, moves the bad ones to the error stack, and inserts or updates the rest by their key.
          history | Check and place the changes | Close and open versions | Stages and checks the changes, moves the bad ones to the error stack, and gives the rest their place among the versions of their keys.
          """)
  void isMadeFromTheDrawnModel(String name, String check, String apply, String purpose)
      throws IOException {
    String model =
        Files.readString(Path.of("control-append.bpmn"))
            .replace("sluice.control-append", "sluice." + name)
            .replace("Sluice: control append", "Sluice: " + name.replace('-', ' '))
            .replaceFirst("(?<=<bpmn:documentation>)[^<]*", purpose)
            .replaceFirst("(?<= id=\"check\" name=\")[^\"]*", check)
            .replaceFirst("(?<= id=\"apply\" name=\")[^\"]*", apply);
    Path file = Path.of(name + ".bpmn");
    if (System.getProperty("golden.rewrite") != null) {
      Files.writeString(file, model);
    }

    assertThat(file)
        .as("Edit control-append.bpmn, and run this test with -Dgolden.rewrite")
        .hasContent(model);
  }
}
