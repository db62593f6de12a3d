package io.sluice.core.errorstack;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.plan.SourceShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a stack that a flow's nodes have rejected. Each has the {@code node} that did. */
public record NodeRows(ErrorStack stack) {

  public static final String IS_AT_NODE = "node is not null";

  public boolean anyOpen(Session session) {
    return stack.isWide() && session.exists(stack.open(session, IS_AT_NODE));
  }

  /** The query for the latest fix of each {@code fingerprint}. */
  public String fixes(Session session) {
    return """
        select id, node, row_values, spellings, malformed, fingerprint from (
          select e.*, row_number() over (partition by fingerprint order by fixed_at desc, id desc) as nth
          from %s e where %s and %s) e where nth = 1"""
        .formatted(stack.sql(session), IS_AT_NODE, ErrorState.IS_FIXED);
  }

  /** Every column that the flow's sources have had, by node: these, then those that are gone. */
  public Map<String, List<Column>> sourceColumns(
      Session session, Map<String, List<Column>> present) {
    Map<String, List<Column>> all = remembered(session);
    present.forEach(
        (node, columns) ->
            all.merge(
                node,
                columns,
                (past, now) -> KnownColumns.merge(shape(now), shape(past)).columns()));
    return all;
  }

  /** Remembers the sources' columns, so that rows can re-enter when their files are gone. */
  public void remember(Session session, Map<String, List<Column>> present) {
    Map<String, List<Column>> all = sourceColumns(session, present);
    if (!all.equals(remembered(session))) {
      session.execute(
          "update %s set flow_columns = ? where mapping = ? and step_name = ?"
              .formatted(session.database().work("error_stacks")),
          Json.write(all),
          stack.mapping(),
          stack.step());
    }
  }

  private Map<String, List<Column>> remembered(Session session) {
    return session
        .first(
            "select flow_columns from %s where mapping = ? and step_name = ? and flow_columns is not null"
                .formatted(session.database().work("error_stacks")),
            row -> Json.read(row.getString(1), new TypeReference<Map<String, List<Column>>>() {}),
            stack.mapping(),
            stack.step())
        .orElseGet(HashMap::new);
  }

  private static SourceShape shape(List<Column> columns) {
    return SourceShape.of(SourceShape.Kind.FILE, columns);
  }
}
