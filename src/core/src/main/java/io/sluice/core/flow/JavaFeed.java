package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.project.Project;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a {@link JavaNode} gives. */
final class JavaFeed implements Feed {

  private final NodeScope scope;
  private final String name;
  private final JavaNode code;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  JavaFeed(NodeScope scope, Project project, String name) {
    this.scope = scope;
    this.name = name;
    this.code = find(project, name);
    Map<String, String> inputTypes = new LinkedHashMap<>();
    Map<String, SqlType> known = new HashMap<>();
    for (Column column : scope.inputs().isEmpty() ? List.<Column>of() : scope.input().columns()) {
      inputTypes.put(InputNames.normal(column.name()), column.type().sql());
      known.put(column.type().sql(), column.type());
    }
    guarded(
        () ->
            code.columns(inputTypes)
                .forEach(
                    (column, type) -> {
                      if (positions.put(InputNames.normal(column), columns.size()) != null) {
                        throw SluiceException.invalid(
                            name + " declares the column '" + column + "' twice. Rename one.");
                      }
                      columns.add(
                          new Column(
                              column,
                              known.computeIfAbsent(type, written -> scope.type(column, written))));
                    }));
    if (columns.isEmpty()) {
      throw SluiceException.invalid(name + " declares no columns. Override its method 'columns'.");
    }
  }

  private static JavaNode find(Project project, String name) {
    try {
      Optional<Object> bean = project.bean(name);
      Class<?> type =
          bean.isPresent() ? bean.get().getClass() : Class.forName(name, false, project.plugins());
      if (!JavaNode.class.isAssignableFrom(type)) {
        throw SluiceException.invalid(name + " must implement " + JavaNode.class.getName() + ".");
      }
      return (JavaNode) (bean.isPresent() ? bean.get() : type.getConstructor().newInstance());
    } catch (ClassNotFoundException e) {
      throw SluiceException.invalid(
          "There is no class or Spring bean "
              + name
              + ". Put its jar in plugins/, and give the class's full name.");
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new SluiceException(
          SluiceException.Kind.INVALID,
          "Cannot create %s: %s. It needs a public constructor without arguments, and its libraries in plugins/."
              .formatted(name, Objects.requireNonNullElse(e.getCause(), e)),
          e);
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<Column> sent() {
    return columns.stream()
        .map(column -> new Column(column.name(), scope.conversions().text()))
        .toList();
  }

  @Override
  public void send(Sink sink) {
    if (scope.inputs().isEmpty()) {
      transform(Stream.empty(), sink);
      return;
    }
    Fields fields = scope.input().fields("i");
    String texts =
        fields.all().stream()
            .map(field -> scope.conversions().asText(field.sql(), field.type()))
            .collect(Collectors.joining(", "));
    List<String> names =
        fields.all().stream().map(field -> InputNames.normal(field.name())).toList();
    // The node's own session is busy with the bulk load, and the input is already committed.
    scope
        .session()
        .database()
        .read(
            session -> {
              session.stream(
                  "select " + texts + " from " + scope.input().as("i") + " order by i.sl_row",
                  rows -> transform(rows.map(row -> byName(names, row)), sink));
              return true;
            });
  }

  @Override
  public String place(long row, @Nullable String file, long line) {
    return "Row " + row + " of " + name;
  }

  private void transform(Stream<Map<String, @Nullable String>> input, Sink sink) {
    Map<String, @Nullable String> parameters = new LinkedHashMap<>();
    scope
        .parameters()
        .values()
        .forEach((parameter, value) -> parameters.put(parameter, value.text()));
    guarded(
        () -> {
          try (Stream<Map<String, @Nullable String>> output = code.transform(input, parameters)) {
            output.sequential().forEachOrdered(row -> sink.add(values(row), null, 0));
          }
        });
  }

  private @Nullable String[] values(Map<String, @Nullable String> row) {
    @Nullable String[] values = new String[columns.size()];
    row.forEach(
        (column, value) -> {
          Integer position =
              positions.containsKey(column)
                  ? positions.get(column)
                  : positions.get(InputNames.normal(column));
          if (position == null) {
            throw SluiceException.failed(
                name
                    + " gave a row with the column '"
                    + column
                    + "'. Declare it in the method 'columns', or remove it from the row.");
          }
          values[position] = value;
        });
    return values;
  }

  /**
   * Whatever the user's code throws ends the step; Sluice's own faults pass through it as they are.
   */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (SluiceException | Cancellation.CancelledException e) {
      throw e;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      String place =
          Arrays.stream(e.getStackTrace())
              .filter(frame -> frame.getModuleName() == null)
              .findFirst()
              .map(frame -> " at " + frame)
              .orElse("");
      throw SluiceException.failed(name + " threw " + e + place, e);
    }
  }

  private Map<String, @Nullable String> byName(List<String> names, List<@Nullable String> values) {
    scope.session().throwIfCancelled();
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    for (int index = 0; index < names.size(); index++) {
      row.put(names.get(index), values.get(index));
    }
    return row;
  }
}
