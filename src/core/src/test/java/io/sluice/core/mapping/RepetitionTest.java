package io.sluice.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RepetitionTest {
  private static final String TEXT =
      """
      steps:
        - each: [{table: dw.a, key: [id, day]}, {table: b, key: no}]
          name: "load_{each.table}"
          source: {file: "in/{each.table}.csv"}
          target: "{each.table}"
          key: "{each.key}"
        - {each: [x, y], name: "{each}", sql: "analyze {each}"}
      """;

  @Test
  void writesAStepOutForEachItem() {
    Mapping mapping = MappingReader.read("m", TEXT);

    assertThat(mapping.steps())
        .extracting(Step::name)
        .containsExactly("load_dw_a", "load_b", "x", "y");
    assertThat(mapping.loadSteps())
        .extracting(LoadStep::target, LoadStep::key)
        .containsExactly(tuple("dw.a", List.of("id", "day")), tuple("b", List.of("no")));
    assertThat(((SqlStep) mapping.step("y")).sql()).isEqualTo("analyze y");
  }

  @Test
  void aResumedRunTakesAnEditForOneCopyAndKeepsItsOtherSteps() {
    Mapping edited =
        MappingReader.read("m", TEXT.replace("analyze", "vacuum").replace("[x, y]", "[w, x, y]"));

    Mapping resumed =
        MappingEdit.of(MappingReader.read("m", TEXT), edited, Set.of(MappingEdit.step("y")))
            .mapping();

    assertThat(resumed.steps().subList(2, resumed.steps().size()))
        .extracting(step -> ((SqlStep) step).sql())
        .containsExactly("analyze x", "vacuum y");
  }

  @Test
  void namesWhatIsWrong() {
    assertThatThrownBy(() -> MappingReader.read("m", TEXT.replace("{each.key}", "{each.keys}")))
        .hasMessageContaining("m.yaml:6")
        .hasMessageContaining("no {each.keys}. It has {each.key}, {each.table}");
    assertThatThrownBy(() -> MappingReader.read("m", TEXT.replace("load_{each.table}", "load")))
        .hasMessageContaining("must differ for each item");
  }
}
