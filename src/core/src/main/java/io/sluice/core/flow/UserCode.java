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
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's {@link JavaNode}, with the columns that it declares for a node's input. */
final class UserCode {

  private final String name;
  private final JavaNode code;
  private final List<String> inputNames = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<String, @Nullable String> parameters = new LinkedHashMap<>();

  UserCode(NodeScope scope, String name) {
    this.name = name;
    this.code = find(scope.flow().project(), name);
    scope.flow().parameters().values().forEach((key, value) -> parameters.put(key, value.text()));
    Map<String, String> inputTypes = new LinkedHashMap<>();
    Map<String, SqlType> known = new HashMap<>();
    for (Column column : scope.inputs().isEmpty() ? List.<Column>of() : scope.input().columns()) {
      inputNames.add(InputNames.normal(column.name()));
      inputTypes.put(InputNames.normal(column.name()), column.type().sql());
      known.put(column.type().sql(), column.type());
    }
    guarded(() -> code.columns(inputTypes))
        .forEach(
            (column, type) -> {
              if (positions.put(InputNames.normal(column), columns.size()) != null) {
                throw SluiceException.invalid(
                    name + " declares the column '" + column + "' twice. Rename one.");
              }
              columns.add(
                  new Column(
                      column, known.computeIfAbsent(type, written -> scope.type(column, written))));
            });
    if (columns.isEmpty()) {
      throw SluiceException.invalid(name + " declares no columns. Override its method 'columns'.");
    }
  }

  List<Column> columns() {
    return columns;
  }

  boolean isRowByRow() {
    return code instanceof JavaNode.RowByRow;
  }

  void transform(Stream<List<@Nullable String>> input, Consumer<List<@Nullable String>> output) {
    guarded(
        () -> {
          try (Stream<Map<String, @Nullable String>> rows =
              code.transform(input.map(this::byName), parameters)) {
            rows.sequential().forEachOrdered(row -> output.accept(values(row)));
          }
          return true;
        });
  }

  /** Transforms one row, unless the code rejects it; then it says why. */
  Optional<String> transformRow(
      List<@Nullable String> input, Consumer<List<@Nullable String>> output) {
    return guarded(
        () -> {
          try {
            ((JavaNode.RowByRow) code)
                .transformRow(byName(input), parameters)
                .forEach(row -> output.accept(values(row)));
            return Optional.empty();
          } catch (JavaNode.RowRejectedException e) {
            return Optional.of(String.valueOf(e.getMessage()));
          }
        });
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

  private List<@Nullable String> values(Map<String, @Nullable String> row) {
    @Nullable String[] values = new String[columns.size()];
    row.forEach(
        (column, value) -> {
          Integer position =
              positions.containsKey(column)
                  ? positions.get(column)
                  : positions.get(InputNames.normal(column));
          if (position == null) {
            throw SluiceException.failed(
                "%s gave a row with the column '%s'. Declare it in the method 'columns', or remove it from the row."
                    .formatted(name, column));
          }
          values[position] = value;
        });
    return Arrays.asList(values);
  }

  /**
   * Whatever the user's code throws ends the step; Sluice's own faults pass through it as they are.
   */
  private <T> T guarded(Supplier<T> work) {
    try {
      return Objects.requireNonNull(work.get(), "it returned null");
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

  private Map<String, @Nullable String> byName(List<@Nullable String> values) {
    Map<String, @Nullable String> row = new LinkedHashMap<>();
    for (int index = 0; index < inputNames.size(); index++) {
      row.put(inputNames.get(index), values.get(index));
    }
    return row;
  }
}
