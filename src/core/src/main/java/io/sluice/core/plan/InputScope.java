package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TextLimit;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The input columns as a step's SQL sees them. It notes each reading that staging must provide. */
final class InputScope {
  private final Planning planning;
  private final SourceShape source;
  private final List<Column> columns;
  private final Absences absences;
  private final Map<Integer, SqlType> declared = new LinkedHashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Map<Reading, Integer> positions = new HashMap<>();

  /** Only for these does the sign of a zero count. */
  private final Set<Integer> takenAsFloat = new HashSet<>();

  /**
   * An input value as some type.
   *
   * @param sql null where the value does not fit
   * @param unfit the condition for that
   * @param convertsInSql whether working it out is more than reading a column
   */
  record Value(String sql, SqlType type, String unfit, boolean convertsInSql) {}

  InputScope(Planning planning, SourceShape source) {
    this.planning = planning;
    new Widths(planning).requireRoomFor(source);
    this.source = source;
    this.absences = Absences.of(source);
    this.columns =
        source.columns().stream()
            .map(column -> new Column(column.name(), localType(column)))
            .toList();
    if (source.kind() != SourceShape.Kind.FILE) {
      IntStream.range(0, columns.size()).forEach(i -> declared.put(i, columns.get(i).type()));
    } else {
      planning
          .step()
          .source()
          .types()
          .forEach(
              (name, type) -> {
                Origin origin = planning.step().origin().at("source", "types", name);
                declared.put(require(name, origin, "types"), planning.type(type, origin));
              });
    }
    declared.keySet().forEach(this::value);
  }

  String name(int column) {
    return columns.get(column).name();
  }

  List<String> names(Collection<Integer> positions) {
    return positions.stream().map(this::name).toList();
  }

  Absences absences() {
    return absences;
  }

  int size() {
    return columns.size();
  }

  /** The columns whose values have a type before any mapping, and may not fit it. */
  Set<Integer> typedColumns() {
    return declared.keySet();
  }

  /** Whether a column is text only because it has no type, or none that this database has. */
  boolean mayBeNumbersAsText(int column) {
    return !declared.containsKey(column)
        || (source.columns().get(column).type().kind().isNumber()
            && columns.get(column).type().kind() == SqlType.Kind.TEXT);
  }

  Optional<Integer> find(String written) {
    return Planning.named(columns, Column::name, written).map(columns::indexOf);
  }

  int require(String written, Origin origin, String option) {
    return find(written)
        .orElseThrow(
            () ->
                origin.invalid(
                    "%s: the source has no column '%s'. %s"
                        .formatted(
                            option,
                            written,
                            Suggestions.suggest(
                                written, columns.stream().map(Column::name).toList()))));
  }

  SqlType typeOf(int column) {
    return declared.getOrDefault(column, planning.conversions().text());
  }

  /** A column as expressions see it. */
  Value value(int column) {
    SqlType type = typeOf(column);
    return source.kind() == SourceShape.Kind.SAME_DATABASE
        ? staged(new Reading(column, type))
        : fromText(column, type);
  }

  /**
   * A column as the type of whatever it is assigned to or compared with. It is unfit only where its
   * {@link #value} is not.
   */
  Value as(int column, SqlType type) {
    if (type.kind() == SqlType.Kind.FLOAT) {
      takenAsFloat.add(column);
    }
    // Each database spells arrays in its own way.
    boolean foreignArray =
        source.kind() == SourceShape.Kind.OTHER_DATABASE
            && planning.conversions().elementOf(type).isPresent();
    return declared.containsKey(column) && !foreignArray
        ? convert(value(column), type)
        : fromText(column, type);
  }

  /** The same, for a column of the target that takes it as it is. */
  Value stored(int column, SqlType type) {
    if (declared.containsKey(column)) {
      return as(column, type);
    }
    Reading reading = reading(column, type);
    if (TypeRules.refusesCodes(planning, type)) {
      return read(reading.refusingCodes(), type);
    }
    Optional<TextLimit> limit = planning.conversions().textLimit(type);
    if (limit.isEmpty() || !reading.isVerbatim()) {
      return as(column, type);
    }
    // A test in SQL would cost a second copy of all rows.
    Value tested = staged(reading.within(limit.get()));
    return new Value(
        planning.conversions().narrowed(tested.sql(), type), type, tested.unfit(), false);
  }

