package io.sluice.app.design;

import io.sluice.app.command.Output;
import io.sluice.app.command.Table;
import io.sluice.core.flow.Flows;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Post;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.plan.Keys;
import io.sluice.core.undo.Caveats;
import java.util.List;

/** A mapping's plan, as text for people. */
final class PlanText {
  private final Output output;

  PlanText(Output output) {
    this.output = output;
  }

  void write(Mapping mapping, PlanCommand.Plan plan) {
    output.line("Plan of " + plan.mapping());
    flow(plan.flow());
    if (mapping.pre() != null) {
      sql("Before the steps", mapping.pre().sql());
    }
    for (PlanCommand.PlannedStep step : plan.steps()) {
      String heading = "Step " + step.name() + (step.when() == null ? "" : ", when " + step.when());
      if (step.sql() != null) {
        sql(heading, step.sql());
      }
      if (mapping.step(step.name()) instanceof CheckStep check) {
        output.line(
            "\n%s\nChecks the rows of %s, and changes none.".formatted(heading, check.table()));
      }
      if (step.load() != null) {
        load(heading, step.load());
      }
      if (mapping.step(step.name()) instanceof RunStep run) {
        output.line(
            "%n%s: runs the mapping %s%s"
                .formatted(
                    heading, run.mapping(), run.params().isEmpty() ? "" : " with " + run.params()));
      }
      if (mapping.order().isSideBySide()) {
        output.line(
            "%nIt waits for: %s".formatted(names(mapping.order().directlyBefore(step.name()))));
      }
      if (step.review() != null) {
        output.line("\nIf it rejects rows, the run waits for a steward's review.");
      }
    }
    for (Post post : mapping.post()) {
      sql(
          "After the steps, " + names(post.when().stream().map(Post.When::keyword).toList()),
          post.sql());
    }
    if (mapping.undo() != null) {
      output.line("\nEach run keeps a journal for `sluice undo`.");
      mapping
          .steps()
          .forEach(
              step ->
                  Caveats.of(step)
                      .ifPresent(text -> output.line("  " + step.name() + ": " + text)));
    }
  }

  private void flow(List<Flows.Label> labels) {
    if (labels.isEmpty()) {
      return;
    }
    Table table = new Table("node", "kind", "from", "repeatable", "deterministic", "why");
    for (Flows.Label label : labels) {
      table.row(
          label.node(),
          label.kind(),
          String.join(", ", label.inputs()),
          label.repeatable() ? "yes" : "no",
          label.deterministic() ? "yes" : "no",
          label.why());
    }
    section("Flow", table);
  }

  private void sql(String heading, String sql) {
    output.line("%n%s%n%s".formatted(heading, sql.strip().indent(4).stripTrailing()));
  }

  private void load(String heading, StepExplanation step) {
    output.line(
        "%n%s: %s from %s into %s"
            .formatted(heading, step.strategy(), step.source(), step.target()));
    if (step.warning() != null) {
      output.line("Warning: " + step.warning());
      return;
    }
    if (!step.key().isEmpty()) {
      key(step);
    }
    if (step.removes() != null) {
      output.line("\nRemoves from the target: " + step.removes());
    }
    Table columns = new Table("column", "type", "from");
    step.columns().forEach(fill -> columns.row(fill.column(), fill.type(), fill.from()));
    section("Columns", columns);
    if (!step.checks().isEmpty()) {
      Table checks = new Table("kind", "check", "columns", "rule");
      for (StepExplanation.Check check : step.checks()) {
        checks.row(check.kind(), check.name(), String.join(", ", check.columns()), check.rule());
      }
      section("Checks", checks);
    }
    step.statements().forEach(statement -> sql("SQL: " + statement.purpose(), statement.sql()));
  }

  private void key(StepExplanation step) {
    Keys.Feeders feeders = step.keyFeeders();
    output.line("\nUpdate key: " + names(step.key()));
    output.line("  Input columns assigned directly to it: " + names(feeders.direct()));
    output.line("  Input columns that reach it indirectly: " + names(feeders.indirect()));
    output.line("  Input columns unrelated to it: " + names(feeders.unrelated()));
    if (!feeders.semanticKey().isEmpty()) {
      output.line("Semantic key: " + names(feeders.semanticKey()));
    }
  }

  private void section(String heading, Table table) {
    output.line("\n" + heading);
    output.table(table);
  }

  private static String names(List<String> columns) {
    return columns.isEmpty() ? "none" : String.join(", ", columns);
  }
}
