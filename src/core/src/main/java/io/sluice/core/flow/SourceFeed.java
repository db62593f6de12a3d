package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.values.Reading;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of files, or of a table or query in another database. */
final class SourceFeed implements Feed {
  private final TextSource source;
  private final List<Column> columns;
  private final List<Column> sent;
  private final List<Note> notes = new ArrayList<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Map<Integer, Respelling> respellings = new HashMap<>();

  private SourceFeed(NodeScope scope, TextSource source, List<Column> columns, boolean fromFile) {
    this.source = source;
    this.columns = columns;
    Conversions conversions = scope.conversions();
    for (Column column : columns) {
      int index = readings.size();
      Reading reading = Reading.meantFor(index, column.type(), conversions, !fromFile);
      Optional<SqlType> fedType = scope.plan().fedType(scope.node().name(), column.name());
      if (fedType.filter(fed -> fed.kind() == Kind.FLOAT).isEmpty()) {
        reading = reading.takingNegativeZero();
      }
      if (column.type().holdsAnyText()
          && (!fromFile || scope.plan().isUntyped(scope.node().name(), column.name()))) {
        fedType
            .flatMap(fed -> Respelling.of(index, fed, conversions, fromFile))
            .ifPresent(respelling -> respellings.put(index, respelling));
      }
      Respelling respelling = respellings.get(index);
      readings.add(respelling == null ? reading : respelling.reading());
    }
    this.sent =
        IntStream.range(0, columns.size())
            .mapToObj(
                index ->
                    columns.get(index).type().kind() == Kind.OTHER
                        ? new Column(columns.get(index).name(), readings.get(index).type())
                        : columns.get(index))
            .toList();
  }

  static Feed ofFiles(NodeScope scope, List<SourceFile> files, FileFormats formats) {
    Source.File options = formats.source();
    TextSource source =
        new FileSource(files, formats, options.types().keySet()).filteredBy(conditions(scope));
    Fields found = Fields.of(source.columns(), Relation::physical);
    Map<String, SqlType> types = new HashMap<>();
    options
        .types()
        .forEach((column, type) -> types.put(found.get(column).name(), scope.type(column, type)));
    List<Column> columns =
        source.columns().stream()
            .map(
                column ->
                    new Column(
                        column.name(),
                        types.getOrDefault(column.name(), scope.conversions().text())))
            .toList();
    SourceFeed feed = new SourceFeed(scope, source, columns, /* fromFile= */ true);
    if (options.dateFormat() != null) {
      feed.requireTyped(Kind::hasDate, "date_format", "date");
    }
    if (",".equals(options.decimal())) {
      feed.requireTyped(Kind::isNumber, "decimal", "number");
    }
    return GappedFeed.of(feed, source.lackedByFile(), scope.conversions().text());
  }

  /** The conditions by which later nodes filter and route this one's rows. */
  private static List<String> conditions(NodeScope scope) {
    List<String> conditions = new ArrayList<>();
    for (FlowNode node : scope.graph().nodes()) {
      if (scope.graph().upTo(node.name()).stream()
          .noneMatch(input -> input.name().equals(scope.node().name()))) {
        continue;
      }
      if (node.operation() instanceof Operation.Filter filter) {
        conditions.add(filter.condition());
      } else if (node.operation() instanceof Operation.Route route) {
        conditions.addAll(route.groups().values());
      }
    }
    return conditions;
  }

  private void requireTyped(Predicate<Kind> kinds, String option, String what) {
    if (readings.stream()
        .map(reading -> Objects.requireNonNullElse(reading.element(), reading).type().kind())
        .noneMatch(kinds)) {
      throw SluiceException.invalid(
          "'%1$s' would have no effect, because no column of the file is a %2$s or feeds one. Name its %2$s columns under 'types'."
              .formatted(option, what));
    }
  }

  static Feed ofDatabase(NodeScope scope, TextSource source) {
    return new SourceFeed(
        scope,
        source,
        source.columns().stream()
            .map(column -> new Column(column.name(), scope.conversions().holding(column.type())))
            .toList(),
        /* fromFile= */ false);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<Column> sent() {
    return sent;
  }

  @Override
  public void send(Sink sink) {

    @Nullable String[] values = new String[sent.size()];
    try (TextRows rows = source.open(readings, /* surveyFirst= */ true)) {
      for (long row = 1; rows.next(); row++) {
        if (rows.malformed() != null) {
          throw SluiceException.failed(
              place(row, rows.file(), rows.line())
                  + ": "
                  + rows.malformed()
                  + ". Correct the line.");
        }
        for (int index = 0; index < values.length; index++) {
          Respelling respelling = respellings.get(index);
          values[index] =
              respelling == null
                  ? rows.converted(index)
                  : respelling.apply(rows.arrived(index), rows.converted(index));
          String arrived = values[index] == null ? rows.arrived(index) : null;
          if (arrived != null
              && (!arrived.isBlank() || sent.get(index).type().kind() == Kind.TEXT)) {
            throw Feed.misfit(place(row, rows.file(), rows.line()), columns.get(index), arrived);
          }
        }
        sink.add(values, rows.file(), rows.line());
      }
      notes.addAll(rows.notes());
    }
  }

  @Override
  public List<Note> notes() {
    return notes;
  }

  @Override
  public String place(long row, @Nullable String file, long line) {
    return file == null ? "Row " + row : file + ", line " + line;
  }
}
