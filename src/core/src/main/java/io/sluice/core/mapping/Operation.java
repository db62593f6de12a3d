package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a flow node does with its inputs. */
public sealed interface Operation {
  /** The columns that it works out, each with its SQL expression. */
  default Map<String, String> computed() {
    if (this instanceof Expression expression) {
      return expression.columns();
    }
    if (this instanceof Procedure procedure) {
      return procedure.columns();
    }
    return this instanceof Aggregate aggregate ? aggregate.columns() : Map.of();
  }

  /** Its SQL expressions and conditions over the input's rows. */
  default Collection<String> expressions() {
    if (this instanceof Filter filter) {
      return List.of(filter.condition());
    }
    return this instanceof Route route ? route.groups().values() : computed().values();
  }

  /** Reads a file, table or query, of whose columns the {@code optional} ones may come and go. */
  record Read(Source source, List<Ordering> orderBy, List<String> optional) implements Operation {}

  /** All rows of all inputs, by column name. */
  record Union() implements Operation {}

  /** The rows for which a SQL condition holds. */
  record Filter(String condition) implements Operation {}

  /** Adds or replaces columns, each with a SQL expression. */
  record Expression(Map<String, String> columns) implements Operation {}

  /** Like an expression, but calls functions whose results Sluice cannot vouch for. */
  record Procedure(Map<String, String> columns) implements Operation {}

  /** Joins two inputs; {@code match} has the second one's columns by the first one's. */
  record Join(Map<String, String> match, JoinType type) implements Operation {}

  /** Which rows without a partner a join keeps. */
  enum JoinType implements Keyword {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** Adds columns of a table's matching row; {@code match} has input columns by table column. */
  record TableLookup(
      String table,
      Map<String, String> match,
      @Nullable String where,
      List<String> returned,
      boolean dynamic,
      boolean required)
      implements Operation {}

  /** One row for each group. */
  record Aggregate(Map<String, String> columns, List<String> groupBy) implements Operation {}

  /** The first rows of each group. */
  record Rank(List<Ordering> by, long top, List<String> groupBy) implements Operation {}

  /** Sends each row to every group whose SQL condition holds, or else to {@link #DEFAULT}. */
  record Route(Map<String, String> groups) implements Operation {
    public static final String DEFAULT = "default";
  }

  /** Orders rows, and with {@code distinct} keeps one of each. */
  record Sort(List<Ordering> by, boolean distinct) implements Operation {}

  /** Numbers rows, going on from the last run. */
  record Sequence(String column, long start) implements Operation {}

  /** One row for each of {@code columns}: its name in {@code name}, its value in {@code value}. */
  record Normalize(List<String> columns, String name, String value) implements Operation {}

  /** Replaces values with ones that do not reveal them. */
  record Mask(Map<String, Masking> columns) implements Operation {}

  /** Whether equal values get equal masks. */
  enum Masking implements Keyword {
    KEY,
    RANDOM
  }

  /** A query over the table {@code input}. */
  record Query(String sql) implements Operation {}

  /** A class from {@code plugins/*.jar}, or a Spring bean. */
  record Java(String name) implements Operation {}
}
