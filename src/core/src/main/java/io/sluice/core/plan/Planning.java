package io.sluice.core.plan;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the parts of a load step's planner share. */
final class Planning extends RulePlanning {
  private final LoadStep step;

  Planning(
      Session session,
      Parameters parameters,
      Map<Long, Map<String, ParameterValue>> batches,
      LoadStep step,
      UnaryOperator<TableName> standIns) {
    super(session, parameters, batches, standIns);
    this.step = step;
  }

  LoadStep step() {
    return step;
  }

  /** A table's column, by the name that a user wrote under an option. */
  static TableColumn column(TableShape table, String written, Origin origin, String option) {
    return named(table.columns(), TableColumn::name, written)
        .orElseThrow(
            () ->
                origin.invalid(
                    "%s: %s has no column '%s'. %s"
                        .formatted(
                            option,
                            table.name(),
                            written,
                            Suggestions.suggest(
                                written,
                                table.columns().stream().map(TableColumn::name).toList()))));
  }

  static List<String> columnNames(
      TableShape table, List<String> written, Origin origin, String option) {
    return written.stream()
        .map(name -> column(table, name, origin, option).name())
        .distinct()
        .toList();
  }

  /** Finds by a name that may stand in SQL's quotes. */
  static <T> Optional<T> named(List<T> items, Function<T, String> nameOf, String written) {
    boolean quoted = written.length() > 2 && written.startsWith("\"") && written.endsWith("\"");
    return InputNames.find(items, nameOf, written)
        .or(
            () ->
                quoted
                    ? InputNames.find(
                        items, nameOf, new Token(Token.Kind.QUOTED_NAME, written).name())
                    : Optional.empty());
  }

  /** Runs work on what stands at an origin, which is then named in a fault's message. */
  static <T> T at(Origin origin, String subject, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException e) {
      throw e.kind() == SluiceException.Kind.TRANSIENT
          ? e
          : origin.invalid(subject + e.getMessage());
    }
  }
}
