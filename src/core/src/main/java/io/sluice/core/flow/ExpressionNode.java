package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Value;
import java.util.List;
import java.util.Map;

/** Adds or replaces columns, each with a SQL expression. */
record ExpressionNode(Map<String, String> computed) implements Node {

  static final NodeKind KIND = kind("expression");

  /** The same, under the name that PowerCenter gives a call of the database's functions. */
  static final NodeKind PROCEDURE = kind("procedure");

  private static NodeKind kind(String key) {
    return NodeKind.from(
        key, node -> new ExpressionNode(NameReader.bySomeColumns(node.required(key), Value::sql)));
  }

  @Override
  public Select select(NodeScope scope) {
    NodeScope.Named input = scope.named(computed.values());
    Selections output = input.fields().selections();
    computed.forEach(
        (name, sql) -> {
          output.put(name, scope.overInput(sql));
          List<Token> tokens = SqlText.of(sql, scope.syntax().lexicon()).significant();
          if (tokens.size() == 1 && tokens.get(0).isName()) {
            input.fields().find(tokens.get(0).name()).ifPresent(field -> output.pass(name, field));
          }
        });
    return output.at(input.position(), input.from());
  }

  @Override
  public void finish(NodeScope scope, long rows) {
    if (rows != scope.inputRows()) {
      throw SluiceException.failed(
          "Its expressions must give one value for each row. To add or combine rows, use a 'sql' or 'aggregate' node.");
    }
  }
}
