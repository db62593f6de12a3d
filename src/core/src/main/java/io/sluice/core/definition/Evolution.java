package io.sluice.core.definition;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.Workspace;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Adds the columns that a target lacks, and widens those that are too narrow. Each change commits
 * by itself, and a repeated job finds those that are left.
 */
record Evolution(
    Execution execution,
    Subject subject,
    TableShape table,
    List<Proposal> added,
    List<Widening> widenings,
    List<String> remarks) {
  static Evolution of(
      Session session, Execution execution, Subject subject, TableShape table, NewColumns columns) {
    List<Proposal> added = columns.lackedBy(table);
    columns.findings().requireEvidence(added);
    List<Widening> widenings = new ArrayList<>();
    columns
        .needs(table)
        .forEach(
            (name, need) ->
                Widening.of(
                        table.column(name),
                        need,
                        session.dialect().conversions(),
                        subject.definitions(session))
                    .ifPresent(widenings::add));
    // Those that can fail the step go first.
    widenings.sort(Comparator.comparing(widening -> !widening.rounds()));
    return new Evolution(
        execution, subject, table, added, widenings, columns.findings().remarks(added));
  }

  void apply() {
    widenings.forEach(this::widen);
    for (Proposal column : added) {
      change(
          session -> {
            // First, so that where DDL commits by itself it commits the note too.
            note(session, "Added the column %s %s".formatted(column.name(), column.type().sql()));
            session.execute(subject.definitions(session).add(table.name(), column.column()));
          });
    }
    if (!remarks.isEmpty()) {
      change(session -> remarks.forEach(remark -> note(session, remark)));
    }
  }

  /** Copies the table's rows into a draft with the new columns and types. */
  void draft(Session session, TableName draft) {
    Syntax syntax = session.dialect().syntax();
    Map<String, SqlType> types = new LinkedHashMap<>();
    table.columns().forEach(column -> types.put(column.name(), column.type()));
    Map<String, SqlType> present = Map.copyOf(types);
    String names = Sql.list(types.keySet().stream().map(syntax::quote).toList());
    for (Widening widening : widenings) {
      SqlType wider = widening.wider();
      String name = widening.column().name();
      if (wider == null) {
        giveUp(session, widening, noType(session));
      } else if (canWiden(session, name, wider)) {
        types.put(name, wider);
        note(
            session,
            "Would widen %s from %s to %s"
                .formatted(name, widening.column().type().sql(), wider.sql()));
      } else {
        giveUp(session, widening, noWay(session));
      }
    }
    for (Proposal column : added) {
      types.put(column.name(), column.type());
      note(session, "Would add the column %s %s".formatted(column.name(), column.type().sql()));
    }
    remarks.forEach(remark -> note(session, remark));
    if (!types.equals(present)) {
      List<Column> columns =
          types.entrySet().stream()
              .map(column -> new Column(column.getKey(), column.getValue()))
              .toList();
      session.dialect().workspace().create(session, draft, columns, Workspace.Durability.LOGGED);
      session.execute(
          "insert into %1$s (%2$s) select %2$s from %3$s"
              .formatted(
                  syntax.table(draft),
                  names,
                  syntax.table(StandIns.rowsOf(session, subject.run(), table.name()))));
    }
  }

  private boolean canWiden(Session session, String column, SqlType wider) {
    return subject.definitions(session).widen(session, table.name(), column, wider).isPresent();
  }

  private void widen(Widening widening) {
    SqlType wider = widening.wider();
    TableColumn column = widening.column();
    try {
      change(
          session -> {
            Optional<String> statement =
                wider == null
                    ? Optional.empty()
                    : subject
                        .definitions(session)
                        .widen(session, table.name(), column.name(), wider);
            if (wider == null || statement.isEmpty()) {
              giveUp(session, widening, wider == null ? noType(session) : noWay(session));
            } else {
              session.execute(statement.get());
              note(
                  session,
                  "Widened %s from %s to %s"
                      .formatted(column.name(), column.type().sql(), wider.sql()));
            }
          });
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      change(session -> giveUp(session, widening, e.getMessage()));
    }
  }

  private void giveUp(Session session, Widening widening, String why) {
    String fault =
        "%s is %s, and cannot be widened (%s)"
            .formatted(widening.column().name(), widening.column().type().sql(), why);
    if (widening.rounds()) {
      throw SluiceException.failed(
          fault + ", so values would be rounded. Change the table, or round them under 'columns'");
    }
    note(session, fault + ", so rows that do not fit are rejected");
  }

  private static String noType(Session session) {
    return session.dialect().name() + " has no wider type";
  }

  private static String noWay(Session session) {
    return session.dialect().name() + " cannot change its type alone";
  }

  private void note(Session session, String text) {
    execution.log().note(session, Note.guess(text));
  }

  private void change(Consumer<Session> work) {
    execution
        .attempt()
        .commit(
            session -> {
              work.accept(session);
              return true;
            });
  }
}
