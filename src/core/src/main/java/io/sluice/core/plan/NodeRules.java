package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import io.sluice.core.flow.BadRow;
import io.sluice.core.flow.Fault;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules by which a step rejects the rows that its flow's nodes have found bad. */
record NodeRules(Planning planning, List<Fault> faults) {

  private static final String TEXT = SystemColumn.MALFORMED.toString();

  /** Whether the step reads a flow, so that it has any. */
  boolean apply() {
    return !faults.isEmpty();
  }

  /** Spoils a {@link BadRow} as a malformed line is spoiled, and gives no reason of its own. */
  Rule any() {
    return rule(null, new Fault("", "", List.of(), null), TEXT + " is not null", TEXT);
  }

  List<Rule> each() {
    Syntax syntax = planning.syntax();
    return faults.stream()
        .map(
            fault ->
                rule(
                    fault.kind(),
                    fault,
                    fault.part().isIn(TEXT, syntax),
                    fault.part().from(TEXT, syntax)))
        .toList();
  }

  /** That a row has re-entered the flow, and a node has dropped it. */
  String dropped() {
    return apply()
        ? "(%s) is true".formatted(BadRow.DROPPED.isIn(TEXT, planning.syntax()))
        : Sql.FALSE;
  }

  private Rule rule(@Nullable String kind, Fault fault, String condition, String message) {
    return new Rule(
        planning.nextRule(),
        Rule.Kind.NODE,
        fault.check(),
        fault.description() == null ? List.of() : fault.inputs(),
        fault.inputs(),
        Objects.requireNonNullElse(fault.description(), ""),
        condition,
        message,
        false,
        kind);
  }
}
