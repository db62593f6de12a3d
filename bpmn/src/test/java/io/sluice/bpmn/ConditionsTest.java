package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import java.util.Map;
import org.camunda.feel.api.FeelEngineApi;
import org.camunda.feel.api.FeelEngineBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionsTest {
  private static final FeelEngineApi FEEL = FeelEngineBuilder.forJava().build();
  private static final Map<String, Object> VARIABLES =
      Map.of(
          "steps",
          Map.of(
              "a", Map.of("status", "warning", "inserted", 3, "rejected", 1),
              "load-b", Map.of("status", "skipped", "inserted", 0)),
          "params",
          Map.of(
              "day",
              "2024-02-29",
              "at",
              "2024-02-29T10:00:00",
              "rate",
              "10.50",
              "n",
              7,
              "who",
              "O'Neil \"x\"",
              "full",
              true),
          "pre",
          Map.of(
              "result", Map.of("n", 2, "latest", "2024-03-01", "stamp", "2024-02-29T10:00:00Z")));

  private static Mapping mapping(String when) {
    return MappingReader.read(
        "m",
        """
        params:
          {day: {type: date}, at: {type: timestamp}, rate: {type: "decimal(9,2)"}, n: {type: integer}, who: {}, full: {type: boolean}}
        pre: {sql: select 1}
        steps:
          - {name: a, sql: x}
          - {name: load-b, sql: x}
          - name: c
            sql: x
            when: '%s'
          - {name: later, sql: x}
        """
            .formatted(when.replace("'", "''")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          steps.a.inserted > 0 => true
          = steps.a.inserted > 3 => false
          steps.a.rejected / steps.a.inserted < 0.5 // a third => true
          steps.a.status in ("success", "warning") and not(steps.a.rejected = 0) => true
          steps.`load-b`.status = "skipped" => true
          steps.a.inserted between 1 and params.n => true
          steps.a.inserted in [1..2] => false
          some s in [steps.a, steps.`load-b`] satisfies s.inserted > 2 => true
          count([steps.a, steps.`load-b`][inserted > 0]) = 1 => true
          params.full => true
          params.who = "O'Neil \\"x\\"" => true
          params.rate > 9 => true
          params.rate = 10.5 => true
          number(params.rate) = 10.5 => true
          params.day > date("2024-02-01") and params.day.month = 2 => true
          params.day < today() - duration("P1D") => true
          params.day = "2024-02-29" => true
          "2024-03-01" > params.day => true
          date(params.day) = date("2024-02-29") => true
          day of week(params.day) = "Thursday" => true
          params.at > date and time("2024-02-29T09:00:00") => true
          date(params.at) = date("2024-02-29") => true
          pre.result.n = 2 => true
          pre.result.N = 2 => true
          pre.result.latest > params.day => true
          params.day < pre.result.latest => true
          pre.result.latest < today() => true
          pre.result.latest = "2024-03-01" => true
          pre.result.stamp = params.day => true
          pre.result.absent > 0 => undecided
          pre.result.absent => undecided
          pre.result.latest => undecided
          pre.result.n => true
          steps.a.inserted / 0 > 1 => undecided
          pre.result.absent != null and pre.result.absent > 0 => false
          pre.result.absent = null => true
          pre.result.latest > 3 => undecided
          """)
  void holdsOrNotOrIsUndecided(String when, String gives) {
    Mapping mapping = mapping(when);
    Condition condition = new Condition(mapping, mapping.step("c"), when);

    assertThat(FEEL.evaluateExpression(condition.entersStep(), VARIABLES).result())
        .isEqualTo(!gives.equals("false"));
    assertThat(FEEL.evaluateExpression(condition.isUndecided(), VARIABLES).result())
        .isEqualTo(gives.equals("undecided"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          steps.a.insertd = 0 => a step has no 'insertd'. Did you mean 'inserted'?
          steps.aa.read = 0 => no step before it is named 'aa'. Did you mean 'a'?
          steps.later.read = 0 => 'steps.later.read', which is not yet known there
          steps.c.status = "error" => not yet known there
          steps.load-b.read = 0 => write steps.`load-b`
          steps.a.read.x = 0 => a number has no 'x'
          steps["a"].read = 0 => Write .`a` instead
          step.a.read = 0 => Did you mean 'steps'?
          a.read = 0 => Did you mean 'steps.a'?
          who = "x" => Did you mean 'params.who'?
          params.dya = null => no parameter 'dya'. Did you mean 'day'?
          params.day.yaer = 2024 => Did you mean 'year'?
          pre.n = 2 => Write pre.result.COLUMN
          if true then sum([steps.a.raed]) > 0 else false => Did you mean 'read'?
          (some x in [1] satisfies x > 0) and x > 0 => reads 'x', which is unknown
          cuont([1]) > 0 => no FEEL function. Did you mean 'count'?
          steps.a.status = "failed" => the status 'failed', which no step has
          steps.a.status in ("success", "Warning") => Did you mean 'warning'?
          steps.a.status = error => put it in double quotes
          steps.a.inserted > "0" => compares a number with text
          params.who > 5 => compares text with a number
          params.at < now() => without a zone with a date and time with a zone
          params.day = "2024-01-01" or params.day < today() => both as text and as a date
          params.day > date("2024-02-30") => no valid date
          steps.a.inserted => gives a number, not true or false
          steps.a.inserted == 1 => Write = instead of ==
          steps.a.status = 'error' => Put text in double quotes
          params.full AND true => in lower case
          :n > 1 => Write params.NAME
          steps.a.inserted > => is not valid FEEL
          true) or (true => is not valid FEEL
          """)
  void isRefusedWithFileLineAndRemedy(String when, String says) {
    assertThatThrownBy(() -> Conditions.validate(mapping(when)))
        .isInstanceOf(SluiceException.class)
        .hasMessageStartingWith("mappings/m.yaml:9: The 'when' of step 'c' ")
        .hasMessageContaining(says);
  }

  @Test
  void preMustExistToBeRead() {
    Mapping mapping = MappingReader.read("m", "steps: [{name: s, sql: x, when: pre.result.n > 0}]");

    assertThatThrownBy(() -> Conditions.validate(mapping)).hasMessageContaining("has no 'pre'");
  }

  @Test
  void namesTheColumnsThatPreMustGive() {
    assertThat(Conditions.preColumns(mapping("pre.result.N > pre.result.latest.year")))
        .containsExactly("latest", "n");
  }

  @Test
  void refusesWhatIsTooLongOrTooDeepToParse() {
    assertThatThrownBy(() -> Conditions.validate(mapping("true or ".repeat(300) + "true")))
        .hasMessageContaining("more than 2000 characters");
    assertThatThrownBy(
            () -> Conditions.validate(mapping("(".repeat(900) + "true" + ")".repeat(900))))
        .hasMessageContaining("brackets");
    assertThatThrownBy(() -> Conditions.validate(mapping("1+".repeat(990) + "1 > 0")))
        .hasMessageContaining("more than 100 operators");
  }
}
