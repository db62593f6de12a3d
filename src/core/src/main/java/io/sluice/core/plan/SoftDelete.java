package io.sluice.core.plan;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How {@code delete_missing.set} marks a target row. The SQL is over the target's columns.
 *
 * @param marks the values that it gets, by column
 * @param isMarked that it has got them
 * @param defaults what a row that comes back gets, in those columns that the step does not write
 * @param isToUnmark that it is marked, and lacks some of these
 */
public record SoftDelete(
    Map<String, String> marks, String isMarked, Map<String, String> defaults, String isToUnmark) {
  /**
   * A constant tells by itself that a row is marked. Failing that, any value but the default does,
   * as with a time of deletion.
   */
  static SoftDelete plan(
      Planning planning, TableShape target, Transform transform, Keys keys, List<String> updated) {
    LoadStep step = planning.step();
    Conversions conversions = planning.conversions();
    Origin set = step.origin().at("delete_missing", "set");
    if (!keys.unique() && step.deleteWithin() != null) {
      throw set.invalid(
          "set: with 'where', %s needs a unique key on (%s), or rows outside the slice would be marked too. Add one."
              .formatted(target.name(), Sql.list(keys.names())));
    }
    Map<String, String> marks = new LinkedHashMap<>();
    Map<String, String> defaults = new LinkedHashMap<>();
    List<String> byConstant = new ArrayList<>();
    List<String> offDefault = new ArrayList<>();
    List<String> apart = new ArrayList<>();
    step.deleteBy()
        .forEach(
            (written, sql) -> {
              Origin origin = set.at(written);
              TableColumn column = Planning.column(target, written, origin, "set");
              if (keys.names().contains(column.name())
                  || column.fill() == TableColumn.Fill.COMPUTED
                  || column.fill() == TableColumn.Fill.IDENTITY) {
                throw origin.invalid(
                    "set: '%s' is of the key, or the database fills it. Mark another column."
                        .formatted(column.name()));
              }
              String expression = "(" + planning.expression(sql, origin) + ")";
              SqlType type =
                  planning.typeOf(
                      expression, planning.syntax().table(target.name()), origin, "set");
              String mark = "(" + conversions.convert(expression, type, column.type()) + ")";
              String name = planning.syntax().quote(column.name());
              marks.put(column.name(), mark);
              if (isConstant(planning.written(sql, origin))) {
                if (holds(planning, Sql.and(expression + " is not null", mark + " is null"))) {
                  throw origin.invalid(
                      "set: %s is no value for %s, which is %s."
                          .formatted(sql, column.name(), column.type().sql()));
                }
                byConstant.add(Sql.not(conversions.differ(name, mark, column.type())));
                apart.add(
                    updated.contains(column.name())
                        ? Sql.TRUE
                        : conversions.differ(
                            mark, column.knownDefault(conversions), column.type()));
              }
              if (column.hasKnownDefault() && transform.find(column.name()).isEmpty()) {
                defaults.put(column.name(), column.knownDefault(conversions));
                offDefault.add(
                    conversions.differ(name, column.knownDefault(conversions), column.type()));
              }
            });
    boolean byConstants = holds(planning, Sql.or(apart));
    if (!byConstants && (marks.size() == byConstant.size() || offDefault.isEmpty())) {
      throw set.invalid(
          "set: nothing would tell a marked row from the others. Give a column a constant other than its default, as in 'deleted: \"true\"'.");
    }
    String isMarked = byConstants ? Sql.and(byConstant) : Sql.or(offDefault);
    return new SoftDelete(marks, isMarked, defaults, Sql.and(isMarked, Sql.or(offDefault)));
  }

  private static boolean holds(Planning planning, String condition) {
    return planning.session().exists("(select 1 as sl_one) o where " + condition);
  }

  private static boolean isConstant(SqlText sql) {
    return sql.significant().stream()
        .allMatch(
            token ->
                token.kind() == Token.Kind.STRING
                    || token.kind() == Token.Kind.NUMBER
                    || Stream.of("true", "false", "null", "-", "date", "timestamp")
                        .anyMatch(token::is));
  }
}
