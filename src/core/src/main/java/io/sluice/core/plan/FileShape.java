package io.sluice.core.plan;

import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FileTarget;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Assignments.Assignment;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A file that a step writes, as the empty table that its rows are planned and checked for. */
public final class FileShape {
  private FileShape() {}

  /** Before the source is known: the columns that the step names, as text. */
  static TableShape provisional(Session session, LoadStep step, FileTarget file) {
    Stream<String> names =
        step.columns().isEmpty()
            ? Stream.concat(file.types().keySet().stream(), step.key().stream())
            : step.columns().keySet().stream();
    SqlType text = session.dialect().conversions().text();
    Set<String> seen = new HashSet<>();
    return of(
        step,
        names.filter(name -> seen.add(InputNames.bare(name)) || !step.columns().isEmpty()).toList(),
        name -> text);
  }

  /**
   * With the step's {@code columns}, or else all of the source's.
   *
   * @param ownTypes those of their values, for the columns that the target gives none
   */
  static TableShape of(
      Planning planning, FileTarget file, SourceShape source, Map<String, SqlType> ownTypes) {
    LoadStep step = planning.step();
    List<String> names =
        step.columns().isEmpty() ? source.names() : List.copyOf(step.columns().keySet());
    if (file.format() == FileTarget.Format.XML) {
      names.stream()
          .filter(name -> !FileTarget.XML_NAME.matcher(name).matches())
          .findFirst()
          .ifPresent(
              name -> {
                throw step.origin()
                    .at("target")
                    .invalid(
                        "'%s' cannot be the name of an XML element. List the file's columns under 'columns', with names of letters, digits and _."
                            .formatted(name));
              });
    }
    TableShape untyped = of(step, names, name -> planning.conversions().text());
    Map<String, SqlType> types = new HashMap<>(ownTypes);
    file.types()
        .forEach(
            (name, type) -> {
              Origin origin = step.origin().at("target", "types", name);
              types.put(
                  Planning.column(untyped, name, origin, "types").name(),
                  planning.type(type, origin));
            });
    return of(step, names, name -> types.getOrDefault(name, planning.conversions().text()));
  }

  /** Those whose column says how values are ordered. A file's is text also for want of a type. */
  static List<Assignment> typed(LoadStep step, List<Assignment> assignments) {
    FileTarget file = step.file();
    return assignments.stream()
        .filter(
            each ->
                file == null
                    || each.column().type().kind() != SqlType.Kind.TEXT
                    || InputNames.find(
                            List.copyOf(file.types().keySet()), name -> name, each.column().name())
                        .isPresent())
        .toList();
  }

  /** The SQL that stands for a target after {@code from}. A file has no rows yet. */
  public static String rowsOf(TableShape target, TableName table, Dialect dialect) {
    if (!target.name().schema().isEmpty()) {
      return dialect.syntax().table(table);
    }
    List<String> columns =
        target.columns().stream()
            .map(
                column ->
                    dialect.conversions().nullOf(column.type())
                        + " as "
                        + dialect.syntax().quote(column.name()))
            .toList();
    return "(select %s limit 0)".formatted(Sql.list(columns));
  }

  private static TableShape of(
      LoadStep step, List<String> names, Function<String, SqlType> typeOf) {
    return of(new TableName("", step.target()), names, typeOf);
  }

  /** A table without constraints. */
  static TableShape of(TableName table, List<String> names, Function<String, SqlType> typeOf) {
    return new TableShape(
        table,
        names.stream()
            .map(
                name ->
                    new TableColumn(name, typeOf.apply(name), true, TableColumn.Fill.NULL, null))
            .toList(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null);
  }
}
