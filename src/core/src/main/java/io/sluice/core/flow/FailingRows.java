package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.sql.Bisection;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows for which a node's expressions raise an error. Nothing is searched for until the
 * node has failed, so a flow without such rows pays nothing.
 */
final class FailingRows {

  private final Attempt attempt;
  private final Scratch tables;
  private final Function<Session, NodeScope> scopes;
  private @Nullable String failed;

  /** A query that fails where the expressions do, up to the condition on its rows' position. */
  private record Probe(String query, String position, Range rows) {}

  FailingRows(Attempt attempt, Scratch tables, Function<Session, NodeScope> scopes) {
    this.attempt = attempt;
    this.tables = tables;
    this.scopes = scopes;
  }

  /** Runs work, given the refusals so far, again and again until no row makes it fail. */
  <T> T sparing(Function<Optional<String>, T> work) {
    while (true) {
      try {
        T result =
            work.apply(
                Optional.ofNullable(failed).map(table -> "select sl_row, sl_reason from " + table));
        if (failed != null) {
          attempt.commit(
              session -> {
                tables.dropAll(session);
                return true;
              });
        }
        return result;
      } catch (DatabaseException e) {
        if (!e.failure().isCausedByRows() || !findMore()) {
          throw e;
        }
      }
    }
  }

  private boolean findMore() {
    Probe probe = attempt.commit(this::prepare).orElse(null);
    if (probe == null) {
      return false;
    }
    List<Bisection.Culprit> culprits =
        attempt.failingRows(probe.rows(), range -> probe.query() + range.holds(probe.position()));
    return attempt.commit(
        session -> {
          Fault fault =
              Fault.ofExpressions(
                  scopes.apply(session).node(), session.dialect().syntax().lexicon());
          for (Bisection.Culprit culprit : culprits) {
            session.execute(
                "insert into " + failed + " (sl_row, sl_reason) values (?, ?)",
                culprit.position(),
                fault.with(culprit.message()));
          }
          return !culprits.isEmpty();
        });
  }

  private Optional<Probe> prepare(Session session) {
    NodeScope scope = scopes.apply(session);
    Node node = Node.of(scope.node());
    if (node.expressions().isEmpty() || !node.isRowWise(scope, 0)) {
      return Optional.empty();
    }
    Workspace workspace = session.dialect().workspace();
    workspace.prepareForSets(session);
    if (failed == null) {
      TableName table = tables.table(session.database(), "failed");
      workspace.create(
          session,
          table,
          List.of(
              new Column("sl_row", scope.conversions().bigint()),
              new Column("sl_reason", scope.conversions().text())),
          Durability.FAST);
      failed = scope.syntax().table(table);
    }
    Relation sound = scope.input().sound();
    TableName suspects = tables.table(session.database(), "suspects");
    // Some databases index the row number only where it comes first.
    List<String> columns = new ArrayList<>(List.of("i.sl_row"));
    sound.fields("i").all().forEach(field -> columns.add(field.sql()));
    columns.addAll(sound.fields("i").tags().values());
    workspace.drop(session, suspects);
    workspace.createAs(
        session,
        suspects,
        "select %s from %s left join %s f on f.sl_row = i.sl_row where f.sl_row is null"
            .formatted(Sql.list(columns), sound.as("i"), failed),
        Durability.FAST);
    workspace.index(session, suspects, "sl_row");
    workspace.analyze(session, suspects);
    Relation rows = new Relation(scope.syntax().table(suspects), sound.columns(), sound.tags());
    NodeScope.Named input = scope.reading(0, rows).named(node.expressions());
    String counts =
        node.expressions().stream()
            .map(sql -> "count(" + scope.overInput(sql) + ")")
            .collect(Collectors.joining(" + "));
    return Optional.of(
        new Probe(
            "select %s from %s where ".formatted(counts, input.from()),
            input.position(),
            new Range(1, session.number("select coalesce(max(sl_row), 0) from " + rows.from()))));
  }
}
