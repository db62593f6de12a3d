package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The input columns that rows may lack, which is not the same as having a null in them.
 *
 * @param possible their positions
 * @param lost those among them that every new row lacks
 */
public record Absences(List<Integer> possible, List<Integer> lost) {
  public static final Absences NONE = new Absences(List.of(), List.of());

  /** The staging column with the marks of what a row lacks. It is there only if a row may. */
  public static final String COLUMN = "sl_absent";

  static Absences of(SourceShape source) {
    List<Column> columns = source.columns();
    return new Absences(
        IntStream.range(0, columns.size())
            .filter(i -> source.lacking().contains(columns.get(i).name()))
            .boxed()
            .toList(),
        IntStream.range(columns.size() - source.lost().size(), columns.size()).boxed().toList());
  }

  public boolean any() {
    return !possible.isEmpty();
  }

  /** What a row has in {@link #COLUMN}. */
  public String marks(IntPredicate lacks) {
    return possible.stream().filter(lacks::test).map(Absences::mark).collect(Collectors.joining());
  }

  /** The same as SQL, given the condition for a row that lacks a column. */
  public String marks(IntFunction<String> lacks, Syntax syntax) {
    return syntax.concat(
        possible.stream()
            .map(column -> Sql.when(lacks.apply(column), syntax.text(mark(column))))
            .toList());
  }

  /** That a staged row lacks a column. */
  String lacks(int column) {
    return possible.contains(column) ? COLUMN + " like '%" + mark(column) + "%'" : Sql.FALSE;
  }

  static String mark(int position) {
    return "," + position + ",";
  }
}
