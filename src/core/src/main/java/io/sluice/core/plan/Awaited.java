package io.sluice.core.plan;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a lookup finds although they are not written yet: inferred members, or other rows
 * of the same load. Until they are, a placeholder stands for each value that the database draws for
 * them.
 *
 * @param rule the lookup's, with the message for a row whose parent does not load
 * @param source what follows {@code from} for the rows that the lookup sees, with a {@code where}
 *     at its end
 * @param matched the table's columns, whose values a mapped row has in {@link #sought}
 * @param inputs the input columns that bring those values
 * @param drawn the table's columns by the target columns that have their placeholders
 * @param member a new member's values, as SQL over the sought ones; null where the rows are the
 *     load's own
 * @param lent what such a row of the load lends to its children
 * @param isInherited whether that may depend on its own parent
 */
public record Awaited(
    Rule rule,
    TableShape table,
    String source,
    List<String> matched,
    List<Integer> inputs,
    Map<String, String> drawn,
    @Nullable Map<String, String> member,
    List<Lent> lent,
    boolean isInherited) {
  /**
   * A column that is attached to staged rows.
   *
   * @param value SQL over the parent's mapped row
   */
  public record Lent(String name, SqlType type, String value) {}

  /** The column that numbers the row which a mapped row awaits; null if it awaits none. */
  public static String number(int rule) {
    return "sl_awaits" + rule;
  }

  public static List<String> sought(int rule, int columns) {
    return Sql.numbered("sl_sought" + rule + "_", columns);
  }

  /** The attached column that numbers a row's parent in the load. */
  public static String parent(int rule) {
    return "sl_kin" + rule;
  }

  /** The one that says how many rows of the load could be that. */
  public static String parents(int rule) {
    return "sl_kins" + rule;
  }

  public String awaits() {
    return number(rule.number()) + " is not null";
  }

  public List<String> sought() {
    return sought(rule.number(), matched.size());
  }

  public boolean infers() {
    return member != null;
  }

  List<String> carried() {
    return Stream.concat(Stream.of(number(rule.number())), sought().stream()).toList();
  }
}
