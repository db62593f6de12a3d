package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.mapping.MappingReader;
import org.junit.jupiter.api.Test;

class FingerprintTest {
  /** With another, users' edited copies of a generated model would be refused after an upgrade. */
  @Test
  void aModelHasTheFingerprintThatTheReleaseGaveIt() {
    String mapping =
        """
        steps:
          - {name: load, source: {query: "select 'row' as what"}, target: log, strategy: append}
          - {name: note, sql: insert into log values ('note')}
        """;

    Resource model = MappingCompiler.compile(MappingReader.read("sales", mapping));

    assertThat(RunModel.fingerprintOf(model)).isEqualTo("aa409edfcbb709b0");
  }
}
