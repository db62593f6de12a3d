package io.sluice.core.plan;

import io.sluice.api.PublicApi;
import io.sluice.core.database.Dialect;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a step tells its rows apart.
 *
 * @param columns the update key; may be empty
 * @param unique whether the target has at most one row for a key
 * @param rowKey SQL over a mapped row: its key as text, or null where that cannot be worked out
 * @param sourceKey SQL over a staged row: the input values that feed the key, as text
 * @param lineKey SQL over a transformed row: its semantic key as text, or null
 * @param signature changes whenever stored keys would no longer be the same
 * @param parameters those whose values feed the key
 * @param byFile whether the file's name does
 * @param unit null without {@code errors.unit}
 */
public record Keys(
    List<MappedColumn> columns,
    boolean unique,
    String rowKey,
    String sourceKey,
    String lineKey,
    String signature,
    Feeders feeders,
    List<String> parameters,
    boolean byFile,
    @Nullable Unit unit) {
  // A plan that version 1 of the work schema stored lacks the last three.
  public Keys {
    parameters = Objects.requireNonNullElse(parameters, List.of());
  }

  /**
   * How input columns reach the update key.
   *
   * @param direct assigned straight to a key column
   * @param indirect through an expression, a lookup or a flow node
   * @param unrelated not at all
   * @param semanticKey the ones by which rows wait in line; empty without {@code semantic_key}
   */
  @PublicApi
  public record Feeders(
      List<String> direct,
      List<String> indirect,
      List<String> unrelated,
      List<String> semanticKey) {}

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  public List<String> names() {
    return columns.stream().map(MappedColumn::name).toList();
  }

  public List<String> values() {
    return columns.stream().map(MappedColumn::value).toList();
  }

  /** The {@link #rowKey} of a target row, whose columns are in scope. */
  public String ofTargetRow(Dialect dialect) {
    return new Texts(dialect)
        .keyOf(
            names().stream().map(dialect.syntax()::quote).toList(),
            columns.stream().map(key -> key.column().type()).toList());
  }
}
