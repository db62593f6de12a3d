package io.sluice.core.flow;

import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.sql.ColumnNames;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a flow can reject a row. Faults of one kind and check are the same fault.
 *
 * @param kind a word in lower case, as stewards see it
 * @param check the node or column that refuses
 * @param inputs the columns to fix
 * @param description what a good row does, as {@code plan} shows it; null to leave it out there
 */
public record Fault(String kind, String check, List<String> inputs, @Nullable String description) {

  static final Fault MALFORMED = new Fault("malformed", "line", List.of(), null);

  /** A stored row that the flow, as it is now, cannot take back. */
  static final Fault STRANDED = new Fault("flow", "re-entry", List.of(), null);

  /** A value that does not convert, where no option has given its column the type. */
  static Fault misfitAt(String node) {
    return new Fault("type", node, List.of(), null);
  }

  static Fault ofExpressions(FlowNode node, Lexicon lexicon) {
    List<String> inputs = new ArrayList<>();
    for (String sql : node.operation().expressions()) {
      List<Token> tokens = SqlText.of(sql, lexicon).tokens();
      IntStream.range(0, tokens.size())
          .filter(i -> ColumnNames.mayNameInput(tokens, i))
          .forEach(i -> inputs.add(tokens.get(i).name()));
    }
    return new Fault("database", node.name(), inputs.stream().distinct().toList(), null);
  }

  /** All for which the rows that reach a step may have been rejected. */
  static List<Fault> upTo(FlowGraph graph, String output, Lexicon lexicon) {
    List<Fault> faults = new ArrayList<>(List.of(MALFORMED, STRANDED));
    for (FlowNode node : graph.upTo(output)) {
      faults.addAll(Node.of(node).faults(node.name()));
      faults.add(misfitAt(node.name()));
      if (!node.operation().expressions().isEmpty()) {
        faults.add(ofExpressions(node, lexicon));
      }
    }
    Set<String> labels = new HashSet<>();
    return faults.stream().filter(fault -> labels.add(fault.part().label())).toList();
  }

  /** Where a {@link BadRow} has its message. */
  public BadRow.Part part() {
    return new BadRow.Part(kind + " " + check);
  }

  /** The reason that a row has this fault. */
  String with(String message) {
    return part().of(message);
  }

  /** The same as SQL, given SQL for the pieces of the message. */
  String with(Syntax syntax, String... message) {
    return part().of(syntax, syntax.concat(List.of(message)));
  }
}
