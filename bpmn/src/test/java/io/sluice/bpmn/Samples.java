package io.sluice.bpmn;

import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Mappings that between them use every part of the control flow. */
final class Samples {
  static final String SALES =
      """
      params: {since: {type: date, default: 2024-01-01}}
      pre: {sql: "call dw.open_period(:since)"}
      steps:
        - {name: sales, source: {file: sales.csv}, target: dw.sales, strategy: incremental_update}
        - name: totals
          when: steps.sales.inserted > 0
          sql: refresh materialized view dw.sales_by_day
      post: {sql: "insert into dw.alerts values (:run_id)", when: [on_warning, on_error]}
      """;

  private Samples() {}

  static List<Mapping> all() {
    List<Mapping> mappings = new ArrayList<>();
    mappings.add(MappingReader.read("sales", SALES));
    // Names that could clash with the ids of elements, or that no id may have.
    for (String name : List.of("run", "step", "pre", "model", "2024-q1", "append")) {
      mappings.add(
          MappingReader.read(name, "steps: [{name: replay, sql: select 1, on_replay: true}]"));
    }
    Random random = new Random(8);
    for (int i = 1; i <= 25; i++) {
      mappings.add(MappingReader.read("sample" + i, text(random, 0)));
    }
    for (int i = 1; i <= 12; i++) {
      mappings.add(
          MappingReader.read("branches" + i, withBranches(text(random, 2 + i / 2), random)));
    }
    return mappings;
  }

  /** Any acyclic graph, with a step that runs a mapping. */
  private static String withBranches(String text, Random random) {
    List<String> earlier = new ArrayList<>();
    return Pattern.compile("  - name: (.*)\n")
        .matcher(text)
        .replaceAll(
            step -> {
              String after =
                  "    after: "
                      + earlier.stream().filter(name -> random.nextInt(3) == 0).toList()
                      + "\n";
              earlier.add(step.group(1));
              return step.group() + after;
            })
        .replace("steps:\n", "steps:\n  - {name: call, run: other}\n");
  }

  private static String text(Random random, int moreSteps) {
    StringBuilder yaml = new StringBuilder("params: {day: {type: date}, limit: {type: decimal}}\n");
    yaml.append(
        pick(
            random,
            "",
            "triggers: {message: orders-arrived}\n",
            "triggers: {message: '=<\"1\">'}\n"));
    yaml.append(
        pick(
            random,
            "",
            "pre: {sql: select 1}\n",
            "pre: {sql: x, run_steps: on_error}\n",
            "pre: {sql: x, run_steps: always}\n"));
    yaml.append("steps:\n");
    for (int i = random.nextInt(4) + moreSteps; i >= 0; i--) {
      yaml.append(
          "  - name: "
              + pick(random, "a", "2nd-load", "customer_address_history_daily")
              + i
              + "\n");
      yaml.append("    on_failure: " + pick(random, "stop", "continue", "suspend") + "\n");
      yaml.append(
          pick(random, "", "", "    when: params.day < today() and params.limit > 1.5 // why\n"));
      yaml.append(
          pick(
              random,
              "    sql: select 1\n",
              "    sql: select 1\n    on_replay: true\n",
              "    source: {table: s}\n    target: t\n    strategy: append\n",
              "    source: {table: s}\n    target: t\n"));
    }
    return yaml
        + pick(
            random,
            "",
            "post: {sql: x}\n",
            "post: [{sql: x, when: always}, {sql: y, when: [on_success, on_warning, on_error]}]\n");
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
