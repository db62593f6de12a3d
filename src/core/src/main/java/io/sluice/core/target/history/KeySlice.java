package io.sluice.core.target.history;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Planner;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.core.target.MissingRows;
import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The keys for which an extract is a full one. A later change must be able to tell whether its key
 * was among them, so the condition reads nothing else.
 *
 * @param condition SQL over the key's columns, with its parameters' values
 */
record KeySlice(VersionTable table, String condition) {
  static KeySlice of(Session session, VersionTable table) {
    return new KeySlice(table, MissingRows.slice(session, table.load()));
  }

  static void requireOnlyKey(Session session, LoadStep step, TableShape target, List<String> key) {
    String condition = step.deleteWithin();
    if (condition == null) {
      return;
    }
    Origin origin = step.origin().at("delete_missing", "where");
    for (Token token :
        Planner.at(
                origin, "where", () -> SqlText.of(condition, session.dialect().syntax().lexicon()))
            .significant()) {
      boolean readsMore =
          target.columns().stream()
              .anyMatch(column -> names(token, column.name()) && !key.contains(column.name()));
      if (readsMore || token.is("select") || token.is(".")) {
        throw origin.invalid(
            "where: under 'strategy: history' it can read only the columns of the key (%s), without their table's name. Add the column to the key, or give the whole extract to one step."
                .formatted(Sql.list(key)));
      }
    }
  }

  /** The condition, given where a row has its key. */
  String over(List<String> key) {
    List<MappedColumn> entity = table.entity();
    return SqlText.of(condition, table.load().syntax().lexicon()).tokens().stream()
        .map(
            token ->
                IntStream.range(0, key.size())
                    .filter(i -> names(token, entity.get(i).name()))
                    .mapToObj(key::get)
                    .findFirst()
                    .orElse(token.text()))
        .collect(Collectors.joining());
  }

  private static boolean names(Token token, String column) {
    return token.isName() && token.name().equalsIgnoreCase(column);
  }
}
