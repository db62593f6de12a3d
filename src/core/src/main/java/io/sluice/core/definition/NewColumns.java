package io.sluice.core.definition;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.supply.ColumnDrift;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.ColumnUses;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.sql.SnakeCase;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the names and types of the columns that a step's target lacks. */
final class NewColumns {
  private static final String OF_FIXED_WIDTH =
      "If it is a row of data, set `widths` or `copybook` on the source, or else `header: false`.";

  private final Session session;
  private final Subject subject;
  private final LoadStep step;
  private final SourceShape source;
  private final Map<String, ColumnProfile> profiles;
  private final Conversions conversions;
  private final Definitions definitions;

  /** The input column that each of the step's {@code columns} takes as it is. */
  private final Map<String, Column> renamed = new LinkedHashMap<>();

  /** A column to make, and the input column whose values it takes as they are. */
  record Proposal(String name, SqlType type, @Nullable String input) {
    Column column() {
      return new Column(name, type);
    }
  }

  /** Without profiles, a column that has no type counts as text. */
  NewColumns(Session session, Subject subject, SourceShape source, List<ColumnProfile> profiles) {
    this.session = session;
    this.subject = subject;
    this.step = subject.step();
    this.source = source;
    this.profiles =
        profiles.stream().collect(Collectors.toMap(ColumnProfile::name, Function.identity()));
    this.conversions = session.dialect().conversions();
    this.definitions = subject.definitions(session);
    step.columns()
        .forEach((name, sql) -> onlyInput(sql).ifPresent(input -> renamed.put(name, input)));
  }

  /**
   * The columns of a new table: the source's, in their order, and then those that are worked out.
   */
  List<Proposal> ofNewTable() {
    List<Proposal> columns = new ArrayList<>();
    List<Proposal> written = written(List.of());
    Map<String, String> replaced =
        InputNames.pair(source.names(), written.stream().map(Proposal::name).toList()).partners();
    for (Column input : source.columns()) {
      List<Proposal> instead =
          written.stream()
              .filter(
                  each ->
                      input.name().equals(each.input())
                          || each.name().equals(replaced.get(input.name())))
              .toList();
      (instead.isEmpty() ? List.of(proposal(nameFor(input.name()), input)) : instead)
          .stream().filter(each -> !columns.contains(each)).forEach(columns::add);
    }
    written.stream().filter(each -> !columns.contains(each)).forEach(columns::add);
    return checked(List.of(), columns);
  }

  /**
   * The columns that a table lacks: those under {@code columns}, and the source's that nothing
   * uses.
   */
  List<Proposal> lackedBy(TableShape table) {
    List<String> present = table.columns().stream().map(TableColumn::name).toList();
    List<Proposal> columns = new ArrayList<>(written(present));
    TableShape grown = with(table, columns);
    // A renamed column must not pass for a new one.
    new ColumnDrift(session, subject.run(), step, grown, subject.supply(), source).shape();
    // A file without rows shows no types, and one that shares no column is not meant for this
    // table.
    if (profiles.values().stream().anyMatch(profile -> profile.rows() == 0)
        || (step.columns().isEmpty() && feeders(grown).isEmpty())) {
      return checked(present, columns);
    }
    ColumnUses uses =
        ColumnUses.of(step, grown, source.columns(), session.dialect().syntax().lexicon());
    Map<String, String> namesakes =
        InputNames.pair(source.names(), grown.columns().stream().map(TableColumn::name).toList())
            .partners();
    source.columns().stream()
        .filter(input -> !uses.isUsed(input.name()) && !namesakes.containsKey(input.name()))
        .forEach(input -> columns.add(proposal(nameFor(input.name()), input)));
    return checked(present, columns);
  }

  /** What the values that a column takes as they are need, by the name of that column. */
  Map<String, SqlType> needs(TableShape table) {
    Map<String, SqlType> needs = new LinkedHashMap<>();
    feeders(table)
        .forEach(
            (column, input) -> {
              ColumnProfile profile = profiles.get(input.name());
              needs.put(
                  column.name(),
                  declared(input)
                      .filter(type -> !type.holdsAnyText())
                      .orElseGet(
                          () ->
                              profile == null ? input.type() : profile.needsBeside(column.type())));
            });
    return needs;
  }

  /** The input column that each column of a table takes as it is. */
  Map<TableColumn, Column> feeders(TableShape table) {
    Map<String, String> namesakes =
        InputNames.pair(table.columns().stream().map(TableColumn::name).toList(), source.names())
            .partners();
    Map<TableColumn, Column> feeders = new LinkedHashMap<>();
    for (TableColumn column : table.columns()) {
      Optional<String> written =
          InputNames.find(step.columns().keySet(), Function.identity(), column.name());
      Optional<Column> input =
          written.isPresent()
              ? written.map(renamed::get)
              : source.columns().stream()
                  .filter(each -> each.name().equals(namesakes.get(column.name())))
                  .findFirst();
      input
          .filter(found -> column.fill() != TableColumn.Fill.COMPUTED)
          .ifPresent(found -> feeders.put(column, found));
    }
    return feeders;
  }

