package io.sluice.core.target.append;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.Pass;
import io.sluice.core.target.Statements;
import java.util.List;
import java.util.Map;

/**
 * The rows of a step whose target is a file. That is written beside the transaction, from a query.
 */
public record ExportedRows(JudgedRows delta) implements Statements {
  /** The valid rows in their order, as canonical texts. */
  public String query() {
    PlannedStep load = delta.load();
    List<String> texts =
        load.transform().filled().stream()
            .map(
                column ->
                    load.conversions()
                        .asText(
                            "(" + column.inserted(load.conversions()) + ")",
                            column.column().type()))
            .toList();
    return "select %s\nfrom %s\norder by %s"
        .formatted(
            Sql.list(Sql.named(texts, Sql.numbered("sl_text", texts.size()))),
            new Inserts(load, delta).source(Pass.of(Verdict.INSERT)),
            SystemColumn.ROW);
  }

  @Override
  public List<List<Verdict>> passes() {
    return List.of();
  }

  @Override
  public long before(Session session, Judgement judgement) {
    return 0;
  }

  @Override
  public long write(Session session, Pass pass) {
    throw new IllegalStateException("A file has no passes");
  }

  @Override
  public void standIn(Session session, Judgement judgement, WorkTable table) {
    throw new IllegalStateException("No step reads a file as a table");
  }

  @Override
  public Map<String, String> explain() {
    return Map.of("Rows to be written", query());
  }
}
