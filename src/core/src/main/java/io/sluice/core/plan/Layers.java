package io.sluice.core.plan;

import io.sluice.core.database.Syntax;
import java.util.List;

/**
 * Columns added to a relation, one layer after another, so that each can use those before it.
 *
 * @param alias the name by which a layer's SQL may qualify the columns below it
 * @param risks in the order in which they are evaluated
 */
public record Layers(String alias, List<Layer> layers, List<Risk> risks) {

  /**
   * One layer.
   *
   * @param costly whether later layers must not repeat its work for each use
   */
  public record Layer(List<String> columns, List<String> joins, boolean costly) {}

  /**
   * A column of users' SQL that may raise an error for some rows. It is not evaluated for a row
   * that has the rule's {@linkplain Rule#refusal refusal}.
   */
  public record Risk(int rule, String column) {}

  /** One layer with only these of the columns, which read neither a join nor another of them. */
  public Layers only(List<String> names) {
    List<String> columns =
        layers.stream()
            .flatMap(layer -> layer.columns().stream())
            .filter(column -> names.stream().anyMatch(name -> column.endsWith(" as " + name)))
            .toList();
    return new Layers(alias, List.of(new Layer(columns, List.of(), false)), risks);
  }

  /** The query that adds the layers to a table or a query in brackets. */
  public String over(String relation, Syntax syntax) {
    String query = "select * from " + relation + " " + alias;
    String below = relation;
    for (Layer layer : layers) {
      if (!layer.columns().isEmpty()) {
        query =
            "select %s.*, %s\nfrom %s %s %s"
                .formatted(
                    alias,
                    String.join(",\n  ", layer.columns()),
                    below,
                    alias,
                    String.join("\n", layer.joins()));
        below = "(" + (layer.costly() ? syntax.evaluatedOnce(query) : query) + ")";
      }
    }
    return query;
  }
}