  Value convert(Value from, SqlType to) {
    if (from.type().equals(to)) {
      return new Value(from.sql(), to, Sql.FALSE, from.convertsInSql());
    }
    String converted = planning.conversions().convert(from.sql(), from.type(), to);
    return planning.conversions().alwaysFits(from.type(), to)
        ? new Value(converted, to, Sql.FALSE, from.convertsInSql())
        : new Value(
            converted,
            to,
            Sql.and(from.sql() + " is not null", "(" + converted + ") is null"),
            true);
  }

  /** A column's text as it arrived. */
  String arrived(int column) {
    if (readings.stream().noneMatch(reading -> reading.column() == column)) {
      value(column);
    }
    return soFar().arrived(column, planning.dialect());
  }

  /** The readings asked for so far. */
  Input soFar() {
    return new Input(
        columns,
        source.kind() != SourceShape.Kind.SAME_DATABASE,
        readings.stream()
            .map(
                reading ->
                    takenAsFloat.contains(reading.column())
                        ? reading
                        : reading.takingNegativeZero())
            .toList(),
        absences,
        new Widths(planning).packsTexts(columns.size()));
  }

  /** The readings asked for, and the text of every column that has none. */
  Input complete() {
    IntStream.range(0, columns.size()).forEach(this::arrived);
    return soFar();
  }

  private Value fromText(int column, SqlType type) {
    return read(reading(column, type), type);
  }

  private Reading reading(int column, SqlType type) {
    return Reading.meantFor(
        column, type, planning.conversions(), source.kind() == SourceShape.Kind.OTHER_DATABASE);
  }

  private Value read(Reading reading, SqlType type) {
    Conversions conversions = planning.conversions();
    Value arrived = staged(reading);
    if (arrived.type().equals(type)) {
      return arrived;
    }
    if (type.kind() != SqlType.Kind.OTHER) {
      Value fitted = convert(arrived, type);
      return new Value(fitted.sql(), type, Sql.or(arrived.unfit(), fitted.unfit()), true);
    }
    // Only the database can read its own types.
    String given =
        arrived.type().kind() == SqlType.Kind.TEXT
            ? "(" + Sql.when("trim(" + arrived.sql() + ") <> ''", arrived.sql()) + ")"
            : arrived.sql();
    String value = conversions.convert(given, arrived.type(), type);
    if (!reading.isVerbatim() && !reading.json()) {
      // It also reads what it prints, such as money with the sign of its currency.
      String kept = soFar().keptText(readings.indexOf(reading), planning.dialect());
      String printed = conversions.convert(kept, conversions.text(), type);
      value =
          "coalesce(%s, %s)"
              .formatted(
                  value, Sql.when(conversions.asText(printed, type) + " = " + kept, printed));
    }
    return new Value(
        value,
        type,
        Sql.and(Sql.or(arrived.unfit(), given + " is not null"), "(" + value + ") is null"),
        true);
  }

  private Value staged(Reading reading) {
    int index = positions.computeIfAbsent(reading, key -> readings.size());
    if (index == readings.size()) {
      readings.add(reading);
    }
    String unfit =
        reading.isVerbatim()
            ? Sql.FALSE
            : Sql.and(
                Input.value(index) + " is null",
                soFar().keptText(index, planning.dialect()) + " <> ''");
    return new Value(Input.value(index), reading.type(), unfit, false);
  }

  /** A watermark must compare here as it does in the source, so its numbers cannot be text. */
  private SqlType holding(Column foreign) {
    SqlType type = planning.conversions().holding(foreign.type());
    Watermark watermark = planning.step().watermark();
    return watermark != null
            && InputNames.bare(watermark.column()).equals(InputNames.bare(foreign.name()))
            && foreign.type().kind().isNumber()
            && !type.kind().isNumber()
        ? planning.type("decimal", planning.step().origin().at("watermark"))
        : type;
  }

  private SqlType localType(Column column) {
    return switch (source.kind()) {
      case FILE -> planning.conversions().text();
      case OTHER_DATABASE -> holding(column);
      case SAME_DATABASE -> column.type();
    };
  }
}
