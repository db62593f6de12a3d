package io.sluice.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.Conventions;
import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MappingReaderTest {
  private static LoadStep step(String options) {
    return MappingReader.read("m", "steps:\n- {name: s, target: t, " + options + "}")
        .loadSteps()
        .get(0);
  }

  private static void assertRefused(String text, String... parts) {
    assertThatThrownBy(() -> MappingReader.read("m", text))
        .isInstanceOfSatisfying(
            SluiceException.class,
            e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.INVALID))
        .hasMessageContainingAll(parts);
  }

  @Test
  void fillsInDefaults() {
    LoadStep step = step("source: {file: a.csv}");
    assertThat(step.source()).isEqualTo(Source.File.of("a.csv"));
    assertThat(step.strategy().keyword()).isEqualTo("control_append");
    assertThat(step.errors())
        .isEqualTo(
            new ErrorHandling(ErrorPolicy.LOAD_AND_WARN, null, false, true, null, List.of(), null));
    assertThat(step.maxDelete()).hasToString("50%");
    assertThat(step.recovery()).isEqualTo(Recovery.RESTART);
    assertThat(step("source: {file: a.csv}, strategy: append").errors().policy())
        .isEqualTo(ErrorPolicy.FAIL_FAST);
  }

  @Test
  void readsEveryOption() throws IOException {
    Mapping mapping;
    try (InputStream text = getClass().getResourceAsStream("every-key.yaml")) {
      mapping = MappingReader.read("m", new String(text.readAllBytes(), StandardCharsets.UTF_8));
    }
    LoadStep sales = mapping.loadSteps().get(0);
    assertThat(sales.source())
        .isEqualTo(
            new Source.File(
                "data/*.csv",
                ";",
                Charset.forName("cp1252"),
                false,
                List.of("id", "qty"),
                2,
                null,
                List.of("NULL", "NA"),
                "dd/MM/yy",
                ",",
                Map.of("qty", "decimal(9,2)"),
                Source.IfMissing.SKIP,
                true,
                Duration.ofSeconds(30),
                new Conventions(
                    Conventions.Quote.NONE, true, 1930, null, Conventions.Rows.SKIP, null),
                Section.EMPTY,
                FileDelivery.LOCAL,
                false));
    assertThat(sales.lookups().get("product").defaults()).containsExactly(entry("id", "-1"));
    assertThat(sales.orderBy()).containsExactly(new Ordering("id", true));
    assertThat(sales.errors())
        .isEqualTo(
            new ErrorHandling(
                ErrorPolicy.LOAD_AND_PASS,
                Limit.percent(new BigDecimal("2.5")),
                true,
                true,
                SemanticKey.AUTO,
                List.of(),
                null));
    assertThat(sales.keep())
        .isEqualTo(
            new Keep(
                Set.of(Keep.Point.EXTRACT, Keep.Point.HOLD),
                Keep.Until.EXPIRY,
                Duration.ofDays(7),
                Keep.Detail.ERRORS));
    assertThat(sales.origin().at("checks", 2, "absent")).hasToString("mappings/m.yaml:62");
    assertThat(mapping.loadSteps().get(1).watermark())
        .isEqualTo(
            new Watermark(
                "at", new Watermark.Time(Duration.ofHours(2)), List.of("since"), ZoneId.of("UTC")));
    assertThat(mapping.params())
        .containsExactly(entry("since", new Parameter("date", "2024-01-01")));
    assertThat(mapping.post().get(0).when())
        .containsExactly(Post.When.ON_WARNING, Post.When.ON_ERROR);
  }

  @Test
  void scalarsStayAsTyped() {
    LoadStep step =
        step(
            "source: {file: a.csv}, key: no, filter: true, columns: {on: 007, v: 1.10, d: 2024-01-01, n: null, t: ~}");
    assertThat(step.key()).containsExactly("no");
    assertThat(step.filter()).isEqualTo("true");
    assertThat(step.columns())
        .containsExactly(
            entry("on", "007"),
            entry("v", "1.10"),
            entry("d", "2024-01-01"),
            entry("n", "null"),
            entry("t", "null"));
  }

  @Test
  void mergesKeysWithOwnAndEarlierOnesWinning() {
    String text =
        """
        steps:
          - &a {name: a, source: &file {file: a.csv}, target: t, key: [id]}
          - &b {name: b, source: *file, target: u, filter: x}
          - {name: c, <<: [*a, *b], key: [code]}
        """;
    LoadStep merged =
        MappingReader.read("m", "\uFEFF" + text.replace("\n", "\r\n")).loadSteps().get(2);
    assertThat(List.of(merged.name(), merged.target(), merged.filter(), merged.key().get(0)))
        .containsExactly("c", "t", "x", "code");
  }

  @Test
  void limitsAreNotRounded() {
    Limit limit = Limit.percent(new BigDecimal("33.3"));
    assertThat(limit.exceededBy(1, 3)).isTrue();
    assertThat(limit.exceededBy(333, 1000)).isFalse();
    assertThat(Limit.count(1).exceededBy(1, 0)).isFalse();
    assertThat(Limit.count(1).exceededBy(2, 1000)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      stratgy: append                                                  | 'stratgy';Did you mean 'strategy'
      errors: {polcy: x}                                               | Did you mean 'policy'
      strategy: incremental                                            | Did you mean 'incremental_update'
      target: u                                                        | 'target' is given twice
      columns: {a: 1, A: 2}                                            | 'A' twice
      columns: {a: round(b,2)}                                         | '2)';quotes
      sql: select 1                                                    | 'source' and 'sql'
      on_replay: true                                                  | on_replay
      bulk: maybe                                                      | true or false
      errors: {max: 101%}                                              | 'max';101%
      errors: {max: -1}                                                | 'max'
      duplicates: last                                                 | last;order_by
      errors: {semantic_key: auto}                                     | semantic_key;incremental_update;order_by
      insert_only: a                                                   | insert_only;incremental_update
      ignore_changes: a                                                | ignore_changes;incremental_update
      delete_when: a                                                   | delete_when;incremental_update
      delete_missing: true                                             | delete_missing;incremental_update
      strategy: incremental_update, clear_target: true                 | clear_target;incremental_update
      strategy: append, errors: {policy: load_and_warn}                | append;load_and_warn;fail_fast
      strategy: append, errors: {recycle: true}                        | append;recycle
      strategy: append, recovery: {strategy: resume}                   | append;resume
      clear_target: true, recovery: {strategy: resume}                 | clear_target;resume
      bulk: true, recovery: {strategy: resume}                         | bulk;resume
      recovery: {commit_every: 5}                                      | commit_every;resume
      recovery: {strategy: resume, commit_every: 0}                    | commit_every
      clear_target: true, watermark: {column: a}                       | clear_target;watermark
      delete_missing: true, watermark: {column: a}                     | delete_missing;'watermark' is invalid
      watermark: {column: a, lookback: soon}                           | lookback;10m
      allow_empty: true                                                | allow_empty;clear_target
      max_delete: 5                                                    | max_delete;delete_missing
      on_failure: suspend, errors: {policy: load_and_fail}             | suspend;load_and_fail
      errors: {auto_trace: false}                                      | auto_trace;fail_fast
      lookups: {p: {table: p, match: {a: b}, default: {id: 1}, required: true}} | default;required
      checks: [{name: c, unique: a}, {name: c, unique: b}]             | Two checks
      keep: {after: extract, until: forever}                           | until;purge
      """)
  void refusesStepOptions(String options, String says) {
    assertRefused(
        "steps:\n- {name: s, source: {table: a}, target: t,\n  " + options + "}",
        ("mappings/m.yaml:3: ;" + says).split(";", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a.csv                                                 | 'source' must be a map;file
      {file: a.csv, table: t}                               | 'file' and 'table'
      {table: t, delimiter: x}                              | delimiter;'table'
      {file: a.csv, archive: .}                          | archive;folder
      {file: a.csv, sheet: x}                               | sheet;.csv
      {file: a.csv, names: [a]}                             | header;names
      {file: a.csv, encoding: klingon}                      | encoding;klingon
      {file: a.csv, date_format: bb}                        | date_format
      {file: a.csv, types: {a: "int) from x --"}}           | SQL type
      {file: a.csv, once: true}, clear_target: true         | once;clear_target
      {file: a.csv}, watermark: {column: a}                 | watermark;once
      {flow: a}                                             | no such node
      """)
  void refusesSources(String source, String says) {
    assertRefused(
        "steps:\n- {name: s, target: t, source: " + source + "}",
        ("mappings/m.yaml:2: ;" + says).split(";", -1));
  }

  @Test
  void refusesUnsafeAndRepeatedNames() {
    assertRefused("steps: [{name: \"a'b\", sql: x}]", "cannot name a step");
    assertRefused("steps:\n- {name: a, sql: x}\n- {name: A, sql: x}", ":3:", "line 2");
    assertRefused("params: {a-b: {}}\nsteps: [{name: a, sql: x}]", "cannot name a parameter");
    assertRefused("params: {run_id: {}}\nsteps: [{name: a, sql: x}]", "run_id");
  }

  @Test
  void refusesBrokenYaml() {
    assertRefused("", "m.yaml:1:", "'steps' is missing");
    assertRefused("steps:\n\t- name: a", "m.yaml:2:", "tabs");
    assertRefused("steps:\n- name: a\n  sql: \0", "m.yaml:3:", "control character");
    assertRefused("steps: !!java.io.File x", "m.yaml:1:");
    assertRefused("steps: []\n---\nsteps: []", "m.yaml:2:", "another document");
  }

  @Test
  void refusesInputPastItsLimits() {
    assertRefused("#".repeat(1_000_001), "1 MB");
    assertRefused("steps: " + "[".repeat(10_000), "Nesting");
    assertRefused("steps: &a [*a]", "refers to itself");
    StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
    for (int level = 1; level < 20; level++) {
      laughs.append(
          "a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ",").repeat(9)));
    }
    assertRefused(laughs.toString(), "aliases");
  }
}
