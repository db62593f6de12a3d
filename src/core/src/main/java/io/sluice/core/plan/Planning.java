package io.sluice.core.plan;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Drafts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Sql;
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
  private final RunDefinition run;
  private final Session session;

  Planning(
      Session session,
      RunDefinition run,
      Map<Long, Map<String, ParameterValue>> batches,
      LoadStep step,
      UnaryOperator<TableName> standIns) {
    super(session, run.parameters(), batches, standIns);
    this.run = run;
    this.step = step;
    this.session = session;
  }

  /** In a dry run, it may be the draft of a table that an earlier step would have made. */
  @Override
  TableShape table(String written, Origin origin) {
    return Drafts.find(session, run, written).orElseGet(() -> super.table(written, origin));
  }

  LoadStep step() {
    return step;
  }

  /** The condition for the target rows that this run clears, over the target's columns. */
  String cleared() {
    if (!step.clearTarget() || run.request().mode().replays()) {
      return Sql.FALSE;
    }
    return step.deleteWithin() == null
        ? Sql.TRUE
        : "(" + expression(step.deleteWithin(), step.origin().at("clear_target")) + ")";
  }

  /** The strategy of a step of the mapping that keeps a history in the table. */
  Optional<Strategy> historyOf(TableShape table) {
    return MappingReader.reread(run.mapping(), run.mappingText()).loadSteps().stream()
        .filter(other -> other.strategy().time().isPresent())
        .filter(
            other ->
                dialect()
                    .catalog()
                    .find(session(), other.target())
                    .filter(found -> found.name().equals(table.name()))
                    .isPresent())
        .map(LoadStep::strategy)
        .findFirst();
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
