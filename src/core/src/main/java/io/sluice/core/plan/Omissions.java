package io.sluice.core.plan;

import io.sluice.core.database.TableColumn;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Plans which target columns a row leaves out, because it lacks an input column that feeds them.
 */
final class Omissions {
  private final Planning planning;
  private final Absences absences;
  private final List<String> key;
  private final List<String> marks = new ArrayList<>();

  Omissions(Planning planning, Absences absences, List<String> key) {
    this.planning = planning;
    this.absences = absences;
    this.key = key;
  }

  /**
   * Notes when a row leaves a column out.
   *
   * @param value the SQL of its mapped value
   */
  MappedColumn.Omission add(
      Assignments.Assignment assignment, int position, Set<Integer> feeders, String value) {
    List<String> lacks = feeders.stream().map(absences::lacks).toList();
    if (Sql.or(lacks).equals(Sql.FALSE) || mustBeGiven(assignment.column())) {
      return MappedColumn.Omission.NEVER;
    }
    List<Token> tokens =
        assignment.input().isPresent()
            ? List.of()
            : planning.expression(assignment.expression(), assignment.origin()).significant();
    boolean fallsBack = isCoalesce(tokens);
    // Within a subquery, the name may be that of another table's column.
    boolean doubtful = tokens.stream().anyMatch(token -> token.is("select"));
    String lacksAny =
        Sql.and(Sql.or(lacks), fallsBack || doubtful ? "(" + value + ") is null" : Sql.TRUE);
    marks.add(
        Sql.when(
            Sql.or(lacksAny, fallsBack && !doubtful ? Sql.and(lacks) : Sql.FALSE),
            planning.texts().literal(Absences.mark(position))));
    return fallsBack ? MappedColumn.Omission.VALUE : MappedColumn.Omission.DEFAULT;
  }

  /** The column {@link MappedColumn#OMITTED}, if any row may leave anything out. */
  Optional<String> column() {
    return marks.isEmpty()
        ? Optional.empty()
        : Optional.of(planning.syntax().concat(marks) + " as " + MappedColumn.OMITTED);
  }

  /** A row without its key is a bad one, unless it is only appended and the database makes keys. */
  private boolean mustBeGiven(TableColumn column) {
    LoadStep step = planning.step();
    return key.contains(column.name())
        && (step.strategy().matchesByKey() || !step.key().isEmpty() || column.hasKnownDefault());
  }

  /** Whether one {@code coalesce} is all of an expression. */
  private static boolean isCoalesce(List<Token> tokens) {
    if (tokens.isEmpty() || !tokens.get(0).is("coalesce")) {
      return false;
    }
    int depth = 0;
    for (int i = 1; i < tokens.size(); i++) {
      depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
      if (depth == 0) {
        return i == tokens.size() - 1;
      }
    }
    return false;
  }
}
