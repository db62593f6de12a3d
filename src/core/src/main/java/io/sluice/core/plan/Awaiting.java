package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans how one lookup finds the rows that are {@link Awaited}. */
abstract class Awaiting {
  final Planning planning;
  final Sought sought;
  private final Map<TableColumn, TableColumn> drawn = new LinkedHashMap<>();

  /**
   * What a lookup seeks.
   *
   * @param number its rule's
   * @param values a row's SQL for each of the {@code columns}
   */
  record Sought(
      int number,
      TableShape table,
      List<String> columns,
      List<String> values,
      List<Integer> inputs) {}

  Awaiting(Planning planning, Sought sought) {
    this.planning = planning;
    this.sought = sought;
  }

  /**
   * The number of the row that an input row awaits, given that it has {@code missed} in the table.
   * Rows that await the same one have the same.
   */
  abstract String number(String missed);

  /** How many such rows it has found; null for none. */
  abstract String matches(String missed);

  /** The awaited row's value in a column; empty where the database draws it. */
  abstract Optional<String> known(TableColumn column);

  /** Hears that an expression needs more of a drawn value than a placeholder can give. */
  abstract void cannotWaitFor(TableColumn column, Origin origin);

  abstract Optional<Awaited> plan(Rule rule, String source, Set<TableColumn> used);

  /** What it adds to the lookup's join. */
  String join() {
    return "";
  }

  /** That the lookup sees a row of the table. */
  String sees() {
    return Sql.TRUE;
  }

  /** The columns that staged rows need for it. */
  List<Column> attached(Set<TableColumn> used) {
    return List.of();
  }

  /**
   * Hears, once all columns are planned, which target columns have placeholders, and which use any
   * row of the load.
   */
  void settle(
      List<MappedColumn> filled,
      Set<TableColumn> used,
      Set<String> placeheld,
      Set<String> inherited) {}

  final String value(TableColumn column, String missed) {
    return known(column).orElseGet(() -> placeholder(column, number(missed)));
  }

  /**
   * Hears that a target column's expression names a column of the lookup. A placeholder can be
   * replaced only where it is the expression's value.
   */
  final void feeds(
      TableColumn target, List<Token> expression, TableColumn column, String name, Origin origin) {
    if (known(column).isPresent()) {
      return;
    }
    List<Token> tokens = expression.subList(1, expression.size() - 1);
    boolean isValue =
        (tokens.size() == 1 && tokens.get(0).is(name))
            || (tokens.size() > 4
                && tokens.get(0).is("coalesce")
                && tokens.get(2).is(name)
                && tokens.get(3).is(",")
                && isOneCall(tokens));
    if (isValue && hasPlaceholders(column.type())) {
      drawn.put(target, column);
    } else {
      cannotWaitFor(column, origin);
    }
  }

  final Map<String, String> drawn() {
    Map<String, String> names = new LinkedHashMap<>();
    drawn.forEach((target, column) -> names.put(target.name(), column.name()));
    return names;
  }

  private static boolean isOneCall(List<Token> tokens) {
    int depth = 0;
    for (Token token : tokens.subList(1, tokens.size() - 1)) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasPlaceholders(SqlType type) {
    return type.kind().isNumber()
        || type.sql().equalsIgnoreCase("uuid")
        || (type.kind() == SqlType.Kind.TEXT && (type.size() == 0 || type.size() >= 36));
  }

  /** Numbers count down from the top of their type, where no generated key has come yet. */
  private String placeholder(TableColumn column, String number) {
    Conversions conversions = planning.conversions();
    if (column.type().kind().isNumber()) {
      long top =
          Stream.concat(
                  Stream.of(column),
                  drawn.keySet().stream().filter(target -> column.equals(drawn.get(target))))
              .mapToLong(holder -> top(holder.type()))
              .min()
              .orElseThrow();
      return "(%d - %s)".formatted(top, number);
    }
    String digits =
        conversions.asText("(100000000000 + %s)".formatted(number), conversions.bigint());
    return hasPlaceholders(column.type())
        ? conversions.convert(
            planning.texts().concat(planning.texts().literal("ffffffff-ffff-4fff-8fff-"), digits),
            conversions.text(),
            column.type())
        : conversions.nullOf(column.type());
  }

  private static long top(SqlType type) {
    double top =
        type.size() == 0
            ? Double.MAX_VALUE
            : switch (type.kind()) {
              case INTEGER -> Math.pow(2, type.size() - 1);
              case DECIMAL, TEXT -> Math.pow(10, type.size() - type.scale());
              default -> 1 << 24;
            };
    return (long) Math.min(top, 1e18) - 1;
  }
}