  /** The types that the mapping gives to input columns. */
  Optional<SqlType> declared(Column input) {
    return InputNames.find(step.source().types().entrySet(), Map.Entry::getKey, input.name())
        .flatMap(type -> conversions.type(session, type.getValue()));
  }

  Findings findings() {
    return new Findings(session, subject, source, profiles, input -> declared(input).isPresent());
  }

  /** Those of the step's {@code columns} that are not among the present ones. */
  private List<Proposal> written(List<String> present) {
    List<String> lacking =
        step.columns().keySet().stream()
            .filter(name -> InputNames.find(present, Function.identity(), name).isEmpty())
            .toList();
    Map<String, SqlType> computed =
        renamed.keySet().containsAll(lacking)
            ? Map.of()
            : Planner.ownTypes(session, subject.run(), step, source);
    return lacking.stream()
        .map(
            name ->
                renamed.containsKey(name)
                    ? proposal(nameFor(name), renamed.get(name))
                    : new Proposal(
                        nameFor(name),
                        stored(computed.getOrDefault(name, conversions.text())),
                        null))
        .toList();
  }

  /** Names match on letters and digits, so {@code xmin_} still takes the source's {@code xmin}. */
  private String nameFor(String written) {
    String name = SnakeCase.of(written);
    return definitions.isSystemColumn(name) ? name + "_" : name;
  }

  private Optional<Column> onlyInput(String sql) {
    List<Token> tokens = SqlText.of(sql, session.dialect().syntax().lexicon()).significant();
    return tokens.size() == 1 && tokens.get(0).isName()
        ? InputNames.find(source.columns(), Column::name, tokens.get(0).name())
        : Optional.empty();
  }

  private Proposal proposal(String name, Column input) {
    ColumnProfile profile = profiles.get(input.name());
    return new Proposal(
        name,
        declared(input)
            .orElseGet(() -> profile == null ? own(input.type()) : inferred(profile.type())),
        input.name());
  }

  private SqlType inferred(SqlType type) {
    return switch (type.kind()) {
      case INTEGER -> conversions.bigint();
      case DECIMAL -> definitions.decimal(type.size() - type.scale(), type.scale());
      default -> conversions.holding(type);
    };
  }

  private SqlType own(SqlType type) {
    if (source.kind() == SourceShape.Kind.SAME_DATABASE) {
      return stored(type);
    }
    SqlType held = conversions.holding(type);
    if (type.kind() == SqlType.Kind.OTHER && type.sql().matches("(?i)uuid|jsonb?")) {
      return conversions.type(session, type.sql()).orElse(held);
    }
    return held.scale() < type.scale() && !type.kind().isNumber() ? conversions.text() : held;
  }

  /** An expression may have no type that a column could be declared with. */
  private SqlType stored(SqlType type) {
    return type.sql().isEmpty() ? conversions.text() : type;
  }

  private List<Proposal> checked(List<String> present, List<Proposal> columns) {
    Origin origin = step.origin().at("source");
    Map<String, String> taken = new HashMap<>();
    present.forEach(name -> taken.put(InputNames.normal(name), name));
    for (Proposal column : columns) {
      String original = Objects.requireNonNullElse(column.input(), column.name());
      String remedy =
          "Rename it in the source, or under 'columns', as in: other_name: '%s'"
              .formatted(session.dialect().syntax().quote(original));
      String rival = taken.putIfAbsent(InputNames.normal(column.name()), original);
      if (rival != null) {
        throw origin.invalid(
            "'%s' and '%s' would both be the column %s. %s"
                .formatted(rival, original, column.name(), remedy));
      }
      Optional<String> limit = definitions.limitPassedBy(column.name());
      if (limit.isPresent()) {
        boolean isOneLongLine = source.kind() == SourceShape.Kind.FILE && columns.size() == 1;
        throw origin.invalid(
            "The name '%s' is too long for a column: the limit is %s. %s"
                .formatted(original, limit.get(), isOneLongLine ? OF_FIXED_WIDTH : remedy));
      }
    }
    return columns;
  }

  private static TableShape with(TableShape table, List<Proposal> columns) {
    Stream<TableColumn> added =
        columns.stream()
            .map(
                column ->
                    new TableColumn(
                        column.name(), column.type(), true, TableColumn.Fill.NULL, null));
    return new TableShape(
        table.name(),
        Stream.concat(table.columns().stream(), added).toList(),
        table.primaryKey(),
        table.uniqueKeys(),
        table.conditions(),
        table.foreignKeys(),
        table.referencedBy(),
        table.hasHiddenRules(),
        table.unwritable());
  }
}
