package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.TextRow;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.values.Reading;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads text from outside the database into a relation: that of files, of another database, or of
 * stored rows that re-enter. A row that is malformed or does not convert becomes a {@link BadRow}.
 */
final class Intake {

  /** Where the text comes from, which says how it is read. */
  enum Origin {
    FILE,
    DATABASE,
    /** Values that a node has had as its input before. */
    NODE
  }

  private static final int LONGEST_SHOWN = 200;

  private final NodeScope scope;
  private final List<Column> columns;
  private final List<Column> sent = new ArrayList<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Map<Integer, Respelling> respellings = new HashMap<>();
  private final List<Tag> tags;
  private long rows;
  private boolean anyBad;

  /** Takes the columns with the types that they are to have, and the tags that the rows know. */
  Intake(NodeScope scope, List<Column> columns, Origin origin, List<Tag> tags) {
    this.scope = scope;
    this.columns = columns;
    this.tags = Stream.concat(tags.stream(), Stream.of(Tag.FAULT)).toList();
    columns.forEach(column -> add(column, origin));
  }

  private void add(Column column, Origin origin) {
    Conversions conversions = scope.conversions();
    FlowPlan plan = scope.flow().plan();
    String node = scope.node().name();
    int index = readings.size();
    boolean fromFile = origin == Origin.FILE;
    Reading reading = Reading.meantFor(index, column.type(), conversions, !fromFile);
    Optional<SqlType> fedType =
        plan.fedType(node, column.name()).filter(fed -> origin != Origin.NODE);
    if (fedType.filter(fed -> fed.kind() == Kind.FLOAT).isEmpty()) {
      reading = reading.takingNegativeZero();
    }
    if (column.type().holdsAnyText() && (!fromFile || plan.isUntyped(node, column.name()))) {
      fedType
          .flatMap(fed -> Respelling.of(index, fed, conversions, fromFile))
          .ifPresent(respelling -> respellings.put(index, respelling));
    }
    Respelling respelling = respellings.get(index);
    readings.add(respelling == null ? reading : respelling.reading());
    sent.add(
        column.type().kind() == Kind.OTHER
            ? new Column(column.name(), readings.get(index).type())
            : column);
  }

  List<Reading> readings() {
    return readings;
  }

  Relation withoutRows() {
    return Relation.empty(scope.conversions(), columns, withoutFault());
  }

  Relation load(Durability durability, TextSource source) {
    return load(
        durability,
        sink -> {
          try (TextRows row = source.open(readings, /* surveyFirst= */ true)) {
            while (row.next()) {
              sink.accept(row, 0);
            }
            row.notes().forEach(scope.running()::note);
          }
        });
  }

  /** Loads the rows that {@code reader} shows to the consumer, each with its {@link Tag#ENTRY}. */
  Relation load(Durability durability, Consumer<ObjLongConsumer<TextRow>> reader) {
    NodeRun run = scope.running();
    boolean arrivesTyped = sent.equals(columns);
    @Nullable String[] values = new String[columns.size() + tags.size()];
    Relation loaded =
        run.load(
            "loaded",
            sent,
            tags,
            arrivesTyped ? durability : Durability.FAST,
            sink -> reader.accept((row, entry) -> sink.accept(encode(row, entry, values))));
    String table = arrivesTyped ? loaded.from() : convert(loaded, durability);
    return new Relation(table, columns, anyBad ? tags : withoutFault());
  }

  private @Nullable String[] encode(TextRow row, long entry, @Nullable String[] values) {
    rows++;
    String malformed = row.malformed();
    String reasons = malformed == null ? "" : Fault.MALFORMED.with(malformed);
    for (int index = 0; index < columns.size(); index++) {
      // A separator too many or too few shifts all the fields of a line but the first.
      values[index] = malformed == null || index == 0 ? value(row, index) : null;
      String arrived = values[index] == null && malformed == null ? row.arrived(index) : null;
      if (arrived != null && (!arrived.isBlank() || sent.get(index).type().kind() == Kind.TEXT)) {
        reasons += misfit(columns.get(index), arrived);
      }
    }
    for (int index = 0; index < tags.size(); index++) {
      values[columns.size() + index] =
          switch (tags.get(index)) {
            case FILE -> row.file();
            case LINE -> row.line() == 0 ? null : Long.toString(row.line());
            case GAPS -> Json.write(lacked(row));
            case ENTRY, FROM -> Long.toString(entry);
            case FAULT -> reasons.isEmpty() ? null : bad(row, reasons);
          };
    }
    return values;
  }

  private @Nullable String value(TextRow row, int index) {
    Respelling respelling = respellings.get(index);
    return respelling == null
        ? row.converted(index)
        : respelling.apply(row.arrived(index), row.converted(index));
  }

  private List<String> lacked(TextRow row) {
    return IntStream.range(0, columns.size())
        .filter(row::lacks)
        .mapToObj(index -> columns.get(index).name())
        .toList();
  }

  private String misfit(Column column, String value) {
    Fault fault = faultOf(column);
    boolean whole = column.type().kind() == Kind.INTEGER && value.strip().matches("-?[0-9]+");
    return fault.with(
        "%s'%s' %s"
            .formatted(
                fault.inputs().isEmpty() ? column.name() + " = " : "",
                value.codePointCount(0, value.length()) > LONGEST_SHOWN
                    ? value.substring(0, value.offsetByCodePoints(0, LONGEST_SHOWN))
                    : value,
                whole ? "is out of range for " + column.type().sql() : column.type().complaint()));
  }

  private Fault faultOf(Column column) {
    String node = scope.node().name();
    return Node.of(scope.node()).faults(node).stream()
        .filter(fault -> fault.kind().equals("type"))
        .filter(fault -> Lineage.isAmong(fault.inputs(), column.name()))
        .findFirst()
        .orElse(Fault.misfitAt(node));
  }

  private String bad(TextRow row, String reasons) {
    anyBad = true;
    Map<String, @Nullable String> arrived = new LinkedHashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      if (!row.lacks(index)) {
        arrived.put(columns.get(index).name(), row.arrived(index));
      }
    }
    String spellings = row.spellings();
    return BadRow.at(scope.node().name(), rows, Json.write(arrived), reasons)
        + (spellings == null ? "" : BadRow.SPELLINGS.of(spellings));
  }

  /** Has the database convert the types that only it knows. */
  private String convert(Relation loaded, Durability durability) {
    Dialect dialect = scope.session().dialect();
    Fields texts = loaded.fields("x");
    TypedTexts typed = new TypedTexts(scope, texts.all(), columns);
    String bad =
        BadRow.at(
            scope.node().name(),
            "x.sl_row",
            loaded.json("x", dialect),
            typed.reasons(this::faultOf),
            dialect);
    Select converted =
        new Fields(typed.converted(), texts.tags())
            .selections()
            .tag(Tag.FAULT, "coalesce(x.sl_fault, %s)".formatted(Sql.when(typed.anyMisfit(), bad)))
            .at("x.sl_row", loaded.as("x"));
    NodeRun run = scope.running();
    run.fill("converted", converted.query(), durability);
    anyBad = scope.session().exists(run.table("converted") + " where sl_fault is not null");
    return run.table("converted");
  }

  private List<Tag> withoutFault() {
    return tags.subList(0, tags.size() - 1);
  }
}
